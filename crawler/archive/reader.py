"""Reads what other crawlers saved: WARC and WACZ files, and wget mirrors."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fastwarc.warc import WarcRecord, WarcRecordType

from homepager.crawler.archive.capture import TOO_LARGE, Capture
from homepager.crawler.archive.mirrors import read_mirror
from homepager.crawler.archive.responses import Skipped, is_response, read_response
from homepager.crawler.archive.warcs import read_records
from homepager.errors import HomepagerError
from homepager.filtering.urls import WEB_SCHEMES, normalise

NO_ORIGINAL = "a revisit whose original is not in the same file"

_ORIGINALS = (WarcRecordType.response, WarcRecordType.resource)
_PAGE_RECORDS = (*_ORIGINALS, WarcRecordType.revisit)
_DERIVED = (WarcRecordType.conversion, WarcRecordType.continuation)


def read_archive(
    location: str, is_chosen: Callable[[str], bool] = bool
) -> Iterator[Capture | Skipped]:
    """Responses in file order, then revisits. A damaged file raises HomepagerError at the end."""
    if Path(location).is_dir():
        yield from (f for f in read_mirror(Path(location)) if not f.url or is_chosen(f.url))
        return

    def is_wanted(record: WarcRecord) -> bool:
        url = _url(record) if record.record_type in _PAGE_RECORDS else None
        return bool(url and is_chosen(url))

    revisits, damage = _Revisits(), None
    try:
        for record, block in read_records(location, is_wanted):
            revisits.note(record)
            if block is None:
                yield from _unread(record, is_chosen)
            elif record.record_type == WarcRecordType.revisit:
                yield from revisits.add(record, block)
            else:
                yield _capture(record, block)
    except HomepagerError as error:
        damage = error
    yield from revisits.pages(location)
    if damage:
        raise damage


class _Revisits:
    """A revisit has no body. A second pass finds the originals, so that none is held in memory."""

    def __init__(self) -> None:
        self._originals: set[str] = set()
        self._waiting: list[tuple[list[str], Capture]] = []

    def note(self, record: WarcRecord) -> None:
        self._originals.update(_names(record))

    def add(self, record: WarcRecord, block: bytes) -> Iterator[Capture]:
        """Gives back at once what its own headers show to be no page."""
        own = _capture(record, block)
        if isinstance(own, Skipped) or own.status == 304 or not is_response(block):
            own = Capture(own.url, 200, (), b"", _date(record))
        if own.status not in (200, 203) or (own.header("content-type") and not own.is_html):
            yield own
            return
        get = record.headers.get
        place = f"{get('WARC-Refers-To-Target-URI') or own.url} {get('WARC-Refers-To-Date')}"
        names = filter(None, [get("WARC-Refers-To"), get("WARC-Payload-Digest"), place])
        self._waiting.append((list(names), own))

    def pages(self, location: str) -> Iterator[Capture | Skipped]:
        wanted: dict[str, list[Capture]] = defaultdict(list)
        for names, revisit in self._waiting:
            if name := next((each for each in names if each in self._originals), None):
                wanted[name].append(revisit)
            else:
                yield Skipped(revisit.url, NO_ORIGINAL)
        if not wanted:
            return
        # The first pass has named any damage.
        with suppress(HomepagerError):
            for record, block in read_records(location, lambda r: any(map(wanted.get, _names(r)))):
                if block is not None and isinstance(first := _capture(record, block), Capture):
                    for own in (each for name in _names(record) for each in wanted.pop(name, ())):
                        headers = own.headers if own.header("content-type") else first.headers
                        yield replace(
                            first, url=own.url, headers=headers, fetched_at=own.fetched_at
                        )
        for revisits in wanted.values():
            yield from (Skipped(each.url, "a revisit of an unreadable record") for each in revisits)


def _names(record: WarcRecord) -> list[str]:
    """What a revisit may call this record."""
    if record.record_type not in _ORIGINALS:
        return []
    get = record.headers.get
    place = f"{get('WARC-Target-URI')} {get('WARC-Date')}"
    return list(filter(None, [get("WARC-Record-ID"), get("WARC-Payload-Digest"), place]))


def _unread(record: WarcRecord, is_chosen: Callable[[str], bool]) -> Iterator[Skipped]:
    """Requests, metadata and the archiver's own logs are not worth a word."""
    if record.record_type not in (*_PAGE_RECORDS, *_DERIVED):
        return
    if not (url := _url(record)):
        if (record.headers.get("WARC-Target-URI") or "").lstrip("<").startswith(WEB_SCHEMES):
            yield Skipped("", "no usable URL", may_be_page=False)
    elif is_chosen(url) and record.record_type in _DERIVED:
        yield Skipped(url, f"a {record.headers.get('WARC-Type')} record", may_be_page=False)
    elif is_chosen(url):
        yield Skipped(url, TOO_LARGE)


def _capture(record: WarcRecord, block: bytes) -> Capture | Skipped:
    url, kind = _url(record) or "", record.headers.get("Content-Type") or ""
    if record.is_http or (record.record_type != WarcRecordType.resource and is_response(block)):
        return read_response(url, block, _date(record))
    return Capture(url, 200, (("Content-Type", kind),), block, _date(record))


def _url(record: WarcRecord) -> str | None:
    return normalise(record.headers.get("WARC-Target-URI") or "")


def _date(record: WarcRecord) -> float:
    return date.timestamp() if (date := record.record_date) else 0.0
