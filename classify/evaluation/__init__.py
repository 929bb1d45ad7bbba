"""Cross-validation and keyword tests, with their tables, plots and report."""
