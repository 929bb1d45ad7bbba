"""Takes a crawled site from the crawl state, classifies it, and stores it in the collection."""

from dataclasses import dataclass, field

from homepager.collection.fetches.freshness import Known, doubt_stand_ins, revise
from homepager.collection.fetches.schedule import add_leads
from homepager.collection.pages.sites import (
    Snapshot,
    counts_of,
    end_visit,
    read_snapshot,
    store_site,
)
from homepager.collection.summary import SiteCounts
from homepager.crawler.state.contract import Claim, CrawlState, LostClaimError
from homepager.crawler.state.journal import read_journal
from homepager.filtering.urls import address_of, key_of
from homepager.pipeline import names_agree, process_site
from homepager.settings.memory import give_memory_back
from homepager.worker.planner import CollectionPlanner
from homepager.workspace import Workspace


@dataclass
class _Findings:
    known: dict[str, Known]
    leads: set[str] = field(default_factory=set)
    # Segments with a page that was forgotten while its site was being crawled.
    tainted: set[str] = field(default_factory=set)


def store_visit(
    workspace: Workspace, state: CrawlState, planner: CollectionPlanner, claim: Claim
) -> SiteCounts:
    """Doing this twice for one visit changes nothing."""
    site = claim.site
    while True:
        model, segments = workspace.model(), workspace.segments
        # Before the journal: if that has gone to another worker, this snapshot is refused.
        with workspace.database.reading() as connection:
            snapshot = read_snapshot(connection, site)
        found = _read_journal(state, snapshot)
        for name in found.tainted:
            segments.erase(name, lambda url: key_of(url) in snapshot.forgotten)  # noqa: B023
        steps = (s for s in read_journal(state.journal(site)) if s.model == model.fingerprint)
        fresh = (page for step in steps if (page := step.page))
        result = process_site(
            snapshot, model, segments, found.known.values(), fresh, state.candidates(site)
        )
        give_memory_back(len(found.known))
        if state.renew([claim]):
            raise LostClaimError
        with workspace.database.writing() as connection:
            if not store_site(connection, snapshot, result.revised, result.classified, names_agree):
                continue
            new_sites = add_leads(connection, sorted(found.leads))
            if not snapshot.rationed:
                new_sites += planner.follow_out(connection, site)
            end_visit(connection, site)
            counts = counts_of(connection, site)
        state.submit(new_sites)
        state.done(claim)
        return counts


def _read_journal(state: CrawlState, snapshot: Snapshot) -> _Findings:
    found = _Findings({each.address: each for each in snapshot.known})
    visit = []
    for step in read_journal(state.journal(snapshot.name)):
        found.leads.update(step.leads)
        if step.fetch:
            visit.append(step.fetch)
    for fetch in doubt_stand_ins(found.known, visit):
        before = found.known.get(address_of(fetch.url)) or Known.of(fetch.url)
        if before.key not in snapshot.forgotten:
            found.known[before.address] = revise(before, fetch)
        elif fetch.stored:
            found.tainted.add(fetch.stored.segment)
    return found
