"""One HTTP response, and its form as a WARC record."""

import re
import uuid
from base64 import b32encode
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha1
from http.client import responses
from urllib.parse import quote

from isal import isal_zlib

from homepager.filtering.fetch import Fetch
from homepager.filtering.matcher import Matcher
from homepager.filtering.page import Page
from homepager.filtering.parsing import parse_page
from homepager.filtering.urls import WEB_SCHEMES, resolve

_GZIP = 31
HTML_TYPES = ("text/html", "application/xhtml+xml")
_REDIRECTS = (301, 302, 303, 307, 308)
# The body is stored decoded, and a server's cookies are no part of the page.
_NOT_STORED = frozenset({"content-encoding", "content-length", "set-cookie", "transfer-encoding"})
_HEADER_VALUE = re.compile(r"[ -~]{1,200}")
_PIECE = 2**16


@dataclass(frozen=True, slots=True)
class Capture:
    url: str
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes
    fetched_at: float

    def header(self, name: str) -> str:
        """The values of the header with this lower-case name, one to a line."""
        return "\n".join(value for key, value in self.headers if key.lower() == name)

    @property
    def is_html(self) -> bool:
        kind = self.header("content-type").strip().lower()
        return kind.startswith(HTML_TYPES) if kind else b"<" in self.body[:200]

    @property
    def location(self) -> str | None:
        """Where it redirects to, if that is a web address."""
        given = self.header("location").partition("\n")[0] if self.status in _REDIRECTS else ""
        escaped = re.sub(r"[\x80-\xff]+", lambda m: quote(m[0], encoding="latin-1"), given)
        url = resolve(self.url, escaped) if given else None
        return url if url and url.startswith(WEB_SCHEMES) else None

    def parse(self, matcher: Matcher) -> Page:
        return parse_page(self.url, self.body, matcher, self.header("x-robots-tag"))


def describe_page(capture: Capture, text_hash: str | None = None) -> Fetch:
    etag, last_modified = (
        value if _HEADER_VALUE.fullmatch(value := capture.header(name).strip()) else None
        for name in ("etag", "last-modified")
    )
    return Fetch(
        capture.url,
        "page",
        capture.fetched_at,
        size=len(capture.body),
        etag=etag,
        last_modified=last_modified,
        text_hash=text_hash,
    )


def to_record(capture: Capture) -> bytes:
    """One gzip member, so that records can be joined into a file and read back singly."""
    kept = [(name, value) for name, value in capture.headers if name.lower() not in _NOT_STORED]
    head = [f"HTTP/1.1 {capture.status} {responses.get(capture.status, '')}"]
    head += [f"{name}: {value}" for name, value in kept]
    head += [f"Content-Length: {len(capture.body)}", "", ""]
    block = "\r\n".join(head).encode("latin-1", "replace") + capture.body
    digest = b32encode(sha1(capture.body).digest()).decode()
    identity = uuid.uuid5(uuid.NAMESPACE_URL, f"{capture.url} {capture.fetched_at} {digest}")
    envelope = (
        "WARC/1.1\r\n"
        "WARC-Type: response\r\n"
        f"WARC-Record-ID: <urn:uuid:{identity}>\r\n"
        f"WARC-Date: {datetime.fromtimestamp(capture.fetched_at, UTC):%Y-%m-%dT%H:%M:%SZ}\r\n"
        f"WARC-Target-URI: {capture.url}\r\n"
        f"WARC-Payload-Digest: sha1:{digest}\r\n"
        "Content-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return isal_zlib.compress(envelope.encode() + block + b"\r\n\r\n", level=1, wbits=_GZIP)


def from_record(record: bytes) -> Capture:
    """The inverse of `to_record`. Other programs' WARC files go through `read_archive`."""
    envelope, head, body = isal_zlib.decompress(record, wbits=_GZIP).split(b"\r\n\r\n", 2)
    fields = dict(line.split(": ", 1) for line in envelope.decode().split("\r\n")[1:])
    status_line, *lines = head.decode("latin-1").split("\r\n")
    headers = tuple((name, value) for name, _, value in (line.partition(": ") for line in lines))
    fetched_at = datetime.fromisoformat(fields["WARC-Date"]).timestamp()
    status = int(status_line.split(" ")[1])
    return Capture(fields["WARC-Target-URI"], status, headers, body[:-4], fetched_at)


def split_records(segment: bytes) -> Iterator[tuple[str | None, bytes]]:
    """Each record of one of our files, with its URL. A blank one has none."""
    start = end = 0
    while start < len(segment):
        unpacker, head = isal_zlib.decompressobj(wbits=_GZIP), b""
        while not unpacker.eof and (piece := segment[end : end + _PIECE]):
            head = (head + unpacker.decompress(piece))[:_PIECE]
            end += len(piece) - len(unpacker.unused_data)
        url = re.search(rb"\nWARC-Target-URI: ([^\r]+)", head.partition(b"\r\n\r\n")[0])
        yield (url[1].decode() if url else None), segment[start:end]
        start = end


def blank_record(length: int) -> bytes:
    """A valid, empty record, padded to the length by a comment in its gzip header."""
    envelope = (
        f"WARC/1.1\r\nWARC-Type: metadata\r\nWARC-Record-ID: <urn:uuid:{uuid.uuid4()}>\r\n"
        "WARC-Date: 1970-01-01T00:00:00Z\r\nContent-Length: 0\r\n\r\n\r\n\r\n"
    )
    member = isal_zlib.compress(envelope.encode(), wbits=_GZIP)
    comment = b" " * (length - len(member) - 1) + b"\0"
    return member[:3] + b"\x10" + member[4:10] + comment + member[10:]
