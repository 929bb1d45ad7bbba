"""The spider, the crawl state, and WARC in and out."""
