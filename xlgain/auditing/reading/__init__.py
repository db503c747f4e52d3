"""What each cell is meant as, and so what it should show."""
