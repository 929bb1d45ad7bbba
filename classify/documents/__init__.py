"""Compound documents: which pages of a site belong together."""
