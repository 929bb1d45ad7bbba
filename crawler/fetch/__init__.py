"""Requests: robots.txt, politeness, addresses, and Scrapy's download handler."""
