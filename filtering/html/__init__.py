"""The parts of reading a page's HTML, which parsing.py puts together."""
