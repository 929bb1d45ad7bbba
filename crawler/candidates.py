"""The end of a site's crawl: propagates its bit-vectors and packs the candidates for the queue."""

from collections.abc import Iterator

import msgspec
import numpy as np

from homepager.crawler.state.contract import CrawlState
from homepager.crawler.state.journal import read_journal
from homepager.filtering.page import Page
from homepager.filtering.rough import RoughFilter, RoughScores, rough_scores
from homepager.filtering.site import Site, build_site
from homepager.settings.profile import Profile


class CandidateFilter(msgspec.Struct, frozen=True):
    """The parts of the model that a crawler uses."""

    fingerprint: str
    profile: Profile
    rough: RoughFilter


class _Candidates(msgspec.Struct, frozen=True, array_like=True):
    model: str
    keys: tuple[str, ...]
    scores: bytes
    passed: bytes


def find_candidates(name: str, state: CrawlState, candidate_filter: CandidateFilter) -> bytes:
    """For a first visit, whose journal holds the whole site."""
    redirects: dict[str, str] = {}
    models = set()

    def pages() -> Iterator[Page]:
        for step in read_journal(state.journal(name)):
            if step.fetch and step.fetch.location:
                redirects[step.fetch.url] = step.fetch.location
            elif page := step.page:
                models.add(step.model)
                yield page

    site = build_site(name, pages(), redirects)
    if models != {candidate_filter.fingerprint}:
        return b""
    rough = rough_scores(site, candidate_filter.rough, candidate_filter.profile)
    scores = rough.scores.astype("<f4").tobytes()
    return msgspec.msgpack.encode(
        _Candidates(candidate_filter.fingerprint, site.keys, scores, rough.passed.tobytes())
    )


def unpack_candidates(packed: bytes, site: Site, fingerprint: str) -> RoughScores | None:
    """None if they were not made for this model and these pages."""
    found = msgspec.msgpack.decode(packed, type=_Candidates) if packed else None
    if found is None or (found.model, found.keys) != (fingerprint, site.keys):
        return None
    return RoughScores(np.frombuffer(found.scores, "<f4"), np.frombuffer(found.passed, np.bool_))
