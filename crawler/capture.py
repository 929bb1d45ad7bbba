"""One HTTP response, and its form as a WARC record."""

import uuid
from base64 import b32encode
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha1
from http.client import responses

from isal import isal_zlib

from homepager.filtering.matcher import Matcher
from homepager.filtering.page import Page
from homepager.filtering.parsing import parse_page

_GZIP = 31
HTML_TYPES = ("text/html", "application/xhtml+xml")
REDIRECT_STATUSES = (301, 302, 303, 307, 308)
# The body is stored decoded, and a server's cookies are no part of the page.
_NOT_STORED = frozenset({"content-encoding", "content-length", "set-cookie", "transfer-encoding"})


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

    def parse(self, matcher: Matcher) -> Page:
        return parse_page(self.url, self.body, matcher, self.header("x-robots-tag"))


def to_record(capture: Capture) -> bytes:
    """One gzip member, so that records can be joined into a file and read back singly."""
    kept = [(name, value) for name, value in capture.headers if name.lower() not in _NOT_STORED]
    head = [f"HTTP/1.1 {capture.status} {responses.get(capture.status, '')}"]
    head += [f"{name}: {value}" for name, value in kept]
    head += [f"Content-Length: {len(capture.body)}", "", ""]
    block = "\r\n".join(head).encode("latin-1", "replace") + capture.body
    envelope = (
        "WARC/1.1\r\n"
        "WARC-Type: response\r\n"
        f"WARC-Record-ID: <urn:uuid:{uuid.uuid4()}>\r\n"
        f"WARC-Date: {datetime.fromtimestamp(capture.fetched_at, UTC):%Y-%m-%dT%H:%M:%SZ}\r\n"
        f"WARC-Target-URI: {capture.url}\r\n"
        f"WARC-Payload-Digest: sha1:{b32encode(sha1(capture.body).digest()).decode()}\r\n"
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
