"""The store of pages, verdicts and judgments, its migrations, and exports."""
