"""Where a person works: the names of institutions and departments, and which are their own."""
