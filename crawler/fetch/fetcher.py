"""From one link to what became of it."""

import time

from msgspec.structs import replace

from homepager.crawler.archive.capture import Capture, describe_other, describe_page
from homepager.crawler.fetch.addresses import proxy_for
from homepager.crawler.fetch.handler import NoAnswerError
from homepager.crawler.fetch.host_client import HostClient
from homepager.crawler.fetch.robots import Robots
from homepager.crawler.frontier.queue import QueuedLink
from homepager.crawler.plan import Previous, VisitPlan
from homepager.filtering.fetch import ROBOTS_FORBIDS, Fetch, Outcome
from homepager.filtering.urls import address_of, origin_of, site_of, target_of
from homepager.settings import limits

REDIRECT_LOOP = "redirect loop"


def without_page(url: str, outcome: Outcome, reason: str) -> Fetch:
    return Fetch(url, outcome, time.time(), reason)


class Fetcher:
    def __init__(self, plan: VisitPlan, client: HostClient, robots: Robots) -> None:
        self._plan, self._client, self._robots = plan, client, robots
        self._is_bare = any(seed.bare and site_of(seed.url) == plan.site for seed in plan.seeds)

    async def fetch(self, link: QueuedLink) -> Capture | Fetch:
        """The page, or why there is none to read. Raises PageLimitError for one too large."""
        url, address = await self._reachable_spelling(link.url), address_of(link.url)
        if address_of(url) != address:
            return Fetch(link.url, "redirect", time.time(), location=url)
        previous = self._plan.known.get(address)
        # A redirect to another spelling of the address, such as https, is followed at once.
        for _ in range(link.hops, limits.REDIRECTS + 1):
            rules = await self._robots.rules(origin_of(url))
            if rules.failure:
                return without_page(link.url, "failed", rules.failure)
            if not rules.allow(url):
                return without_page(url, "skipped", ROBOTS_FORBIDS)
            try:
                capture = await self._client.get(url, _conditions(previous))
            except NoAnswerError as error:
                return without_page(url, "failed", str(error))
            if capture.status == 304 and previous:
                return replace(describe_page(capture), outcome="unchanged")
            if not (location := capture.location) or address_of(location) != address:
                return describe_other(capture) or capture
            if location == url:
                break
            url = location
        return without_page(link.url, "failed", REDIRECT_LOOP)

    async def _reachable_spelling(self, url: str) -> str:
        """The scheme and `www.` in a link or a bare seed are often not the ones that work."""
        given, robots, site = origin_of(url), self._robots, self._plan.site
        if self._is_bare and not robots.working_origins:
            hosts = [site] if site[-1].isdigit() or site[-1] == "]" else [site, f"www.{site}"]
            for origin in [given, *(f"{s}://{host}" for host in hosts for s in ("https", "http"))]:
                failure = (await robots.rules(origin, attempts=1)).failure
                # A proxy answers with an error of its own for a host that is not there.
                if not failure or (failure.startswith("robots.txt") and not proxy_for(origin)):
                    return origin + target_of(url)
            # Plain http says more about a dead host than a failed TLS handshake does.
            return f"http://{given.partition('//')[2]}{target_of(url)}"
        failure = (await robots.rules(given)).failure
        if failure and not failure.startswith("robots.txt") and robots.working_origins:
            return robots.working_origins[0] + target_of(url)
        return url


def _conditions(previous: Previous | None) -> dict[str, str]:
    if previous is None:
        return {}
    given = {"If-None-Match": previous.etag, "If-Modified-Since": previous.last_modified}
    return {name: value for name, value in given.items() if value}
