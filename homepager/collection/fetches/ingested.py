"""Adds an archive's fetches. The result does not depend on the order of records or archives."""

from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy import Connection, select

from homepager.collection.fetches.freshness import Known, known_at, revise, write_known
from homepager.collection.pages.sites import add_done_sites, make_stale
from homepager.collection.schema import forgotten, inputs, segments
from homepager.collection.statements import batches, upsert
from homepager.filtering.fetch import Fetch
from homepager.filtering.urls import site_of


def ingested_identities(connection: Connection) -> frozenset[str]:
    return frozenset(connection.scalars(select(inputs.c.identity)))


def forgotten_keys(connection: Connection) -> frozenset[str]:
    return frozenset(connection.scalars(select(forgotten.c.key)))


def add_archive(connection: Connection, identity: str | None, fetches: Sequence[Fetch]) -> None:
    """Without an identity, the archive will be read again."""
    for batch in batches(fetches, 10_000):
        _add_fetches(connection, batch)
    # `forget` must find superseded records too.
    used = {(site_of(fetch.url), fetch.stored.segment) for fetch in fetches if fetch.stored}
    upsert(connection, segments, ({"site": site, "name": name} for site, name in used))
    if identity:
        upsert(connection, inputs, [{"identity": identity}])


def _add_fetches(connection: Connection, fetches: Sequence[Fetch]) -> None:
    offers = [revise(Known.of(fetch.url), fetch) for fetch in fetches]
    best = known_at(connection, {offer.address for offer in offers})
    better: dict[str, Known] = {}
    for offer in offers:
        rival = best.get(offer.address)
        if rival is None or _preference(offer) > _preference(rival):
            wanted = rival is not None and rival.wanted
            best[offer.address] = better[offer.address] = replace(offer, wanted=wanted)
    write_known(connection, list(better.values()))
    names = {known.site for known in better.values()}
    add_done_sites(connection, names)
    make_stale(connection, names)


def _preference(known: Known) -> tuple[bool, bool, float, int, str]:
    """A page beats a redirect or an error. Of two pages, the later wins."""
    has_page, at = bool(known.segment), known.fetched_at or known.checked_at or 0
    return has_page, bool(known.location), at, known.size, known.url
