"""What homepager's speed is compared with: plain Scrapy, which fetches sites and keeps nothing.

python -m benchmarks.stock_crawl SEEDS

SEEDS is the seeds.txt of benchmarks.replay. The output is JSON, with the count of HTML pages.
"""

import argparse
import json
from pathlib import Path

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import IgnoreRequest
from scrapy.linkextractors import LinkExtractor
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.sitemap import Sitemap


class SeedsOnlyMiddleware:
    """A stored page's meta refresh must not lead to the live web."""

    def __init__(self, spider):
        self._origins = spider.origins

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler.spider)

    def process_request(self, request):
        if f"http://{urlparse_cached(request).netloc}" not in self._origins:
            raise IgnoreRequest


class FetchingSpider(scrapy.Spider):
    name = "fetching"

    def __init__(self, seeds):
        super().__init__()
        self.origins = dict.fromkeys(seed.rstrip("/") for seed in seeds)
        self._extractor = LinkExtractor(tags=["a", "area", "frame"], attrs=["href", "src"])

    @classmethod
    def update_settings(cls, settings):
        # As homepager does in the comparison.
        settings.setdict({"ROBOTSTXT_OBEY": True, "CONCURRENT_REQUESTS_PER_DOMAIN": 8})
        # Each of these makes Scrapy faster than its defaults do.
        settings.setdict({"CONCURRENT_REQUESTS": 64, "CONCURRENT_ITEMS": 1})
        for part in ("COOKIES", "RETRY", "TELNETCONSOLE", "REMOTE_CONTROL"):
            settings.set(f"{part}_ENABLED", False)
        settings.set("DOWNLOADER_MIDDLEWARES", {SeedsOnlyMiddleware: 1})

    async def start(self):
        for origin in self.origins:
            yield scrapy.Request(f"{origin}/", self.follow_links)
            yield scrapy.Request(f"{origin}/sitemap.xml", self.follow_sitemap)

    def follow_sitemap(self, response):
        for listed in Sitemap(response.body):
            yield scrapy.Request(listed["loc"], self.follow_links)

    def follow_links(self, response):
        if not isinstance(response, scrapy.http.HtmlResponse):
            return
        self.crawler.stats.inc_value("html_pages")
        here = f"http://{urlparse_cached(response).netloc}"
        for url in (link.url for link in self._extractor.extract_links(response)):
            if url == here or url.startswith((f"{here}/", f"{here}?")):
                yield scrapy.Request(url, self.follow_links)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=Path, metavar="SEEDS")
    seeds = parser.parse_args().seeds.read_text().split()
    process = AsyncCrawlerProcess({"LOG_LEVEL": "CRITICAL"})
    crawler = process.create_crawler(FetchingSpider)
    process.crawl(crawler, seeds)
    process.start()
    print(json.dumps({"pages": crawler.stats.get_value("html_pages", 0)}))


if __name__ == "__main__":
    main()
