"""The Scrapy spider. Each site has a frontier of its own, so Scrapy's scheduler stays empty."""

import resource
from collections.abc import AsyncIterator
from contextlib import closing, suppress
from typing import Any

import uvloop
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner

from homepager.crawler.archive.segments import Segments
from homepager.crawler.candidates import CandidateFilter
from homepager.crawler.dispatcher import CrawlRun, Dispatcher
from homepager.crawler.fetch.politeness import Traffic
from homepager.crawler.parser import Parser
from homepager.crawler.plan import Planner
from homepager.crawler.state.contract import CrawlState
from homepager.crawler.state.leases import Leases
from homepager.crawler.visit import CrawlServices
from homepager.settings.scrapy_settings import SCRAPY_SETTINGS


class SiteSpider(Spider):
    name = "homepager"

    state_of_crawl: CrawlState
    planner: Planner
    segments: Segments
    candidate_filter: CandidateFilter
    run: CrawlRun
    # Scrapy only logs what `start` raises.
    failure: Exception | None = RuntimeError("The spider never started.")

    async def start(self) -> AsyncIterator[Any]:
        assert self.crawler.engine
        download = self.crawler.engine.downloader.handlers.download_request_async
        traffic = Traffic(self.run.options.concurrency)
        state, parser = self.state_of_crawl, Parser(self.candidate_filter.profile)
        try:
            with closing(Leases(state)) as leases:
                services = CrawlServices(
                    state,
                    leases,
                    self.planner,
                    self.segments,
                    self.candidate_filter,
                    traffic,
                    download,
                    parser,
                )
                await Dispatcher(services, self.run).run()
            self.failure = None
        except Exception as error:
            self.failure = error
        finally:
            await parser.close()
        return
        yield


def run_spider(
    state: CrawlState,
    planner: Planner,
    segments: Segments,
    candidate_filter: CandidateFilter,
    run: CrawlRun,
) -> None:
    async def crawl() -> None:
        runner = AsyncCrawlerRunner(SCRAPY_SETTINGS)
        crawler = runner.create_crawler(SiteSpider)
        parts = {
            "planner": planner,
            "segments": segments,
            "candidate_filter": candidate_filter,
            "run": run,
        }
        await runner.crawl(crawler, state_of_crawl=state, **parts)
        assert isinstance(crawler.spider, SiteSpider)
        if crawler.spider.failure:
            raise crawler.spider.failure

    # Each site in progress keeps a connection open.
    with suppress(ValueError):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    uvloop.run(crawl())
