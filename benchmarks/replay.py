"""Makes stored pages crawlable again, with each host on a loopback address of its own. Linux only.

python -m benchmarks.replay PAGES FOLDER [--copies N] [--latency MS] [--seconds S]

PAGES is a WARC file, or a folder of them. Once FOLDER/seeds.txt exists, the sites are up.
FOLDER/access.log gets the time, status and URL of every request. A corpus's labels.csv is copied
to FOLDER with the URLs of the first copy.
"""

import argparse
import asyncio
import csv
import html
import re
import resource
import socket
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import responses
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

from fastwarc.warc import ArchiveIterator, WarcRecordType

# No site is given this address, and its port is kept closed.
_DEAD_END = "127.255.255.254"
_SITEMAP_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
_ABSOLUTE = re.compile(rb"""(?:https?:|(?<=['"]))//(?P<host>[a-z\d][a-z\d.-]*)(?::\d+)?""", re.I)
_ANCHOR = re.compile(rb"""(?P<tag><a\s[^>]*?href\s*=\s*['"]?)(?P<url>[^\s'">]+)""", re.I)
_IF_NONE_MATCH = re.compile(r"^if-none-match: *(\S+)", re.I | re.M)


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes = b""


class StoredPage(NamedTuple):
    content_type: str
    body: bytes


@dataclass
class StoredHost:
    name: str
    # By path and query, with no percent-escapes.
    pages: dict[str, StoredPage] = field(default_factory=dict)
    # Each body cut at its absolute links, whose hosts are the odd pieces.
    pieces: dict[str, list[bytes]] = field(default_factory=dict)

    def find(self, path):
        """Where the page is stored. A folder and its index file stand for each other."""
        if path in self.pages:
            return path
        parent, _, last = path.rpartition("/")
        folder = parent if last in ("", "index.html", "index.htm") else path
        for ending in ("/", "/index.html", "/index.htm", ""):
            if folder + ending in self.pages:
                return folder + ending
        return None

    def divert_missing_links(self, dead_end):
        """A corpus is a sample of its sites. Unless diverted, most requests could end in 404."""

        def diverted(base, anchor):
            with suppress(ValueError):
                url = urljoin(base, html.unescape(anchor["url"].decode(errors="replace")))
                path = unquote(path_and_query(url))
                if urlsplit(url).hostname == self.name and self.find(path) is None:
                    return anchor["tag"] + (dead_end + quote(path)).encode()
            return anchor[0]

        for path, page in self.pages.items():
            body = _ANCHOR.sub(partial(diverted, f"http://{self.name}{path}"), page.body)
            self.pages[path] = page._replace(body=body)
            # Now, since the server shares the cores with the crawler that it measures.
            self.pieces[path] = _ABSOLUTE.split(body)


@dataclass(frozen=True)
class Site:
    host: StoredHost
    # For each stored host's name, its origin in this site's copy.
    origins: dict[str, str]
    dead_end: str

    @property
    def origin(self):
        return self.origins[self.host.name]

    def get(self, path, cached_etag):
        if path == "/robots.txt":
            lines = ["User-agent: *", "Disallow:", f"Sitemap: {self.origin}/sitemap.xml", ""]
            return Answer(200, {"Content-Type": "text/plain"}, "\n".join(lines).encode())
        if path == "/sitemap.xml":
            return Answer(200, {"Content-Type": "application/xml"}, self._sitemap())
        if (stored_at := self.host.find(path)) is None:
            return Answer(404, {"Content-Type": "text/plain"})
        if stored_at != path:
            return Answer(301, {"Location": self._url(stored_at)})
        page = self.host.pages[path]
        headers = {"Content-Type": page.content_type, "ETag": f'"{zlib.crc32(page.body):x}"'}
        if cached_etag == headers["ETag"]:
            return Answer(304, headers)
        pieces = self.host.pieces[path].copy()
        pieces[1::2] = map(self._on_loopback, pieces[1::2])
        return Answer(200, headers, b"".join(pieces))

    def _on_loopback(self, host):
        return self.origins.get(host.lower().decode(), self.dead_end).encode()

    def _url(self, path):
        return self.origin + quote(path, safe="/~:@+,;?&=")

    def _sitemap(self):
        listed = [f"<url><loc>{html.escape(self._url(p))}</loc></url>" for p in self.host.pages]
        return f'<urlset xmlns="{_SITEMAP_NAMESPACE}">{"".join(listed)}</urlset>'.encode()


