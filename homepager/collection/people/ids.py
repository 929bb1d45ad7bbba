"""Gives each person an id that lasts: through moves, merges and a time away."""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count

import msgspec
from sqlalchemy import Connection, select

from homepager.collection.schema import pages, person_keys, persons
from homepager.collection.statements import batches, select_among, update_each, upsert
from homepager.records.names.keys import name_keys
from homepager.records.names.matching import same_person
from homepager.records.people.clues import identifier_clues, name_clues, names_of, short
from homepager.records.people.conflicts import differ
from homepager.records.people.joining import Homepage
from homepager.records.person.record import Person

Group = Sequence[Homepage]

_PERSONS = select(*persons.c["person_id", "since", "merged_into", "owner"])
_KEYS = select(person_keys)
_PRESENT = select(pages.c.key, pages.c.person_id).where(~pages.c.gone, pages.c.person.is_not(None))


def assign_ids(
    connection: Connection, groups: Sequence[Group], loaded: Collection[str], early: Collection[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The id for each page's key, and the id that each merged one has gone into.

    `groups` has every present page among the `loaded` keys. An early pass stored those in `early`.
    """
    heirs = _heirs(groups)
    since = {
        r.person_id: r.since for r in select_among(connection, _PERSONS, persons.c.person_id, heirs)
    }
    chosen: dict[int, str] = {}
    merged = {}
    for person_id in sorted(heirs, key=lambda each: (since.get(each, 0), each)):
        if (kept := chosen.setdefault(heirs[person_id], person_id)) != person_id:
            merged[person_id] = kept
    newcomers = {n: group for n, group in enumerate(groups) if not any(p.ids for p in group)}
    chosen |= _returning(connection, newcomers, heirs.keys(), loaded)
    others = {n: group for n, group in enumerate(groups) if n not in chosen}
    new = new_ids(connection, {g[0].key: {i for p in g for i in p.ids} for g in others.values()})
    chosen |= {n: new[group[0].key] for n, group in others.items()}
    for n, group in enumerate(groups if early else ()):
        # So that the id does not depend on which of the person's pages an early pass had seen.
        if chosen[n] in {_digest(page.key) for page in group[1:] if page.key in early}:
            first, own = group[0].key, {each for page in group for each in page.ids}
            kept = (
                _digest(first)
                if _digest(first) in own
                else new_ids(connection, {first: own})[first]
            )
            lost = {chosen[n], *(old for old, heir in merged.items() if heir == chosen[n])}
            merged = {
                old: heir
                for old, heir in (merged | dict.fromkeys(lost, kept)).items()
                if old != kept
            }
            chosen[n] = kept
    record_merges(connection, merged)
    return {page.key: chosen[n] for n, group in enumerate(groups) for page in group}, merged


def new_ids(connection: Connection, leaving: dict[str, set[str]]) -> dict[str, str]:
    """For pages by key, each with the ids that it leaves. An id that was merged may come back."""
    ids: dict[str, str] = {}
    for attempt in count():
        tried = {
            _digest(f"{key} {attempt}" if attempt else key): key
            for key in leaving
            if key not in ids
        }
        if not tried:
            break
        taken = {
            r.person_id: r for r in select_among(connection, _PERSONS, persons.c.person_id, tried)
        }
        for person_id, key in tried.items():
            if person_id not in taken or taken[person_id].merged_into in leaving[key]:
                ids[key] = person_id
    rows = ({"person_id": each, "since": time.time(), "merged_into": None} for each in ids.values())
    upsert(connection, persons, rows, replacing=["merged_into"])
    return ids


def record_merges(connection: Connection, merged: dict[str, str]) -> None:
    for old, kept in merged.items():
        is_old = (persons.c.person_id == old) | (persons.c.merged_into == old)
        connection.execute(persons.update().where(is_old).values(merged_into=kept, owner=None))
        connection.execute(person_keys.delete().where(person_keys.c.person_id == old))


def remember_owners(connection: Connection, owned: Iterable[tuple[str, Homepage]]) -> None:
    """Whom each id belongs to, and the keys that find them. Both outlast the person's pages."""
    keys: dict[str, set[str]] = defaultdict(set)
    owners: dict[str, list[Person]] = defaultdict(list)
    for person_id, page in owned:
        owners[person_id].append(person := page.person)
        keys[person_id] |= identifier_clues(person) | name_clues(person, page.site)
        keys[person_id] |= {key for name in names_of(person) for key in search_keys(name)}
    for batch in batches(keys):
        connection.execute(person_keys.delete().where(person_keys.c.person_id.in_(batch)))
    upsert(connection, person_keys, ({"key": k, "person_id": i} for i in keys for k in keys[i]))
    update_each(
        connection, persons, {i: {"owner": list(map(_traits, p))} for i, p in owners.items()}
    )


def search_keys(name: str) -> set[str]:
    return {short(f"called {key}") for key in name_keys(name)}


def _traits(person: Person) -> dict[str, object]:
    names = "name", "name_ja", "name_latin", "department", "ror", "identifiers"
    return {name: value for name in names if (value := getattr(person, name))}


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _heirs(groups: Sequence[Group]) -> dict[str, int]:
    """The number of the group that keeps each id: with its first page, or else with most."""
    claims: dict[str, Counter[int]] = defaultdict(Counter)
    for number, group in enumerate(groups):
        for page in group:
            for person_id in page.ids:
                claims[person_id][number] += 10**6 if _digest(page.key) == person_id else 1
    return {person_id: counts.most_common(1)[0][0] for person_id, counts in claims.items()}


def _returning(
    connection: Connection,
    groups: dict[int, Group],
    taken: Collection[str],
    loaded: Collection[str],
) -> dict[int, str]:
    """The ids of absent people whom exactly one of the groups fits, and who alone fit that."""
    wanted: dict[str, set[int]] = defaultdict(set)
    for number, group in groups.items():
        for page in group:
            for clue in identifier_clues(page.person) | name_clues(page.person, page.site):
                wanted[clue].add(number)
    found = select_among(connection, _KEYS, person_keys.c.key, wanted)
    pairs = {
        (n, row.person_id) for row in found if row.person_id not in taken for n in wanted[row.key]
    }
    ids = {person_id for _, person_id in pairs}
    present = select_among(connection, _PRESENT, pages.c.person_id, ids)
    absent = ids - {row.person_id for row in present if row.key not in loaded}
    owners = {
        row.person_id: msgspec.convert(row.owner or [], list[Person])
        for row in select_among(connection, _PERSONS, persons.c.person_id, absent)
    }
    fitting = [(n, i) for n, i in pairs if i in owners and _fits(groups[n], owners[i])]
    rivals = Counter[int | str](each for pair in fitting for each in pair)
    return {n: person_id for n, person_id in fitting if rivals[n] == rivals[person_id] == 1}


def _fits(group: Group, owner: list[Person]) -> bool:
    pairs = [(page.person, was) for page in group for was in owner]
    return all(same_person(*pair) is not False for pair in pairs) and any(
        identifier_clues(now) & identifier_clues(was) or not differ(now, was) for now, was in pairs
    )
