"""URLs, page parsing, keyword matching, the site graph and the rough filter."""
