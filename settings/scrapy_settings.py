"""The settings that `homepager crawl` runs Scrapy with."""

from functools import cache
from importlib.metadata import version
from typing import Any

_HANDLER = "homepager.crawler.fetch.handler.BoundedHandler"
_STOCK = "scrapy.downloadermiddlewares."

# The user may set any of these.
DEFAULTS: dict[str, Any] = {
    "DOWNLOAD_HANDLERS_BASE": {},
    "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER},
    "DOWNLOADER_MIDDLEWARES_BASE": {},
    "SPIDER_MIDDLEWARES_BASE": {},
    "EXTENSIONS_BASE": {},
    "TWISTED_REACTOR_ENABLED": False,
    # A cached error would outlast the outage, and a cached 304 has no page.
    "HTTPCACHE_IGNORE_HTTP_CODES": [304, 407, 408, 429, *range(500, 600)],
    "LOG_LEVEL": "WARNING",
}
# These cost time on every request, so they are added only if the user sets anything.
FOR_COMPONENTS: dict[str, Any] = {
    "DOWNLOADER_MIDDLEWARES_BASE": {
        f"{_STOCK}httpauth.HttpAuthMiddleware": 300,
        f"{_STOCK}httpcompression.HttpCompressionMiddleware": 590,
        f"{_STOCK}cookies.CookiesMiddleware": 700,
        f"{_STOCK}httpproxy.HttpProxyMiddleware": 750,
        f"{_STOCK}stats.DownloaderStats": 850,
        f"{_STOCK}httpcache.HttpCacheMiddleware": 900,
    },
    "EXTENSIONS_BASE": {
        "scrapy.extensions.corestats.CoreStats": 0,
        "scrapy.extensions.closespider.CloseSpider": 0,
        "scrapy.extensions.logstats.LogStats": 0,
        "scrapy.extensions.memusage.MemoryUsage": 0,
        "scrapy.extensions.throttle.AutoThrottle": 0,
    },
    "TWISTED_REACTOR_ENABLED": True,
}
FIXED: dict[str, Any] = {
    # Both open a port that runs Python.
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    # politeness.py sets the limits.
    "CONCURRENT_REQUESTS": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 64,
}
# How the names begin of the settings whose work homepager does itself, and what governs that.
WITHOUT_EFFECT = {
    "CONCURRENT_REQUESTS": "give --concurrency or --per-host",
    "DOWNLOAD_TIMEOUT": "give --timeout",
    "DOWNLOAD_MAXSIZE": "homepager has its own limits",
    "ROBOTSTXT_": "homepager always obeys robots.txt",
    "RETRY_": "homepager retries by itself",
    "REDIRECT_": "homepager follows redirects by itself",
    "SCHEDULER": "homepager keeps its own frontier",
    "DEPTH_": "homepager keeps its own frontier",
    "JOBDIR": "the same command resumes",
    "ITEM_PIPELINES": "there are no items",
    "FEEDS": "use `homepager export`",
    "SPIDER_MIDDLEWARES": "no response goes to a callback",
    "TELNETCONSOLE_": "the console stays off",
    "REMOTE_CONTROL_": "remote control stays off",
}


@cache
def product_token() -> str:
    return f"homepager/{version('homepager')}"


def user_agent(contact: str) -> str:
    return f"{product_token()} (collects researchers' homepages{f'; {contact}' if contact else ''})"
