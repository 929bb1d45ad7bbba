"""A site's URLs: those met, those waiting and their order. It is a function of the journal."""

import heapq
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from homepager.crawler.frontier.forms import submissions_among
from homepager.crawler.frontier.order import link_promise, page_promise
from homepager.crawler.frontier.traps import FREE, TrapMeter, is_runaway
from homepager.crawler.plan import VisitPlan
from homepager.filtering.fetch import NEW_LINK, PAGE_CAP, TRAP, Fetch
from homepager.filtering.language.lexicon import lexicon_for
from homepager.filtering.page import Page
from homepager.filtering.urls import WEB_SCHEMES, address_of, key_of, site_of
from homepager.settings import limits
from homepager.settings.language import Language

_FIRST = -100.0
_NOT_A_PAGE = re.compile(
    r"\w+://[^/]*/[^?#]*\.(?:7z|avi|bib|bin|bmp|bz2|css|csv|dmg|docx?|dvi|eps|exe|gif|gz|ico|ics|iso"
    r"|jar|jpe?g|js|json|m4[av]|mov|mp[34g]|mpeg|od[pst]|ogg|pdf|png|pp[st]x?|ps|rar|rss|rtf|svg|swf"
    r"|tar|tex|tgz|tiff?|txt|wav|web[mp]|wmv|xlsx?|xml|xz|zip)(?:$|[?#])",
    re.I,
)


class QueuedLink(NamedTuple):
    """Sorts in the order of fetching."""

    cost: float
    rank: float
    number: int
    url: str
    hops: int = 0


