"""The nodes and tables on a sheet, found apart from the formulas that are to be judged."""
