"""Which URLs of a site are fetched, and in what order."""
