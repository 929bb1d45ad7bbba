"""Finds pages for a person who looks through the collection."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, or_, select

from homepager.collection.judgments.history import skipped_keys
from homepager.collection.schema import detours, pages
from homepager.collection.statements import AnyRow, select_among

KINDS = {
    "positive": pages.c.verdict == "positive",
    "uncertain": pages.c.verdict == "uncertain",
    "negative": pages.c.verdict == "negative",
    "judged": pages.c.decided_by == "person",
    "skipped": pages.c.key.in_(skipped_keys()),
}


@dataclass(frozen=True)
class Search:
    words: str = ""
    site: str = ""
    kind: str = ""
    after: str = ""


def search_pages(connection: Connection, search: Search, most: int) -> list[AnyRow]:
    """Rows in the order of their keys. Each word must be in the URL, the title or a name."""
    query = select(pages).where(pages.c.listed, pages.c.key > search.after)
    names = (pages.c.person_fields[name].as_string() for name in ("name", "name_ja", "name_latin"))
    texts = [pages.c.url, pages.c.title, *names]
    for word in search.words.split():
        query = query.where(or_(*(text.icontains(word, autoescape=True) for text in texts)))
    if search.site:
        query = query.where(pages.c.site == search.site)
    if search.kind in KINDS:
        query = query.where(KINDS[search.kind])
    return list(connection.execute(query.order_by(pages.c.key).limit(most)))


def pages_at(connection: Connection, keys: Iterable[str]) -> dict[str, AnyRow]:
    """The page that each key names or leads to, in the order given."""
    ends = {key: key for key in keys}
    led = select_among(connection, select(detours), detours.c.key, list(ends))
    ends |= {row.key: row.page_key for row in led}
    present = select(pages).where(~pages.c.gone)
    found = {p.key: p for p in select_among(connection, present, pages.c.key, set(ends.values()))}
    return {key: found[end] for key, end in ends.items() if end in found}
