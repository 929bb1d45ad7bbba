"""One visit to one site, from its first request to its place in the classifiers' queue."""

import asyncio
from dataclasses import dataclass, field

from msgspec.structs import replace

from homepager.crawler.archive.capture import to_record
from homepager.crawler.archive.segments import Segments
from homepager.crawler.candidates import CandidateFilter, find_candidates
from homepager.crawler.fetch.fetcher import REDIRECT_LOOP, Fetcher, Result, without_page
from homepager.crawler.fetch.handler import Download
from homepager.crawler.fetch.host_client import HostClient
from homepager.crawler.fetch.politeness import Traffic
from homepager.crawler.fetch.robots import Robots
from homepager.crawler.frontier.queue import Frontier, QueuedLink
from homepager.crawler.frontier.sitemaps import listed_urls
from homepager.crawler.parser import Parser
from homepager.crawler.plan import Planner
from homepager.crawler.state.contract import Claim, CrawlState
from homepager.crawler.state.journal import Journal, JournalEntry, pack_page
from homepager.crawler.state.leases import Leases
from homepager.filtering.fetch import OUT_OF_SCOPE
from homepager.filtering.urls import address_of, origin_of

# A smaller site is filtered sooner than a thread gets its turn.
_PAGES_FOR_A_THREAD = 300


@dataclass
class CrawlServices:
    """What the visits of one worker share."""

    state: CrawlState
    leases: Leases
    planner: Planner
    segments: Segments
    candidate_filter: CandidateFilter
    traffic: Traffic
    download: Download
    parser: Parser
    leads: list[str] = field(default_factory=list)
    pages: int = 0


class Visit:
    def __init__(self, claim: Claim, services: CrawlServices) -> None:
        self.claim, self._services = claim, services
        self.journal = Journal(claim, services.state, services.segments)
        self._plan = plan = services.planner.plan(claim.site)
        self._frontier = Frontier(plan)
        self._client = HostClient(
            plan, services.download, services.traffic, lambda: services.leases.check(claim)
        )
        self._robots = Robots(self._client)
        self._fetcher = Fetcher(plan, self._client, self._robots, services.parser)
        self._seed_addresses = {address_of(seed.url) for seed in plan.seeds if not seed.via}
        self._wants_sitemaps = plan.reads_sitemaps
        # An origin on which the site answers.
        self._home: str | None = None
        self.requests = 0

    @property
    def demand(self) -> int:
        """How much of the worker's concurrency this visit can use."""
        pace, client = self._client.pace, self._client
        if client.requests and (pace.delay or pace.wait > 0 or not self._home):
            return client.in_flight
        return 1 if pace.delay else self._plan.options.per_host

    async def run(self) -> None:
        services, site = self._services, self.claim.site
        try:
            await self._resume()
            while True:
                await self._drain()
                for url, reason in self._frontier.leftovers():
                    self._record(without_page(url, "left", reason))
                # Other sites may have led here in the meantime.
                if not self._frontier.want(services.planner.wanted(site)):
                    break
            await self.journal.seal()
        finally:
            await self._client.close()
        candidates = b""
        if self._plan.is_first_visit and self.requests > _PAGES_FOR_A_THREAD:
            del self._frontier
            candidates = await asyncio.to_thread(
                find_candidates, site, services.state, services.candidate_filter
            )
        elif self._plan.is_first_visit:
            candidates = find_candidates(site, services.state, services.candidate_filter)
        services.state.advance(self.claim, candidates)

    async def _resume(self) -> None:
        for step in self.journal.replay():
            if step.fetch:
                self._absorb(Result(step.fetch, step.page))
            else:
                self._frontier.add_listed(step.listed or ())
                self._wants_sitemaps = False
            if self.requests % 200 == 0:
                await asyncio.sleep(0)
        if self.requests or self.claim.strikes or not self._plan.is_first_visit:
            # The last request of an earlier visit may have been a moment ago.
            self._client.pace.mark()

    async def _drain(self) -> None:
        """Fetches until nothing is waiting or in flight."""
        running: set[asyncio.Task[None]] = set()
        frontier = self._frontier
        try:
            while True:
                if self._home and self._wants_sitemaps and frontier.has_room:
                    self._wants_sitemaps = False
                    running.add(asyncio.create_task(self._read_sitemaps(self._home)))
                while len(running) < self._plan.options.per_host and (link := frontier.take()):
                    running.add(asyncio.create_task(self._follow(link)))
                if not running:
                    return
                done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for error in [task.exception() for task in done]:
                    if error:
                        raise error
                if self.journal.is_full:
                    await self.journal.seal()
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _read_sitemaps(self, origin: str) -> None:
        listed = await listed_urls(origin, self._client, self._robots)
        self._frontier.add_listed(listed)
        self.journal.add(JournalEntry(listed=tuple(listed)))

    async def _follow(self, link: QueuedLink) -> None:
        result = await self._fetcher.fetch(link)
        fetch = result.fetch
        if fetch.location and self._frontier.would_loop(fetch.url, fetch.location):
            result = without_page(fetch.url, "failed", REDIRECT_LOOP)
        elif fetch.location and address_of(fetch.url) in self._seed_addresses:
            if self._plan.scope.covers(fetch.location):
                self._seed_addresses.add(address_of(fetch.location))
            else:
                result = Result(replace(fetch, reason=f"{OUT_OF_SCOPE} {fetch.location}"))
        self._record(result)

    def _record(self, result: Result) -> None:
        fetch, services = result.fetch, self._services
        leads = self._absorb(result)
        if result.capture:
            fetch = replace(fetch, stored=self.journal.keep(to_record(result.capture)))
        self.journal.add(
            JournalEntry(
                fetch, pack_page(result.page), services.candidate_filter.fingerprint, tuple(leads)
            )
        )
        services.leads += leads
        services.pages += fetch.outcome in ("page", "unchanged")

    def _absorb(self, result: Result) -> list[str]:
        fetch = result.fetch
        self.requests += fetch.outcome != "left"
        if self._home is None and fetch.outcome in ("page", "unchanged", "missing"):
            self._home = origin_of(fetch.url)
        return self._frontier.absorb(fetch, result.page)
