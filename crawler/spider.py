"""The Scrapy spider. Each site has a frontier of its own, so Scrapy's scheduler stays empty."""

import resource
from collections.abc import AsyncIterator
from contextlib import closing, suppress
from typing import Any

import uvloop
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner

from homepager.crawler.archive.segments import Segments
from homepager.crawler.candidates import Sieve
from homepager.crawler.dispatcher import Dispatcher, Shift
from homepager.crawler.fetch.politeness import Traffic
from homepager.crawler.parser import Parser
from homepager.crawler.plan import Ledger
from homepager.crawler.state.contract import CrawlState
from homepager.crawler.state.leases import Leases
from homepager.crawler.visit import Crew
from homepager.settings.scrapy_settings import SCRAPY_SETTINGS


class SiteSpider(Spider):
    name = "homepager"

    state_of_crawl: CrawlState
    ledger: Ledger
    segments: Segments
    sieve: Sieve
    shift: Shift
    # Scrapy only logs what `start` raises.
    failure: Exception | None = RuntimeError("The spider never started.")

    async def start(self) -> AsyncIterator[Any]:
        assert self.crawler.engine
        download = self.crawler.engine.downloader.handlers.download_request_async
        traffic = Traffic(self.shift.options.concurrency)
        state, parser = self.state_of_crawl, Parser(self.sieve.profile)
        try:
            with closing(Leases(state)) as leases:
                crew = Crew(
                    state, leases, self.ledger, self.segments, self.sieve, traffic, download, parser
                )
                await Dispatcher(crew, self.shift).run()
            self.failure = None
        except Exception as error:
            self.failure = error
        finally:
            await parser.close()
        return
        yield


def run_spider(
    state: CrawlState, ledger: Ledger, segments: Segments, sieve: Sieve, shift: Shift
) -> None:
    async def crawl() -> None:
        runner = AsyncCrawlerRunner(SCRAPY_SETTINGS)
        crawler = runner.create_crawler(SiteSpider)
        parts = {"ledger": ledger, "segments": segments, "sieve": sieve, "shift": shift}
        await runner.crawl(crawler, state_of_crawl=state, **parts)
        assert isinstance(crawler.spider, SiteSpider)
        if crawler.spider.failure:
            raise crawler.spider.failure

    # Each site in progress keeps a connection open.
    with suppress(ValueError):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    uvloop.run(crawl())
