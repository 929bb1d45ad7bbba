"""A site's journey: from what was fetched, by bit-vectors and verdicts, to its stored rows.

`process_site` is the whole method, for every command. `store_visit` brings a crawled site to it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import msgspec
from sqlalchemy import Connection

from homepager.classify.model import Model
from homepager.classify.verdicts import classify_site
from homepager.collection.fetches.freshness import Known, doubt_stand_ins, revise
from homepager.collection.fetches.schedule import add_leads
from homepager.collection.pages.page_rows import Classified, page_rows
from homepager.collection.pages.sites import (
    Snapshot,
    add_done_sites,
    counts_of,
    end_visit,
    read_snapshot,
    store_site,
)
from homepager.collection.summary import SiteCounts
from homepager.crawler.archive.segments import Segments
from homepager.crawler.state.contract import Claim, CrawlState, LostClaimError
from homepager.crawler.state.journal import read_bit_vectors, read_journal
from homepager.filtering.decision import Decision
from homepager.filtering.matcher import matcher_for
from homepager.filtering.page import Page
from homepager.filtering.rough import rough_scores
from homepager.filtering.site import Site
from homepager.filtering.urls import address_of, key_of
from homepager.records.documents import partition
from homepager.records.person import Person, describe, same_person
from homepager.settings.memory import give_memory_back
from homepager.stored_sites import assemble_site, outdated_judgments
from homepager.workspace import Workspace


@dataclass(frozen=True)
class SiteResult:
    snapshot: Snapshot
    # The rows of `fetches` that have changed.
    revised: list[Known]
    # None if the site's rows stay as they are.
    classified: Classified | None

    def store(self, connection: Connection) -> bool:
        """False, with nothing stored, if the site has been written since its snapshot."""
        return store_site(connection, self.snapshot, self.revised, self.classified, names_agree)


def process_site(
    snapshot: Snapshot,
    model: Model,
    segments: Segments,
    revised: Iterable[Known] = (),
    fresh: Iterable[Page] = (),
    bit_vectors: Mapping[str, int] = {},
) -> SiteResult:
    """`fresh` pages were parsed and matched as they arrived. The others are read from the WARCs."""
    before = {known.address: known for known in snapshot.known}
    known = before | {each.address: each for each in revised}
    classified = None
    if snapshot.model != model.fingerprint or _content(known) != _content(before):
        site = assemble_site(snapshot.name, known, model.profile, segments, fresh)
        # The page group models propagate the bits here, and nowhere else.
        candidates = rough_scores(site, model.rough, model.profile, bit_vectors)
        decisions = classify_site(model, site, candidates)
        final = _with_judgments(decisions, site, snapshot)
        entries = partition(site, final)
        people = _describe_people(site, entries, decisions, final)
        classified = Classified(
            model.fingerprint,
            list(page_rows(site, known, decisions, final, entries, people)),
            sum(page.needs_script for page in site.pages),
            frozenset(outdated_judgments(site, snapshot, segments, matcher_for(model.profile))),
        )
    changed = [each for each in known.values() if each != before.get(each.address)]
    return SiteResult(snapshot, changed, classified)


def store_visit(
    workspace: Workspace,
    state: CrawlState,
    claim: Claim,
    follow_out: Callable[[Connection, str], list[str]],
) -> SiteCounts:
    """Takes a finished visit from the crawl state to the collection. Twice changes nothing."""
    site = claim.site
    if claim.is_by_spider:
        with workspace.database.writing() as connection:
            add_done_sites(connection, [site])
    while True:
        model = workspace.model()
        # Before the journal: if that has gone to another worker, this snapshot is refused.
        with workspace.database.reading() as connection:
            snapshot = read_snapshot(connection, site)
        known, leads, outdated = _read_visit(state, claim, snapshot, workspace.segments, model)
        entries = read_journal(state.journal(claim.visit))
        fresh = (page for e in entries if e.model == model.fingerprint and (page := e.page))
        bits = {} if outdated else read_bit_vectors(state, claim.visit)
        result = process_site(snapshot, model, workspace.segments, known, fresh, bits)
        give_memory_back(len(known))
        if state.renew([claim]):
            raise LostClaimError
        with workspace.database.writing() as connection:
            if not result.store(connection):
                continue
            new_sites = add_leads(connection, leads)
            if not claim.is_by_spider:
                new_sites += [] if snapshot.rationed else follow_out(connection, site)
                end_visit(connection, site)
            counts = counts_of(connection, site)
        state.submit(new_sites)
        state.done(claim)
        return counts


def names_agree(a: Mapping[str, Any], b: Mapping[str, Any]) -> bool | None:
    return same_person(msgspec.convert(a, Person), msgspec.convert(b, Person))


def _read_visit(
    state: CrawlState, claim: Claim, snapshot: Snapshot, segments: Segments, model: Model
) -> tuple[list[Known], list[str], bool]:
    """The revised fetches, the links to other sites, and whether another model matched any page."""
    known = {each.address: each for each in snapshot.known}
    fetches, leads, models, tainted = [], set[str](), set(), set()
    for entry in read_journal(state.journal(claim.visit)):
        leads.update(entry.leads)
        if entry.fetch:
            fetches.append(entry.fetch)
            models.add(entry.model)
    for fetch in doubt_stand_ins(known, fetches):
        before = known.get(address_of(fetch.url)) or Known.of(fetch.url)
        if before.key in snapshot.forgotten:
            # It was forgotten while its site was being crawled.
            tainted.update([fetch.stored.segment] if fetch.stored else [])
        # Two visits by spiders can reach the classifiers in either order.
        elif not (claim.is_by_spider and fetch.at < (before.checked_at or 0)):
            known[before.address] = revise(before, fetch)
    for name in tainted:
        segments.erase(name, lambda url: key_of(url) in snapshot.forgotten)
    return list(known.values()), sorted(leads), models != {model.fingerprint}


def _content(known: Mapping[str, Known]) -> set[tuple[Any, ...]]:
    return {(k.url, k.stored, k.location) for k in known.values() if k.segment or k.location}


def _with_judgments(decisions: list[Decision], site: Site, snapshot: Snapshot) -> list[Decision]:
    return [
        replace(each, verdict="positive" if judged.positive else "negative", decided_by="person")
        if (judged := snapshot.judged.get(key))
        else each
        for each, key in zip(decisions, site.keys, strict=True)
    ]


def _describe_people(
    site: Site, entries: list[int], decisions: list[Decision], final: list[Decision]
) -> dict[int, Person]:
    """A page that a person rejected keeps its fields, in case the judgment is undone."""
    documents: dict[int, list[int]] = {
        n: []
        for n, pair in enumerate(zip(decisions, final, strict=True))
        if any(each.verdict != "negative" for each in pair)
    }
    for number, entry in enumerate(entries):
        if entry in documents:
            documents[entry].append(number)
    return {entry: describe(site, entry, members) for entry, members in documents.items()}
