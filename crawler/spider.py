"""Starts Scrapy for a crawl. Each site has a frontier of its own, so its scheduler stays empty."""

import asyncio
import logging
import os
import resource
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import uvloop
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.misc import load_object
from scrapy.utils.reactor import is_reactor_installed

from homepager.crawler.fetch.gate import GateMiddleware
from homepager.crawler.fetch.host_client import HostClient
from homepager.errors import HomepagerError
from homepager.settings.options import Options
from homepager.settings.scrapy_settings import DEFAULTS, FIXED, FOR_COMPONENTS, WITHOUT_EFFECT

log = logging.getLogger(__name__)


class SiteSpider(Spider):
    """Keeps Scrapy's engine open for as long as the dispatcher sends requests through it."""

    name = "homepager"
    # By site. The gate and the download handler find a request's client here.
    clients: dict[str, HostClient]
    has_started: asyncio.Future[None]
    may_close: asyncio.Event

    async def start(self) -> AsyncIterator[Any]:
        self.has_started.set_result(None)
        await self.may_close.wait()
        return
        yield


def scrapy_settings(options: Options, directory: Path) -> Settings:
    given = options.scrapy
    # Scrapy's cookie middleware would download the public suffix list, of which there is a copy.
    os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
    settings = Settings(DEFAULTS | (FOR_COMPONENTS if given else {}))
    settings.set("HTTPCACHE_DIR", str(directory / "httpcache"))
    settings.set("DOWNLOAD_VERIFY_CERTIFICATES", not options.site.get("allow_old_tls"))
    settings.setdict({"USER_AGENT": None, "DEFAULT_REQUEST_HEADERS": {}})
    for name, value in given.items():
        for start in filter(name.startswith, WITHOUT_EFFECT):
            log.warning(f"The Scrapy setting {name} has no effect: {WITHOUT_EFFECT[start]}.")
        try:
            settings.set(name, value, "cmdline")
        except (ValueError, TypeError, AttributeError):
            raise HomepagerError(f'{name} must be a JSON object, such as {{"a.B": 500}}.') from None
    settings.setdict(FIXED, "cmdline")
    for scheme, handler in DEFAULTS["DOWNLOAD_HANDLERS"].items():
        settings["DOWNLOAD_HANDLERS"].setdefault(scheme, handler)
    if given:
        settings["DOWNLOADER_MIDDLEWARES"].set(GateMiddleware, sys.maxsize, "cmdline")
        # As in a Scrapy project, but last, so that no file there shadows a library.
        sys.path.append(str(Path.cwd()))
    try:
        # Scrapy would only log this.
        for handler in filter(None, settings["DOWNLOAD_HANDLERS"].values()):
            load_object(handler)
    except (ImportError, NameError, ValueError, TypeError) as error:
        raise HomepagerError(f"Scrapy cannot load a download handler: {error}.") from None
    try:
        logging.getLogger().setLevel(settings["LOG_LEVEL"])
    except (ValueError, TypeError):
        raise HomepagerError("LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.") from None
    return settings


def run_spider(settings: Settings, work: Callable[[Crawler], Awaitable[None]]) -> None:
    """Runs `work` while the engine is open."""

    async def crawl() -> None:
        crawler, may_close = Crawler(SiteSpider, settings), asyncio.Event()
        has_started = asyncio.get_running_loop().create_future()
        running = asyncio.create_task(
            crawler.crawl_async(clients={}, has_started=has_started, may_close=may_close)
        )
        await asyncio.wait([running, has_started], return_when=asyncio.FIRST_COMPLETED)
        if not has_started.done():
            cause = running.exception() or "a component closed the spider"
            raise HomepagerError(f"Scrapy cannot start with these settings: {cause}.")
        # Or each response would have the engine poll its empty scheduler.
        crawler.engine.pause()
        try:
            await work(crawler)
        finally:
            crawler.engine.unpause()
            may_close.set()
            await running

    # Each site in progress keeps a connection open.
    with suppress(ValueError):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    if settings.getbool("TWISTED_REACTOR_ENABLED") and not is_reactor_installed():
        _start_reactor()
    _loop().run_until_complete(crawl())


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for the process, because a reactor cannot be installed twice."""
    return uvloop.new_event_loop()


def _start_reactor() -> None:
    """Many components, and Scrapy's usual download handler, need Twisted."""
    from twisted.internet.asyncioreactor import AsyncioSelectorReactor
    from twisted.internet.main import installReactor

    reactor: Any = AsyncioSelectorReactor(_loop())
    installReactor(reactor)  # type: ignore[no-untyped-call]
    # Nothing stops the reactor, so its threads must not keep the process alive.
    reactor.getThreadPool().threadFactory = partial(threading.Thread, daemon=True)
    reactor.startRunning(installSignalHandlers=False)