class Connection(asyncio.Protocol):
    """Enough of HTTP/1.1 for a crawler: GET and HEAD, one after another."""

    def __init__(self, site, log, latency):
        self._site, self._log, self._latency = site, log, latency
        self._received = b""

    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        *requests, self._received = (self._received + data).split(b"\r\n\r\n")
        for request in requests:
            reply = self._reply(request.decode("latin-1"))
            if self._latency:
                asyncio.get_running_loop().call_later(self._latency, self._send, reply)
            else:
                self._send(reply)

    def _reply(self, request):
        method, target, _ = request.split(" ", 2)
        cached = _IF_NONE_MATCH.search(request)
        status, headers, body = self._site.get(unquote(target), cached and cached[1])
        print(f"{time.time():.3f} {status} {self._site.origin}{target}", file=self._log)
        fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        head = f"HTTP/1.1 {status} {responses[status]}\r\n{fields}Content-Length: {len(body)}"
        return f"{head}\r\n\r\n".encode() + (body if method != "HEAD" else b"")

    def _send(self, reply):
        if not self._transport.is_closing():
            self._transport.write(reply)


def path_and_query(url):
    _, _, path, query, _ = urlsplit(url)
    return f"{path or '/'}?{query}" if query else path or "/"


def loopback_address(number):
    rest, last = divmod(number, 250)
    second, third = divmod(rest, 250)
    return f"127.{second + 1}.{third}.{last + 1}"


def read_hosts(source):
    """The HTML pages, without errors and redirects, by host in the order of their names."""
    files = [source]
    if source.is_dir():
        files = sorted(f for f in source.rglob("*") if f.name.endswith((".warc", ".warc.gz")))
    hosts = {}
    for file in files:
        with file.open("rb") as stream:
            wanted = {"record_types": WarcRecordType.response, "auto_decode": "all"}
            for record in ArchiveIterator(stream, **wanted):
                url, head = record.headers["WARC-Target-URI"].strip("<>"), record.http_headers
                if head is not None and head.status_code != 200:
                    continue
                # A page that came by FTP has no HTTP head.
                kind = (record.headers if head is None else head).get("Content-Type") or "text/html"
                if (name := urlsplit(url).hostname) and "html" in kind.lower():
                    pages = hosts.setdefault(name, StoredHost(name)).pages
                    pages[unquote(path_and_query(url))] = StoredPage(kind, record.reader.read())
    return [hosts[name] for name in sorted(hosts)]


def lay_out(hosts, copies, port):
    """All sites, copy by copy. Links stay within a copy."""
    sites, dead_end = [], f"http://{_DEAD_END}:{port}"
    for host in hosts:
        host.divert_missing_links(dead_end)
    for _ in range(copies):
        numbered = enumerate(hosts, start=len(sites))
        origins = {host.name: f"http://{loopback_address(n)}:{port}" for n, host in numbered}
        sites += [Site(host, origins, dead_end) for host in hosts]
    return sites


def copy_labels(original, copy, origins):
    with original.open(newline="") as stream:
        headings, *rows = csv.reader(stream)
    for row in rows:
        for n, (heading, cell) in enumerate(zip(headings, row, strict=False)):
            if heading in ("url", "entry") and (origin := origins.get(urlsplit(cell).hostname)):
                row[n] = origin + path_and_query(cell)
    with copy.open("w", newline="") as stream:
        csv.writer(stream).writerows([headings, *rows])


async def run(sites, folder, latency, seconds):
    with (folder / "access.log").open("w", buffering=1) as log:
        for site in sites:
            place, connect = urlsplit(site.origin), partial(Connection, site, log, latency)
            await asyncio.get_running_loop().create_server(
                connect, place.hostname, place.port, backlog=512
            )
        draft = folder / "seeds.draft"
        draft.write_text("".join(f"{site.origin}/\n" for site in sites))
        draft.replace(folder / "seeds.txt")
        await asyncio.sleep(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, metavar="PAGES")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--copies", type=int, default=1, metavar="N", help="of every site")
    parser.add_argument("--latency", type=float, default=0, metavar="MS", help="of every answer")
    parser.add_argument("--seconds", type=float, default=1800, metavar="S", help="until it exits")
    arguments = parser.parse_args()
    source, folder = arguments.pages, arguments.folder
    if arguments.copies < 1:
        parser.error("--copies must be 1 or more")
    if folder.resolve() == source.resolve():
        parser.error("FOLDER must not be PAGES, whose labels.csv it would replace")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "seeds.txt").unlink(missing_ok=True)
    try:
        hosts = read_hosts(source)
    except (OSError, ValueError) as error:
        parser.error(f"cannot read {source}: {error}")
    if not hosts:
        parser.error(f"{source} holds no WARC record of an HTML page")
    # Each site has a listening socket.
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with socket.socket() as never_listening, suppress(KeyboardInterrupt):
        never_listening.bind((_DEAD_END, 0))
        sites = lay_out(hosts, arguments.copies, never_listening.getsockname()[1])
        if (source / "labels.csv").is_file():
            copy_labels(source / "labels.csv", folder / "labels.csv", sites[0].origins)
        asyncio.run(run(sites, folder, arguments.latency / 1000, arguments.seconds))


if __name__ == "__main__":
    main()
