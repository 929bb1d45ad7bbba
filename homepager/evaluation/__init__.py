"""A cross-validation's results for people: as text, and as an HTML report with plots."""
