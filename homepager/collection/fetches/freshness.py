"""What the collection knows of each address, and how a new fetch revises it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import asdict, replace
from sqlalchemy import Connection, select

from homepager.collection.schema import fetches, segments
from homepager.collection.statements import ON_SITE, rows_of_site, select_among, upsert
from homepager.filtering.fetch import Fetch, Stored
from homepager.filtering.urls import address_of, key_of, site_of

DAY = 86_400.0
FIRST_INTERVAL, SHORTEST_INTERVAL, LONGEST_INTERVAL = 7 * DAY, DAY, 180 * DAY
# A page is gone after so many bad answers in a row, the last of this kind.
GONE_AFTER = {"missing": 2, "skipped": 2, "failed": 5}
STAND_IN = "one notice stands in for the site's pages"

_LEAST_PAGES_OF_A_STAND_IN = 3


class Known(msgspec.Struct, frozen=True, gc=False):
    """A row of `fetches`. It holds its last good page until that is gone."""

    address: str
    site: str
    key: str
    url: str
    outcome: str = "left"
    wanted: bool = False
    reason: str = ""
    location: str | None = None
    segment: str | None = None
    start: int | None = None
    length: int | None = None
    size: int = 0
    etag: str | None = None
    last_modified: str | None = None
    text_hash: str | None = None
    fetched_at: float | None = None
    checked_at: float | None = None
    interval: float | None = None
    misses: int = 0

    @classmethod
    def of(cls, url: str) -> "Known":
        return cls(address_of(url), site_of(url), key_of(url), url)

    @property
    def stored(self) -> Stored | None:
        return Stored(self.segment, self.start or 0, self.length or 0) if self.segment else None


_COLUMNS = select(*(fetches.c[name] for name in Known.__struct_fields__))
_OF_SITE = _COLUMNS.where(fetches.c.site == ON_SITE)
_NO_PAGE = dict.fromkeys(("segment", "start", "length", "etag", "last_modified", "text_hash"))


def revise(known: Known, fetch: Fetch) -> Known:
    """Applying a fetch twice changes nothing."""
    if fetch.at == known.checked_at:
        return known
    if known.checked_at is None:
        # A seed's spelling may have been requested in place of a link's.
        known = replace(known, url=fetch.url)
    if fetch.outcome == "left":
        if known.checked_at is None:
            return replace(known, wanted=False, reason=fetch.reason)
        return replace(known, wanted=False, checked_at=fetch.at)
    interval = known.interval or FIRST_INTERVAL
    now = replace(
        known, outcome=fetch.outcome, wanted=False, reason=fetch.reason, checked_at=fetch.at
    )
    if fetch.outcome == "unchanged":
        return replace(
            now,
            outcome="page",
            misses=0,
            interval=min(interval * 2, LONGEST_INTERVAL),
            etag=fetch.etag or known.etag,
            last_modified=fetch.last_modified or known.last_modified,
        )
    if fetch.stored:
        return replace(
            now,
            **asdict(fetch.stored),
            url=fetch.url,
            location=None,
            size=fetch.size,
            etag=fetch.etag,
            last_modified=fetch.last_modified,
            text_hash=fetch.text_hash,
            fetched_at=fetch.at,
            misses=0,
            interval=max(interval / 2, SHORTEST_INTERVAL) if known.text_hash else interval,
        )
    longer = min(interval * 2, LONGEST_INTERVAL)
    if fetch.outcome == "redirect":
        return replace(now, **_NO_PAGE, location=fetch.location, misses=0, interval=longer)
    # An outage, at the site or here, counts once a day however often it is met.
    is_same_outage = known.outcome == fetch.outcome == "failed" and _same_day(known, fetch)
    now = replace(now, misses=known.misses + (not is_same_outage))
    is_worth_a_retry = known.segment or known.location or fetch.outcome == "failed"
    if is_worth_a_retry and now.misses < GONE_AFTER[fetch.outcome]:
        return replace(now, interval=SHORTEST_INTERVAL)
    return without_page(replace(now, interval=longer), fetch.outcome, fetch.reason)


def doubt_stand_ins(known: Mapping[str, Known], visit: list[Fetch]) -> list[Fetch]:
    """If most pages have turned into one text, such as "Down for maintenance", they have failed."""
    former_texts: dict[str | None, set[str | None]] = defaultdict(set)
    for fetch in visit:
        if fetch.text_hash and (before := known.get(address_of(fetch.url))) and before.segment:
            former_texts[fetch.text_hash].add(before.text_hash)
    answered = sum(fetch.outcome in ("page", "unchanged") for fetch in visit)
    least = max(_LEAST_PAGES_OF_A_STAND_IN, answered // 2 + 1)
    notices = {text for text, former in former_texts.items() if len(former) >= least}
    return [
        Fetch(fetch.url, "failed", fetch.at, STAND_IN) if fetch.text_hash in notices else fetch
        for fetch in visit
    ]


def _same_day(known: Known, fetch: Fetch) -> bool:
    return known.checked_at is not None and known.checked_at // DAY == fetch.at // DAY


def without_page(known: Known, outcome: str, reason: str) -> Known:
    return replace(known, **_NO_PAGE, location=None, outcome=outcome, reason=reason)


def known_on_site(connection: Connection, site: str) -> list[Known]:
    return [Known(*row) for row in rows_of_site(connection, _OF_SITE, site)]


def known_at(connection: Connection, addresses: Iterable[str]) -> dict[str, Known]:
    rows = select_among(connection, _COLUMNS, fetches.c.address, addresses)
    return {row.address: Known(*row) for row in rows}


def write_known(connection: Connection, revised: list[Known]) -> None:
    upsert(connection, fetches, map(asdict, revised), replacing=Known.__struct_fields__[3:])
    used = {(known.site, known.segment) for known in revised if known.segment}
    upsert(connection, segments, ({"site": site, "name": name} for site, name in used))
