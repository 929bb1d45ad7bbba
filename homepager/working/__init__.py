"""A running crawl: the spider in this process, and the classifier in another."""
