"""Reads what other crawlers saved: WARC files and wget mirrors."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

import fsspec
from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType
from isal import igzip_lib

from homepager.crawler.archive.capture import TOO_LARGE, Capture
from homepager.errors import HomepagerError
from homepager.filtering.urls import PAGE_SUFFIXES, normalise
from homepager.settings import limits

WARC_SUFFIXES = (".warc", ".warc.gz", ".warc.zst")


_PAGE_RECORDS = (WarcRecordType.response, WarcRecordType.resource)


@dataclass(frozen=True, slots=True)
class Skipped:
    url: str
    reason: str


def read_archive(
    location: str, is_chosen: Callable[[str], bool] = bool
) -> Iterator[Capture | Skipped]:
    """Responses in file order. A damaged file raises HomepagerError after its whole records."""
    if Path(location).is_dir():
        yield from (found for found in _read_mirror(Path(location)) if is_chosen(found.url))
        return
    with _open(location) as stream:
        is_packed = stream.read(2) == b"\x1f\x8b"
        stream.seek(0)
        yield from _read_warc(_Unpacked(stream) if is_packed else stream, location, is_chosen)


class _Unpacked(io.RawIOBase):
    """At a cut, FastWARC's gzip reader says nothing, and isal's drops what it had unpacked."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._position = stream, 0
        self._member = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP)

    @property
    def is_cut_off(self) -> bool:
        return not self._member.eof

    def read(self, size: int = -1) -> bytes:
        data = b""
        while not data:
            packed = self._member.unused_data if self._member.eof else b""
            is_hungry = not packed and (self._member.eof or self._member.needs_input)
            if is_hungry and not (packed := self._stream.read(2**15)):
                break
            if self._member.eof:
                self._member = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP)
            try:
                data = self._member.decompress(packed, size)
            except igzip_lib.IsalError as error:  # type: ignore[misc]
                raise OSError(error) from None
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position


def _open(location: str) -> Any:
    try:
        return fsspec.open(location).open() if "://" in location else Path(location).open("rb")
    except Exception as error:  # Each fsspec back end has errors of its own.
        cause = "there is no such file" if isinstance(error, FileNotFoundError) else error
        raise HomepagerError(f"Cannot read {location}: {cause}.") from None


def _read_warc(
    stream: Any, name: str, is_chosen: Callable[[str], bool]
) -> Iterator[Capture | Skipped]:
    whole = 0
    try:
        for record in ArchiveIterator(stream, parse_http=False):
            url = normalise(record.headers.get("WARC-Target-URI") or "")
            is_page = url and record.record_type in _PAGE_RECORDS and is_chosen(url)
            length = record.content_length
            if not record.headers.get("Content-Length"):
                raise EOFError
            if url and is_page and length <= limits.DECOMPRESSED_BYTES:
                block = record.reader.read()
                if len(block) < length:
                    raise EOFError
                yield _capture(url, record, block)
            elif record.reader.consume() < length:
                raise EOFError
            elif url and is_page:
                yield Skipped(url, TOO_LARGE)
            whole += 1
        if isinstance(stream, _Unpacked) and stream.is_cut_off:
            raise EOFError
    except (OSError, EOFError, ValueError) as error:
        if not whole and not isinstance(error, EOFError):
            raise HomepagerError(f"{name} is not a WARC file.") from None
        raise HomepagerError(
            f"{name} is cut off or damaged after record {whole:,}; the records before it were read."
        ) from None
    if not whole:
        raise HomepagerError(f"{name} holds no WARC record.")


def _capture(url: str, record: WarcRecord, block: bytes) -> Capture | Skipped:
    fetched_at = date.timestamp() if (date := record.record_date) else 0.0
    if not record.is_http:
        kind = record.headers.get("Content-Type") or ""
        return Capture(url, 200, (("Content-Type", kind),), block, fetched_at)
    try:
        record.set_bytes_content(block)
        record.parse_http(auto_decode="all")
        body = record.reader.read(limits.DECOMPRESSED_BYTES + 1)
    except (OSError, ValueError):
        return Skipped(url, "unreadable HTTP response")
    if len(body) > limits.DECOMPRESSED_BYTES:
        return Skipped(url, TOO_LARGE)
    headers = record.http_headers
    return Capture(url, headers.status_code or 0, headers.to_tuples(), body, fetched_at)


def _read_mirror(folder: Path) -> Iterator[Capture | Skipped]:
    """wget saves http://host/path as host/path. `folder` is one such host."""
    host = folder.resolve().name
    for path in sorted(folder.rglob("*")):
        name, mark, query = path.relative_to(folder).as_posix().partition("?")
        target = quote(name, safe="/~:@+,;=&()", errors="surrogateescape") + mark + query
        url = normalise(f"{host}/{target}")
        if not (url and path.is_file() and Path(name).suffix.lower() in ("", *PAGE_SUFFIXES)):
            continue
        stat = path.stat()
        if stat.st_size > limits.DECOMPRESSED_BYTES:
            yield Skipped(url, TOO_LARGE)
        else:
            headers = (("Content-Type", "text/html"),) if Path(name).suffix else ()
            yield Capture(url, 200, headers, path.read_bytes(), stat.st_mtime)
