"""Gives one `person_id` to the rows of one person: translations, a profile and a personal site."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, select

from homepager.collection.exports.feed import Changes
from homepager.collection.schema import clues, pages
from homepager.collection.statements import (
    ON_SITE,
    AnyRow,
    rows_of_site,
    select_among,
    update_each,
    upsert,
)
from homepager.filtering.urls import key_of

PersonFields = Mapping[str, Any]
# Whether two people's names agree; None if they cannot be compared.
NamesAgree = Callable[[PersonFields, PersonFields], bool | None]

_ROWS = select(pages.c.key, pages.c.site, pages.c.url, pages.c.spellings, pages.c.gone).add_columns(
    pages.c.person, pages.c.person_id
)
_DESCRIBED = _ROWS.where(
    pages.c.site == ON_SITE, pages.c.person.is_not(None) | pages.c.person_id.is_not(None)
)
_CLEAR_CLUES = clues.delete().where(clues.c.site == ON_SITE)
_CLUE_KEYS, _PAGE_KEYS = select(clues.c.key), select(pages.c.key)
# A clue that so many pages share belongs to a template, not to a person.
_MOST_SHARING = 12
# PostgreSQL indexes a key and a clue together in at most 2,704 bytes.
_LONGEST_CLUE = 500


def link_people(connection: Connection, site: str, agree: NamesAgree, feed: Changes) -> None:
    """Renews the ids of a site's people, and of those they are or were tied to."""
    rows = {row.key: row for row in rows_of_site(connection, _DESCRIBED, site)}
    if not rows:
        return
    connection.execute(_CLEAR_CLUES, {ON_SITE.key: site})
    new_clues = (
        {"key": row.key, "site": site, "clue": clue, "own": own}
        for row in rows.values()
        for clue, own in _clues_of(row).items()
    )
    upsert(connection, clues, new_clues)
    _load_tied(connection, rows)
    ids = _person_ids(rows, agree)
    changes = {k: {"person_id": ids.get(k)} for k, r in rows.items() if r.person_id != ids.get(k)}
    feed.note(changes)
    update_each(connection, pages, changes)


def _clues_of(row: AnyRow) -> dict[str, bool]:
    """Two pages are tied by a clue that at least one of them owns."""
    if row.gone or not row.person:
        return {}
    linked = {key_of(url): False for url in row.person["translations"] + row.person["own_sites"]}
    own = [key_of(url) for url in (row.url, *(row.spellings or ()))]
    own += [f"{service} {value}" for service, value in row.person["identifiers"].items()]
    return {_short(clue): is_own for clue, is_own in (linked | dict.fromkeys(own, True)).items()}


def _short(clue: str) -> str:
    return clue if len(clue) <= _LONGEST_CLUE else hashlib.sha256(clue.encode()).hexdigest()


def _load_tied(connection: Connection, rows: dict[str, AnyRow]) -> None:
    fresh: Iterable[AnyRow] = list(rows.values())
    while fresh:
        wanted = {clue for row in fresh for clue in _clues_of(row)}
        former = {row.person_id for row in fresh if row.person_id}
        keys = {r.key for r in select_among(connection, _CLUE_KEYS, clues.c.clue, wanted)}
        keys |= {r.key for r in select_among(connection, _PAGE_KEYS, pages.c.person_id, former)}
        fresh = list(select_among(connection, _ROWS, pages.c.key, keys - rows.keys()))
        rows.update({row.key: row for row in fresh})


def _person_ids(rows: dict[str, AnyRow], agree: NamesAgree) -> dict[str, str]:
    holders: dict[str, dict[str, bool]] = defaultdict(dict)
    for key, row in rows.items():
        for clue, own in _clues_of(row).items():
            holders[clue][key] = own
    groups = {key: [key] for held in holders.values() for key in held}
    ties = {
        (owner, other)
        for held in holders.values()
        if len(held) <= _MOST_SHARING
        for owner in filter(held.get, held)
        for other in held
    }
    for owner, other in sorted(ties):
        ours, theirs = groups[owner], groups[other]
        pairs = ((rows[a].person, rows[b].person) for a in ours for b in theirs)
        if ours is not theirs and all(agree(a, b) is not False for a, b in pairs):
            groups |= dict.fromkeys(ours + theirs, ours + theirs)
    return {
        key: hashlib.blake2b(min(group).encode(), digest_size=8).hexdigest()
        for key, group in groups.items()
    }
