"""A visit's journal: what each request brought. Replaying it restores the frontier."""

import asyncio
from collections.abc import Iterable, Iterator

import msgspec
from isal import isal_zlib

from homepager.crawler.archive.segments import Segments, segment_name
from homepager.crawler.state.contract import Claim, CrawlState, JournalChunk, LostClaimError
from homepager.filtering.fetch import Fetch, Stored
from homepager.filtering.page import Page

SEGMENT_BYTES = 2 * 2**20

_encode = msgspec.msgpack.Encoder().encode
_decode_page = msgspec.msgpack.Decoder(Page).decode


class JournalEntry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """The crawl state stores this: only append fields."""

    fetch: Fetch | None = None
    # Packed, because most passes over a journal need only the fetches.
    packed_page: bytes = b""
    # The fingerprint of the model whose keywords gave the page's bits.
    model: str = ""
    # URLs on other sites that the seeds cover.
    leads: tuple[str, ...] = ()
    # What the sitemaps list, in a step of its own.
    listed: tuple[str, ...] | None = None

    @property
    def page(self) -> Page | None:
        return _decode_page(self.packed_page) if self.packed_page else None


_decode_steps = msgspec.msgpack.Decoder(list[JournalEntry]).decode


def pack_page(page: Page | None) -> bytes:
    return _encode(page) if page else b""


def read_journal(chunks: Iterable[bytes]) -> Iterator[JournalEntry]:
    for chunk in chunks:
        yield from _decode_steps(isal_zlib.decompress(chunk))


class Journal:
    """Gathers a visit's steps and WARC records, which reach the crawl state together.

    A segment's file is written from the state, so it holds exactly what the journal refers to.
    """

    def __init__(self, claim: Claim, state: CrawlState, segments: Segments) -> None:
        self._claim, self._state, self._segments = claim, state, segments
        self._position = 0
        self._steps: list[JournalEntry] = []
        self._records: list[bytes] = []
        self._number = self._size = 0
        self.has_progressed = False

    def replay(self) -> Iterator[JournalEntry]:
        for chunk in self._state.journal(self._claim.site):
            self._position += 1
            yield from read_journal([chunk])

    def keep(self, record: bytes) -> Stored:
        """Add the record's step before anything is awaited."""
        stored = Stored(self._segment, self._size, len(record))
        self._records.append(record)
        self._size += len(record)
        return stored

    def add(self, step: JournalEntry) -> None:
        self._steps.append(step)

    def take_chunk(self) -> JournalChunk | None:
        """What has gathered since the last call. The caller must append it to the state."""
        if not self._steps:
            return None
        chunk = isal_zlib.compress(_encode(self._steps), level=1)
        records = {self._segment: b"".join(self._records)} if self._records else {}
        self._steps, self._records = [], []
        self._position += 1
        self.has_progressed = True
        return JournalChunk(self._claim, self._position - 1, chunk, records)

    def commit(self) -> None:
        if (entry := self.take_chunk()) and self._state.append([entry]):
            raise LostClaimError

    @property
    def is_full(self) -> bool:
        return self._size >= SEGMENT_BYTES

    async def seal(self) -> None:
        """Turns all records so far, an earlier owner's too, into files."""
        self.commit()
        self._number, self._size = self._number + 1, 0
        closed = self._state.unsealed(self._claim.site)
        # A later owner's segment would still be growing.
        if closed and self._state.renew([self._claim]):
            raise LostClaimError
        for name, data in closed.items():
            await asyncio.to_thread(self._segments.write, name, data)
            self._state.seal(self._claim, name)

    @property
    def _segment(self) -> str:
        return segment_name(self._claim.site, self._claim.token, self._number)
