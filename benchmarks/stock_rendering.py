"""What homepager's rendering is compared with: scrapy-playwright, which keeps only the headings.

python -m benchmarks.stock_rendering URL CHROMIUM PER_HOST

URL is a React directory of tests/browser/directories.py. The output is JSON: each page's heading.
"""

import argparse
import json
from urllib.parse import urlsplit

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy_playwright.page import PageMethod

HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
# It knows the site, so it waits for the content alone, and not for the network to be idle.
CONTENT = {"/": "main h1", "/people": "main li a"}
PROFILE = "main article"


class RenderingSpider(scrapy.Spider):
    name = "rendering"

    def __init__(self, seed, headings):
        super().__init__()
        self._seed, self._headings = seed, headings

    async def start(self):
        yield self._request(self._seed)

    def parse(self, response):
        self._headings.append(response.css("h1::text").get())
        for url in map(response.urljoin, response.css("a::attr(href)").getall()):
            if url.startswith(self._seed):
                yield self._request(url)

    def _request(self, url):
        # Not wait_for_selector, which looks again only after ever longer pauses.
        selector = CONTENT.get(urlsplit(url).path, PROFILE)
        wait = PageMethod("wait_for_function", "s => !!document.querySelector(s)", arg=selector)
        return scrapy.Request(url, meta={"playwright": True, "playwright_page_methods": [wait]})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("chromium")
    parser.add_argument("per_host", type=int)
    arguments, headings = parser.parse_args(), []
    if urlsplit(arguments.url).hostname != "127.0.0.1":
        parser.error("The site must be on 127.0.0.1.")
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    settings = {
        "LOG_LEVEL": "ERROR",
        "DOWNLOAD_HANDLERS": {"http": HANDLER},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": arguments.chromium, "args": offline},
        # As homepager does in the comparison.
        "ROBOTSTXT_OBEY": True,
        "CONCURRENT_REQUESTS_PER_DOMAIN": arguments.per_host,
        "DOWNLOAD_DELAY": 0,
        # Cookies would fetch the public suffix list.
        "COOKIES_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    process = AsyncCrawlerProcess(settings)
    process.crawl(RenderingSpider, arguments.url, headings)
    process.start()
    print(json.dumps(headings))


if __name__ == "__main__":
    main()
