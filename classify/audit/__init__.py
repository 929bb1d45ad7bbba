"""The audit's statistics: what to draw next, and what the judgments so far prove."""
