"""The crawl state: which worker has which site, and the journal of each site in progress.

A site is queued for `crawl`, then for `classify`, and leaves the state when it is done. The
collection knows what is still to fetch, so a state that is lost costs only the unfinished visits.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Stage = Literal["crawl", "classify"]

# Raise it when the tables, the keys or the journal's chunks change.
FORMAT = 1
# So many workers in a row died on a site, with no progress, before it is given up.
DEAD_STRIKES = 5


@dataclass(frozen=True, slots=True)
class Claim:
    site: str
    # Every write names it. Once another worker has the site, such a write does nothing.
    token: str
    strikes: int


@dataclass(frozen=True, slots=True)
class JournalChunk:
    """A chunk for a site's journal, and the WARC records that it refers to, by segment."""

    claim: Claim
    position: int
    chunk: bytes
    records: Mapping[str, bytes]


class LostClaimError(Exception):
    """Another worker may have the site now: drop it and write nothing."""


class CrawlState(Protocol):
    """Safe to share between threads. Any method may raise OutageError."""

    lease: float

    def submit(self, sites: Iterable[str]) -> None:
        """Queues for crawling those that are not in the state already."""

    def claim(self, stage: Stage, count: int) -> list[Claim]:
        """Takes sites that are new, released or past their lease. None is not "finished"."""

    def renew(self, claims: Sequence[Claim]) -> set[str]:
        """Extends the leases, and returns the sites that are lost."""

    def strike(self, claim: Claim) -> None:
        """Counts a death against the site in advance. Progress clears the count."""

    def append(self, entries: Sequence[JournalChunk]) -> set[str]:
        """Stores each entry whole, or returns its site as lost: so too for a wrong position."""

    def journal(self, site: str) -> Iterator[bytes]:
        """The chunks in order."""

    def unsealed(self, site: str) -> dict[str, bytes]:
        """The segments that may have no file yet."""

    def seal(self, claim: Claim, segment: str) -> None:
        """Drops a segment's records, once its file is safe."""

    def advance(self, claim: Claim, candidates: bytes) -> None:
        """Hands a crawled site to the classifiers."""

    def candidates(self, site: str) -> bytes:
        """What `advance` was given."""

    def release(self, claim: Claim, *, blameless: bool = True) -> None:
        """Gives the site back unfinished. Unless it is blameless, its strikes stand."""

    def done(self, claim: Claim) -> None:
        """Removes all of the site. Call it only when its result is stored."""

    def give_up(self, claim: Claim) -> None:
        """As `done`. Redis also adds the site to its dead letters, for operators to read."""

    def recover(self) -> None:
        """Ends the leases of an earlier process that had this one's name."""

    def backlog(self) -> dict[Stage, int]:
        """Sites in each stage, claimed or not."""

    def close(self) -> None: ...
