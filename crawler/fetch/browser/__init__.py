"""Runs pages' scripts in a Chromium that has no network: the crawler makes each of its requests."""