class Frontier:
    def __init__(self, plan: VisitPlan, languages: tuple[Language, ...] = ()) -> None:
        self._plan, self._languages = plan, languages
        self._is_focused = plan.options.order == "focused"
        self._numbers = count()
        self._meter = TrapMeter()
        self._met_urls: set[str] = set()
        self._heap: list[QueuedLink] = []
        # By address. A link stays pending while it is in flight.
        self._pending: dict[str, QueuedLink] = {}
        self._in_flight: dict[str, QueuedLink] = {}
        self._done: set[str] = set()
        self._noted: dict[str, str] = {}
        self._redirects: dict[str, str] = {}
        self._pages = sum(previous is not None for previous in plan.known.values())
        self.want(plan.wanted)

    @property
    def has_room(self) -> bool:
        return self._pages + len(self._in_flight) < self._plan.options.max_pages

    def covers(self, url: str) -> bool:
        if site_of(url) != self._plan.site or not url.startswith(WEB_SCHEMES):
            return False
        return not self._plan.seeds or any(seed.covers_path(url) for seed in self._plan.seeds)

    def want(self, urls: Iterable[str]) -> bool:
        """Queues URLs although the collection knows them. Returns whether any was not done."""
        new = {address_of(url): url for url in urls}
        for address in sorted(new.keys() - self._done):
            # Pages that we have come first, because the page cap does not stop them.
            rank = _FIRST - bool(self._plan.known.get(address))
            self._push(address, QueuedLink(FREE, rank, next(self._numbers), new[address]))
        return bool(new.keys() - self._done)

    def take(self) -> QueuedLink | None:
        """The next link to fetch. With none in flight, None means that the site is finished."""
        while self._heap:
            link = self._heap[0]
            address = address_of(link.url)
            if self._pending.get(address) is not link or address in self._in_flight:
                heapq.heappop(self._heap)
                continue
            if not (self.has_room or self._plan.known.get(address)):
                return None
            if link.cost and self._meter.allowance <= len(self._in_flight):
                return None
            self._in_flight[address] = heapq.heappop(self._heap)
            return link
        return None

    def absorb(self, fetch: Fetch, page: Page | None) -> list[str]:
        """Takes in a result, and returns its links to other sites that the seeds cover."""
        address = address_of(fetch.url)
        link = self._pending.pop(address, None) or QueuedLink(FREE, 0, 0, fetch.url)
        self._in_flight.pop(address, None)
        self._noted.pop(address, None)
        self._done.add(address)
        self._pages += fetch.outcome == "page" and not self._plan.known.get(address)
        if fetch.location:
            self._redirects[address] = address_of(fetch.location)
            if self.covers(fetch.location):
                hop = link._replace(url=fetch.location, hops=link.hops + 1)
                self._offer(hop._replace(number=next(self._numbers)))
            self._meter.charge(fetch.url, link.cost, None)
            return self._leads([fetch.location])
        is_novel = self._meter.charge(fetch.url, link.cost, page)
        return self._follow(page, link, is_novel) if page else []

    def add_listed(self, urls: Iterable[str]) -> None:
        lexicon = lexicon_for(self._languages, False)
        for url in urls:
            if self.covers(url) and not _NOT_A_PAGE.match(url):
                rank = -link_promise(url, "", lexicon) if self._is_focused else 0
                self._offer(QueuedLink(FREE, rank, next(self._numbers), url))

    def would_loop(self, url: str, location: str) -> bool:
        start, address = address_of(url), address_of(location)
        for _ in range(limits.REDIRECTS):
            if (address := self._redirects.get(address, "")) == start:
                return True
        return False

    def leftovers(self) -> Iterator[tuple[str, str]]:
        """Each URL that will not be requested, with the reason."""
        for link in list(self._pending.values()):
            yield link.url, TRAP if link.cost and self.has_room else PAGE_CAP
        yield from ((url, NEW_LINK) for url in list(self._noted.values()))

    def _follow(self, page: Page, source: QueuedLink, is_novel: bool) -> list[str]:
        fresh = {*page.links, *page.related_links}.difference(self._met_urls, page.nofollow_links)
        if not fresh:
            return []
        self._met_urls |= fresh
        anchors = {u: a for u, a in zip(page.links, page.anchors, strict=True) if u in fresh}
        anchors |= {url: "" for url in page.related_links if url in fresh and url not in anchors}
        own = [url for url in anchors if self.covers(url) and not _NOT_A_PAGE.match(url)]
        lexicon = lexicon_for(self._languages, page.language == "zh")
        promise = page_promise(page, lexicon) if own and self._is_focused else 0
        self._meter.admit(submissions_among(page))
        costs = self._meter.costs(own, page.url, source.cost, is_novel)
        for url, cost in zip(own, costs, strict=True):
            rank = -promise - link_promise(url, anchors[url], lexicon) if self._is_focused else 0
            if url in page.frames or url == page.refresh:
                rank = min(rank, source.rank) if self._is_focused else 0
            self._offer(QueuedLink(cost, rank, next(self._numbers), url))
        return self._leads(anchors)

    def _leads(self, urls: Iterable[str]) -> list[str]:
        plan = self._plan
        if plan.rationed or all(seed.via for seed in plan.seeds):
            return []
        others = (url for url in urls if site_of(url) != plan.site)
        return [url for url in others if plan.scope.covers(url) and not _NOT_A_PAGE.match(url)]

    def _offer(self, link: QueuedLink) -> None:
        address, plan = address_of(link.url), self._plan
        if rival := self._pending.get(address):
            if link[:2] < rival[:2] and address not in self._in_flight:
                self._push(address, link._replace(url=rival.url))
        elif (
            address in self._done
            or address in plan.known
            or is_runaway(link.url)
            or (plan.forgotten_keys and key_of(link.url) in plan.forgotten_keys)
            or len(self._pending) + len(self._noted) >= limits.URLS_PER_SITE
        ):
            return
        elif plan.rationed and not link.hops:
            self._noted[address] = link.url
        else:
            self._push(address, link)

    def _push(self, address: str, link: QueuedLink) -> None:
        self._pending[address] = link
        heapq.heappush(self._heap, link)
