"""Scrapy's settings. The crawler does robots.txt, redirects, retries and delays for each site."""

from functools import cache
from importlib.metadata import version
from typing import Any

_HANDLER = "homepager.crawler.fetch.handler.BoundedHandler"

SCRAPY_SETTINGS: dict[str, Any] = {
    "TWISTED_REACTOR_ENABLED": False,
    # Both open a port that runs Python.
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_HANDLERS_BASE": {},
    "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER},
    "DOWNLOADER_MIDDLEWARES_BASE": {},
    "SPIDER_MIDDLEWARES_BASE": {},
    "EXTENSIONS_BASE": {},
    "LOG_ENABLED": False,
    "LOG_INSTALL_ROOT_HANDLER": False,
}


@cache
def product_token() -> str:
    return f"homepager/{version('homepager')}"


def user_agent(contact: str) -> str:
    return f"{product_token()} (collects researchers' homepages{f'; {contact}' if contact else ''})"
