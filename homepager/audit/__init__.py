"""Runs an audit on a collection, and writes its certificate."""
