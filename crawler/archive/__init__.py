"""WARC files and mirrors, in and out."""
