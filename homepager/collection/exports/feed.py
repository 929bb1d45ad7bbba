"""Writes the feed: a page is new to a list, changed, moved, or gone from it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from homepager.collection.schema import events, pages
from homepager.collection.statements import update_each, upsert
from homepager.filtering.urls import key_of, site_of

# positive, uncertain, or None for a page that is on neither list.
Listing = str | None


@dataclass(frozen=True, slots=True)
class Change:
    key: str
    url: str
    copy_hash: str | None
    was: Listing
    now: Listing
    text_changed: bool = False


def publish(connection: Connection, changes: list[Change], moved: Mapping[str, str] = {}) -> None:
    """A page that leaves a list as its copy or its redirect's target joins it has moved."""
    arrivals = {c.key: c for c in changes if c.now and c.now != c.was}
    by_hash = {c.copy_hash: c.key for c in arrivals.values() if c.copy_hash}
    found: list[tuple[str, Listing, str, str, str | None]] = []
    for change in changes:
        key, url, was = change.key, change.url, change.was
        if was and was != change.now:
            target = key_of(moved[key]) if key in moved else by_hash.get(change.copy_hash or "")
            heir = arrivals.get(target or "")
            if heir and heir.now == was:
                found.append(("moved", was, heir.key, arrivals.pop(heir.key).url, url))
            elif key in moved and site_of(moved[key]) != site_of(url):
                found.append(("moved", was, key, moved[key], url))
            else:
                found.append(("gone", was, key, url, None))
        elif was and change.text_changed:
            found.append(("changed", was, key, url, None))
    found += [("new", c.now, c.key, c.url, None) for c in arrivals.values()]

    names, now = ("kind", "verdict", "key", "url", "previous_url"), time.time()
    upsert(connection, events, (dict(zip(names, row, strict=True), at=now) for row in found))
    update_each(connection, pages, {key: {"change": kind} for kind, _, key, _, _ in found})


def last_cursor(connection: Connection) -> int:
    return connection.scalar(select(func.max(events.c.id))) or 0


def count_events(connection: Connection, after: int) -> dict[str, int]:
    """How many positive homepages had each kind of event."""
    query = select(events.c.kind, func.count()).group_by(events.c.kind)
    found = connection.execute(query.where(events.c.id > after, events.c.verdict == "positive"))
    return dict.fromkeys(("new", "changed", "moved", "gone"), 0) | dict(found.all())
