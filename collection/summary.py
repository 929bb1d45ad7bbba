"""What `status` shows. It reads one row for each site, and none for a page."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from sqlalchemy import Connection, func, select

from homepager.collection.properties import read_property
from homepager.collection.schema import sites
from homepager.collection.statements import AnyRow, select_among


class Problem(msgspec.Struct, frozen=True):
    outcome: str
    reason: str
    count: int
    example: str


class SiteCounts(msgspec.Struct, frozen=True, gc=False):
    site: str
    # waiting, crawling, done or dead.
    state: str
    # Made in the visit that is under way.
    requests: int
    pages: int
    candidates: int
    classified: int
    positive: int
    uncertain: int
    needs_script: int
    failed: int
    skipped: int
    cut_short: str | None
    problems: list[Problem]


class Summary(msgspec.Struct, frozen=True):
    # How many sites are in each state.
    states: dict[str, int]
    totals: dict[str, int]
    model: str | None
    # Sites with pages that the model has yet to classify.
    stale_sites: int
    target: dict[str, float] | None
    estimated: dict[str, float] | None
    sites: list[SiteCounts]


COUNTED = SiteCounts.__struct_fields__[3:11]
STATES = ("waiting", "crawling", "done", "dead")

_COUNTS = select(sites.c.name, sites.c.state, sites.c.in_progress).add_columns(
    *(sites.c[name] for name in SiteCounts.__struct_fields__[3:])
)


def read_summary(connection: Connection, most_sites: int | None = None) -> Summary:
    """With `most_sites`: dead sites, then those in progress, then those with most homepages."""
    is_crawling = sites.c.in_progress > 0
    states = dict.fromkeys(STATES, 0)
    grouped = select(sites.c.state, is_crawling, func.count()).group_by(sites.c.state, is_crawling)
    for state, crawling, count in connection.execute(grouped):
        states[_state(state, crawling)] += count
    sums = connection.execute(select(*(func.sum(sites.c[name]) for name in COUNTED))).one()
    quality: dict[str, Any] = json.loads(read_property(connection, "estimate") or "{}")
    first = (sites.c.state == "dead").desc(), is_crawling.desc(), sites.c.positive.desc()
    query = _COUNTS.order_by(*(() if most_sites is None else first), sites.c.name).limit(most_sites)
    return Summary(
        states,
        {name: int(total or 0) for name, total in zip(COUNTED, sums, strict=True)},
        read_property(connection, "model"),
        count_stale(connection),
        quality.get("target"),
        quality.get("estimated"),
        [_counts(row) for row in connection.execute(query)],
    )


def count_stale(connection: Connection) -> int:
    is_stale = sites.c.model.is_distinct_from(read_property(connection, "model"))
    return connection.scalar(select(func.count()).where(sites.c.version > 0, is_stale)) or 0


def counts_among(connection: Connection, names: Iterable[str]) -> list[SiteCounts]:
    return list(map(_counts, select_among(connection, _COUNTS, sites.c.name, names)))


def counts_of(connection: Connection, name: str) -> SiteCounts:
    return _counts(connection.execute(_COUNTS.where(sites.c.name == name)).one())


def troubled_sites(connection: Connection, most: int | None) -> Iterator[SiteCounts]:
    """Sites that gave no page come first."""
    order = sites.c.pages > 0, (sites.c.failed + sites.c.skipped).desc(), sites.c.name
    query = _COUNTS.where(sites.c.problems.is_not(None)).order_by(*order).limit(most)
    return map(_counts, connection.execute(query))


def _state(stored: str, has_requests: bool) -> str:
    return "crawling" if stored == "waiting" and has_requests else stored


def _counts(row: AnyRow) -> SiteCounts:
    name, state, *counts, problems = row
    values: list[Any] = [
        name,
        _state(state, counts[0]),
        *counts,
        [Problem(*each) for each in problems or ()],
    ]
    return SiteCounts(*values)
