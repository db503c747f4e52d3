"""Why a wrong cell is wrong, and what to type instead. Nothing here changes a verdict."""
