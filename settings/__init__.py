"""Options, limits and category profiles."""
