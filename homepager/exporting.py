"""`export`: sends rows, whole homepages or the feed to a file or to standard output."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from homepager.collection.formats import WRITERS, event_line
from homepager.collection.rows import Row, read_feed, read_rows, stored_pages
from homepager.collection.statements import batches
from homepager.settings.errors import HomepagerError
from homepager.workspace import Workspace

_BINARY = ("warc", "parquet")
_NOT_WRITTEN = (".html", ".ods", ".tsv", ".xls", ".xlsx", ".xml")


def export_rows(workspace: Workspace, verdict: str, kind: str | None, out: Path | None) -> None:
    suffixes = [suffix[1:].lower() for suffix in out.suffixes] if out else []
    if not kind and out and out.suffix.lower() in _NOT_WRITTEN:
        raise HomepagerError(f"There is no {out.suffix} format: use .csv, or give --format.")
    kind = kind or next((s for s in reversed(suffixes) if s in (*WRITERS, "warc")), "jsonl")
    if kind in _BINARY and not out and sys.stdout.isatty():
        raise HomepagerError(f"The {kind} format is not text: give --out FILE.")
    rows = read_rows(workspace.database, verdict)
    with _destination(out) as stream:
        if kind == "warc":
            # Each page has a row of its own among the negative ones.
            _write_warc(workspace, rows, stream, with_members=verdict != "all")
        else:
            WRITERS[kind](rows, stream)


def export_feed(workspace: Workspace, verdict: str, after: int, *, follow: bool) -> None:
    with suppress(KeyboardInterrupt):
        for event in read_feed(workspace.database, verdict, after, follow=follow):
            sys.stdout.buffer.write(event_line(event))
            sys.stdout.buffer.flush()


def _write_warc(
    workspace: Workspace, rows: Iterable[Row], stream: BinaryIO, *, with_members: bool
) -> None:
    for batch in batches(rows, 200):
        urls = [url for row in batch for url in (row.url, *(row.members if with_members else ()))]
        with workspace.database.reading() as connection:
            places = stored_pages(connection, urls)
        for each in places:
            stream.write(
                workspace.segments.read(each.segment, each.start, each.start + each.length)
            )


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
