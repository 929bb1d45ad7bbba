"""Collects researchers homepages."""
