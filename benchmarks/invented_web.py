"""Invented sites of any size, served on every loopback address. Linux only."""

import asyncio
import multiprocessing
import re
import resource
import socket
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing.sharedctypes import SynchronizedArray
from random import Random

import uvloop

from benchmarks.replay import loopback_address
from tests.web import profile, word

_WORDS = [word(n) for n in range(5_000)] + ["the", "of", "and", "in", "to"] * 500


def page(number, size, menu, own_bytes=0):
    """One page in ten is a profile. Each links to three more, so a site can be crawled whole."""
    more = f"<ul>{links(3 * number + 1, min(3 * number + 4, size))}</ul>"
    more += f"<nav><ul>{links(0, min(menu, size))}</ul></nav>"
    if number % 10 == 9:
        return filled(profile(number), number, own_bytes) + more
    lines = (
        f"<p>The {word(31 * number + n)} seminar on {word(17 * number + n)} met in the main hall, "
        f"and students of {word(number + n)} showed their work to the faculty."
        for n in range(20)
    )
    news = f"<title>News of {word(number)}</title><h1>{word(number)}</h1>{''.join(lines)}"
    return filled(news, number, own_bytes) + more


def filled(html, number, own_bytes):
    """With lines that no other page has, and that pack no better than prose, up to that size."""
    if not own_bytes:
        return html
    random, size = Random(number), len(re.sub("<[^>]*>", "", html))
    while size < own_bytes:
        line = " ".join(random.choices(_WORDS, k=14))
        html, size = f"{html}<p>{line}.", size + len(line)
    return html


@lru_cache
def links(first, end):
    return "".join(f"<li><a href='{path(n)}'>{word(n).title()}</a>" for n in range(first, end))


def path(number):
    return f"/{word(number % 50)}/{number}.html" if number else "/"


@dataclass(frozen=True)
class InventedWeb:
    port: int
    counter: SynchronizedArray

    @property
    def pages_served(self):
        return self.counter[0]

    def write_seeds(self, file, count):
        addresses = map(loopback_address, range(count))
        file.write_text("".join(f"http://{address}:{self.port}/\n" for address in addresses))
        return file


@contextmanager
def invented_web(size, menu):
    with socket.socket() as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        listener.bind(("", 0))
        listener.listen(4096)
        counter = multiprocessing.RawArray("q", 1)
        server = multiprocessing.Process(target=_serve, args=(listener, counter, size, menu))
        server.start()
        try:
            yield InventedWeb(listener.getsockname()[1], counter)
        finally:
            server.kill()


def _serve(listener, counter, size, menu):
    class Answering(asyncio.Protocol):
        def connection_made(self, transport):
            self.transport = transport

        def data_received(self, request):
            status, body = "404 Not Found", b""
            if found := re.match(rb"GET /(?:\w+/(\d+)\.html)? ", request):
                status, body = "200 OK", page(int(found[1] or 0), size, menu).encode()
                counter[0] += 1
            head = f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\nContent-Length: {len(body)}"
            self.transport.write(f"{head}\r\n\r\n".encode() + body)

    async def serve():
        server = await asyncio.get_running_loop().create_server(Answering, sock=listener)
        await server.serve_forever()

    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    uvloop.run(serve())
