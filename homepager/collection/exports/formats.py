"""The export formats, but for WARC. Each writes as it reads."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import asdict, fields
from typing import Any, BinaryIO

import msgspec

from homepager.collection.exports.rows import Event, Row
from homepager.collection.statements import batches
from homepager.errors import MissingExtraError

_FIELDS = [field.name for field in fields(Row)]
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
# JSON allows these raw, but some readers end a line at them, and a terminal may obey them.
_UNSAFE_IN_JSON = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")
_PROFILE_URLS = {
    "orcid": "https://orcid.org/{}",
    "google_scholar": "https://scholar.google.com/citations?user={}",
    "dblp": "https://dblp.org/pid/{}",
    "researchmap": "https://researchmap.jp/{}",
    "kaken": "https://nrid.nii.ac.jp/nrid/10000{}",
}


def write_jsonl(rows: Iterable[Row], stream: BinaryIO) -> None:
    for row in rows:
        stream.write(_json(row) + b"\n")


def event_line(event: Event) -> bytes:
    """The event's own fields, over those of the page as it is now."""
    own = asdict(event)
    return _json((own.pop("row") or {}) | own) + b"\n"


def write_csv(rows: Iterable[Row], stream: BinaryIO) -> None:
    text = io.TextIOWrapper(stream, encoding="utf-8", newline="", write_through=True)
    try:
        writer = csv.writer(text)
        writer.writerow(_FIELDS)
        writer.writerows([_cell(getattr(row, name)) for name in _FIELDS] for row in rows)
    finally:
        text.detach()


def write_jsonld(rows: Iterable[Row], stream: BinaryIO) -> None:
    stream.write(b'{"@context":"https://schema.org","@graph":[')
    for number, row in enumerate(rows):
        # Escaped, so that the output can stand inside a <script> element.
        stream.write((b",\n" if number else b"\n") + _json(_node(row)).replace(b"<", b"\\u003c"))
    stream.write(b"\n]}\n")


def write_parquet(rows: Iterable[Row], stream: BinaryIO) -> None:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ModuleNotFoundError:
        raise MissingExtraError("Parquet", "parquet") from None
    texts, pairs = pa.list_(pa.string()), pa.map_(pa.string(), pa.string())
    kinds = {"aliases": texts, "members": texts, "identifiers": pairs, "sources": pairs}
    kinds |= {"probability": pa.float64(), "rough_score": pa.float64(), "needs_script": pa.bool_()}
    schema = pa.schema([(name, kinds.get(name, pa.string())) for name in _FIELDS])
    with pq.ParquetWriter(stream, schema) as writer:
        for batch in batches(rows, 10_000):
            columns = {name: [getattr(row, name) for row in batch] for name in _FIELDS}
            writer.write_table(pa.table(columns, schema))


WRITERS: dict[str, Callable[[Iterable[Row], BinaryIO], None]] = {
    "jsonl": write_jsonl,
    "csv": write_csv,
    "jsonld": write_jsonld,
    "parquet": write_parquet,
}


def _json(value: object) -> bytes:
    encoded = msgspec.json.encode(value)
    return _UNSAFE_IN_JSON.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), encoded)


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = " ".join(value)
    elif isinstance(value, dict):
        value = _json(value).decode() if value else ""
    elif isinstance(value, bool):
        value = "true" if value else "false"
    if not isinstance(value, str):
        return value
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
    value = re.sub(r";(?=\s*\"?[=+\-@])", ";'", value)
    return f"'{value}" if _FORMULA.match(value) else value


def _node(row: Row) -> dict[str, Any]:
    page = {
        "@type": "WebPage" if row.verdict == "negative" else "ProfilePage",
        "@id": row.url,
        "url": row.url,
        "name": row.title,
        "inLanguage": row.language if row.language != "und" else None,
        "sameAs": row.aliases,
        "hasPart": [{"@type": "WebPage", "url": url} for url in row.members if url != row.url],
        "mainEntity": _person(row) if row.verdict != "negative" else None,
    }
    return _filled(page)


def _person(row: Row) -> dict[str, Any]:
    person = {
        "@type": "Person",
        "@id": row.person_id and f"_:person-{row.person_id}",
        "name": row.name,
        "alternateName": [n for n in (row.name_ja, row.name_latin) if n and n != row.name],
        "jobTitle": row.position,
        "affiliation": row.affiliation and {"@type": "Organization", "name": row.affiliation},
        "url": row.url,
        "sameAs": [_PROFILE_URLS[name].format(value) for name, value in row.identifiers.items()],
    }
    return _filled(person)


def _filled(node: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in node.items() if value}
