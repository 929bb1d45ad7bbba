"""The audit: its samples, its bounds and its certificate."""
