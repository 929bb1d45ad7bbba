"""The web page for judging."""
