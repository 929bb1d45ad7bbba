"""A user's spider. The tests copy it into a new Scrapy project."""

from pathlib import Path

from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

import homepager


class CampusSpider(CrawlSpider):
    name = "campus"
    allowed_domains = ("127.0.0.1",)
    rules = (Rule(LinkExtractor(), "parse_page", follow=True),)

    @classmethod
    def from_crawler(cls, crawler, seeds):
        spider = super().from_crawler(crawler, start_urls=seeds.split())
        crawler.signals.connect(spider.found, homepager.homepage_found)
        return spider

    def parse_page(self, response):
        yield {"url": response.url}

    def found(self, row):
        with Path("found.txt").open("a") as stream:
            print(row.url, file=stream)
