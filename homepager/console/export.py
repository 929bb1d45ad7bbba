"""`export`: sends rows, whole homepages or the feed to a file or to standard output."""

import gzip
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, cast

from homepager.collection.exports.formats import WRITERS, event_line
from homepager.collection.exports.rows import Row, read_feed, read_rows, stored_pages
from homepager.collection.statements import batches
from homepager.errors import HomepagerError
from homepager.workspace import Workspace

_BINARY = ("warc", "parquet")
_NOT_WRITTEN = ("html", "ods", "tsv", "xls", "xlsx", "xml")
_NOT_PACKED = ("7z", "bz2", "xz", "zip", "zst")


def export_rows(workspace: Workspace, verdict: str, kind: str | None, out: Path | None) -> None:
    suffixes = [suffix[1:].lower() for suffix in out.suffixes] if out else []
    is_gzipped = suffixes[-1:] == ["gz"]
    named = "".join((suffixes[:-1] if is_gzipped else suffixes)[-1:])
    if not kind and named in _NOT_WRITTEN:
        raise HomepagerError(f"There is no .{named} format: use .csv, or give --format.")
    if named in _NOT_PACKED:
        raise HomepagerError(f"An export cannot be packed as .{named}: use .gz.")
    kind = kind or next((s for s in reversed(suffixes) if s in (*WRITERS, "warc")), "jsonl")
    if kind in _BINARY and not out and sys.stdout.isatty():
        raise HomepagerError(f"The {kind} format is not text: give --out FILE.")
    rows = read_rows(workspace.database, verdict)
    with _destination(out) as stream:
        if kind == "warc":
            # Each page has a row of its own among the negative ones.
            records = _warc_records(workspace, rows, with_members=verdict != "all")
            is_plain = named == "warc" and not is_gzipped
            stream.writelines(map(gzip.decompress, records) if is_plain else records)
        else:
            with gzip.GzipFile("", "wb", 6, stream) if is_gzipped else nullcontext(stream) as sink:
                WRITERS[kind](rows, cast(BinaryIO, sink))


def export_feed(workspace: Workspace, verdict: str, after: int, *, follow: bool) -> None:
    with suppress(KeyboardInterrupt):
        for event in read_feed(workspace.database, verdict, after, follow=follow):
            sys.stdout.buffer.write(event_line(event))
            sys.stdout.buffer.flush()


def _warc_records(
    workspace: Workspace, rows: Iterable[Row], *, with_members: bool
) -> Iterator[bytes]:
    """Each is gzipped, as it is stored."""
    for batch in batches(rows, 200):
        urls = [url for row in batch for url in (row.url, *(row.members if with_members else ()))]
        with workspace.database.reading() as connection:
            places = stored_pages(connection, urls)
        for each in places:
            yield workspace.segments.record(each)


@contextmanager
def _destination(out: Path | None) -> Iterator[BinaryIO]:
    """A file is replaced only by a whole export."""
    if out is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif not out.parent.is_dir():
        raise HomepagerError(f"There is no folder {out.parent} to write {out.name} in.")
    elif out.is_symlink() or (out.exists() and not out.is_file()):
        with out.open("wb") as stream:
            yield stream
    else:
        partial = out.with_name(f".{out.name}.{os.getpid()}.part")
        try:
            with partial.open("wb") as stream:
                yield stream
            partial.replace(out)
        finally:
            partial.unlink(missing_ok=True)
