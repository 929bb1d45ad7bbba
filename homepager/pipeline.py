"""The site function: from a site's fetches to its rows. Every command that classifies calls it."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from homepager.classify.model import Model
from homepager.classify.verdicts import classify_site
from homepager.collection.fetches.freshness import Known, without_page
from homepager.collection.pages.sites import Classified, PageRow, Snapshot
from homepager.crawler.archive.segments import Segments
from homepager.crawler.candidates import unpack_candidates
from homepager.errors import PageLimitError
from homepager.filtering.decision import Decision
from homepager.filtering.graph import tally
from homepager.filtering.matcher import Matcher, matcher_for
from homepager.filtering.page import Page
from homepager.filtering.rough import rough_scores
from homepager.filtering.site import Site, build_site
from homepager.filtering.urls import address_of
from homepager.records.documents import partition
from homepager.records.documents.links import MUCH_LINKED
from homepager.records.person import Person, describe, same_person
from homepager.settings.profile import Profile

# Pages with less text, such as "Under construction", are alike without being copies.
_LEAST_TEXT_OF_A_COPY = 200
# A judged page that keeps less of its words than this is looked at again.
_LEAST_WORDS_KEPT = 0.5
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[a-z]+|[^\W\d]{1,4}")


@dataclass(frozen=True)
class SiteResult:
    # The rows of `fetches` that have changed.
    revised: list[Known]
    # None if the site's rows stay as they are.
    classified: Classified | None


def process_site(
    snapshot: Snapshot,
    model: Model,
    segments: Segments,
    revised: Iterable[Known] = (),
    fresh: Iterable[Page] = (),
    candidates: bytes = b"",
) -> SiteResult:
    """`fresh` pages are parsed already, and `candidates` filtered. Both only save time."""
    before = {known.address: known for known in snapshot.known}
    known = before | {each.address: each for each in revised}
    classified = None
    if snapshot.model != model.fingerprint or _content(known) != _content(before):
        site = assemble_site(snapshot.name, known, model.profile, segments, fresh)
        rough = unpack_candidates(candidates, site, model.fingerprint)
        decisions = classify_site(
            model, site, rough or rough_scores(site, model.rough, model.profile)
        )
        final = _with_judgments(decisions, site, snapshot)
        entries = partition(site, final)
        people = _describe_people(site, entries, decisions, final)
        classified = Classified(
            model.fingerprint,
            list(_rows(site, known, decisions, final, entries, people)),
            sum(page.needs_script for page in site.pages),
            frozenset(_outdated(site, snapshot, segments, matcher_for(model.profile))),
        )
    return SiteResult([k for k in known.values() if k != before.get(k.address)], classified)


def assemble_site(
    name: str,
    known: dict[str, Known],
    profile: Profile,
    segments: Segments,
    fresh: Iterable[Page] = (),
) -> Site:
    """Parses the stored pages that are not among `fresh`, and notes in `known` what that shows."""
    matcher = matcher_for(profile)

    def pages() -> Iterator[Page]:
        places = {address: stored for address, k in known.items() if (stored := k.stored)}
        for page in fresh:
            address = address_of(page.url)
            if address in places and known[address].text_hash == page.version:
                del places[address]
                yield page
        for capture in segments.captures(places.values()):
            address = address_of(capture.url)
            try:
                page = capture.parse(matcher)
            except PageLimitError as error:
                known[address] = without_page(known[address], "skipped", str(error))
            else:
                known[address] = msgspec.structs.replace(known[address], text_hash=page.version)
                yield page

    return build_site(name, pages(), {k.url: k.location for k in known.values() if k.location})


def names_agree(a: Mapping[str, Any], b: Mapping[str, Any]) -> bool | None:
    return same_person(msgspec.convert(a, Person), msgspec.convert(b, Person))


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


def _rows(
    site: Site,
    known: Mapping[str, Known],
    decisions: Sequence[Decision],
    final: Sequence[Decision],
    entries: Sequence[int],
    people: Mapping[int, Person],
) -> Iterator[PageRow]:
    graph = site.graph
    is_homepage = np.array([each.verdict != "negative" for each in final], dtype=np.bool_)
    # A homepage in the site's menu does not make every page a list of people.
    is_listed = is_homepage & (graph.in_degree <= MUCH_LINKED)
    linked = tally(graph.sources[is_listed[graph.targets]], graph.size).tolist()
    for n, (page, decision) in enumerate(zip(site.pages, decisions, strict=True)):
        fetched = known[address_of(page.url)]
        yield PageRow(
            key=site.keys[n],
            url=page.url,
            spellings=site.aliases[n] or None,
            title=page.title,
            language=page.language,
            segment=fetched.segment,
            start=fetched.start,
            length=fetched.length,
            fetched_at=fetched.fetched_at,
            text_hash=page.text_hash,
            template=_template(page.layout),
            noindex=page.noindex,
            model_verdict=decision.verdict,
            model_decider=decision.decided_by,
            probability=decision.probability,
            rank=decision.rank,
            rough_score=decision.rough_score,
            homepages_linked=linked[n],
            copy_hash=_copy_hash(page),
            entry_key=site.keys[entries[n]] if entries[n] != n else None,
            person=msgspec.to_builtins(people[n]) if n in people else None,
        )


@lru_cache(maxsize=1024)
def _template(layout: tuple[str, ...]) -> str:
    """Names with digits, such as `page-id-12`, are the page's own."""
    names = " ".join([name for name in layout if not _DIGIT.search(name)])
    return _digest(names, 6) if names else ""


def _copy_hash(page: Page) -> str | None:
    if page.text_length < _LEAST_TEXT_OF_A_COPY or page.needs_script:
        return None
    # The heading may stand in a menu, which the text's hash leaves out.
    return _digest(f"{page.text_hash}{page.headings[:1]}", 12)


def _digest(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode(), digest_size=size).hexdigest()


def _outdated(
    site: Site, snapshot: Snapshot, segments: Segments, matcher: Matcher
) -> Iterator[int]:
    def words(page: Page) -> set[str]:
        most = max(2, len(site.pages) // 2)
        own = {line for line in page.lines if site.line_counts[line] <= most}
        return set(_WORD.findall(" ".join([page.title, *own - set(page.menu_lines)]).lower()))

    for key, page in zip(site.keys, site.pages, strict=True):
        if (judged := snapshot.judged.get(key)) and judged.text_hash != page.text_hash:
            then, now = words(segments.capture(judged.stored).parse(matcher)), words(page)
            if len(then & now) < _LEAST_WORDS_KEPT * min(len(then), len(now)) or not now:
                yield judged.id
