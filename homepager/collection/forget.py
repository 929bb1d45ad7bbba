"""Removes a person's pages from the database, and bars them from it."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from homepager.collection.exports.feed import Changes
from homepager.collection.exports.rows import find_page
from homepager.collection.pages.sites import make_stale
from homepager.collection.properties import raise_edition
from homepager.collection.schema import (
    clues,
    detours,
    events,
    fetches,
    forgotten,
    judgments,
    pages,
    segments,
    sites,
)
from homepager.collection.statements import AnyRow, batches, select_among, upsert
from homepager.filtering.urls import key_of, site_of


@dataclass(frozen=True)
class Traces:
    pages: list[AnyRow]
    # The site of every key that names one of the pages, or leads to one.
    keys: dict[str, str]
    # The WARC files that may hold them.
    segments: list[str]


def find_traces(connection: Connection, url: str) -> Traces:
    """The page, its document, its copies, and the same person's other homepages."""
    named = find_page(connection, url)
    found: dict[str, AnyRow] = {}
    fresh = _pages_where(connection, "key", {named.key if named else key_of(url)})
    while fresh := [page for page in fresh if page.key not in found]:
        found |= {page.key: page for page in fresh}
        # A rejected page, such as a course's, owns no person's document.
        entries = _pages_where(connection, "key", {page.entry_key for page in fresh})
        homepages = [p for p in fresh if p.verdict != "negative" or p.key == key_of(url)]
        fresh = [
            *(entry for entry in entries if entry.verdict != "negative"),
            *_pages_where(connection, "entry_key", {page.key for page in homepages}, parts=True),
            *_pages_where(connection, "copy_hash", {page.copy_hash for page in fresh}),
            *_pages_where(connection, "person_id", {page.person_id for page in homepages}),
        ]
    urls = [url, *(each for p in found.values() for each in (p.url, *(p.spellings or ())))]
    keys = {key_of(each): site_of(each) for each in urls}
    files = select_among(connection, select(segments.c.name), segments.c.site, set(keys.values()))
    return Traces(list(found.values()), keys, sorted({row.name for row in files}))


def remove_traces(connection: Connection, traces: Traces) -> None:
    """The feed keeps one `gone` event for each row, so that its readers delete theirs."""
    feed = Changes(connection)
    feed.note(page.key for page in traces.pages)
    upsert(connection, forgotten, ({"key": key, "site": site} for key, site in traces.keys.items()))
    for batch in batches(traces.keys):
        for table in (pages, fetches, detours, judgments, clues):
            connection.execute(table.delete().where(table.c.key.in_(batch)))
        # A reader that has yet to see a move still holds the page under its former URL.
        theirs = events.c.key.in_(batch)
        moves = events.update().where(theirs, events.c.kind == "moved")
        connection.execute(moves.values(kind="gone", url=events.c.previous_url, previous_url=None))
        connection.execute(events.delete().where(theirs, events.c.kind != "gone"))
    listed = [page for page in traces.pages if page.listed and page.verdict != "negative"]
    feed.publish()
    for page in listed:
        fewer = {page.verdict: sites.c[page.verdict] - 1}
        connection.execute(sites.update().where(sites.c.name == page.site).values(fewer))
    make_stale(connection, {page.site for page in traces.pages})
    raise_edition(connection)


def _pages_where(
    connection: Connection, column: str, values: set[str | None], *, parts: bool = False
) -> list[AnyRow]:
    """`parts` leaves out pages that stand as homepages of their own."""
    query = select(pages).where(pages.c.verdict == "negative") if parts else select(pages)
    return list(select_among(connection, query, pages.c[column], values - {None}))
