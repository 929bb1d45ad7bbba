"""Parses the crawler's pages. In a busy crawl, a second process takes as many as it can.

That process holds no state: if it dies, its pages are parsed here.
"""

import asyncio
import sys
from collections import deque
from contextlib import suppress
from typing import BinaryIO

import msgspec

from homepager.crawler.archive.capture import Capture
from homepager.errors import PageLimitError
from homepager.filtering.matcher import matcher_for
from homepager.filtering.page import Page
from homepager.settings.memory import collect_garbage_seldom
from homepager.settings.profile import Profile

# A small crawl is over before a second process could repay its start.
PAGES_BEFORE_HELP = 500
_MOST_WAITING = 64
_LENGTH_BYTES = 4

_decode_answer = msgspec.msgpack.Decoder(Page | None).decode


class Parser:
    def __init__(self, profile: Profile) -> None:
        self._matcher = matcher_for(profile)
        self._pages = 0
        self._helping: asyncio.Task[None] | None = None
        self._to_helper: asyncio.StreamWriter | None = None
        self._owed: deque[asyncio.Future[bytes]] = deque()
        self._overflow = asyncio.Lock()

    async def parse(self, capture: Capture) -> Page:
        """Raises PageLimitError for a page past a limit."""
        self._pages += 1
        if self._pages == PAGES_BEFORE_HELP:
            self._helping = asyncio.create_task(self._keep_helper())
        if len(self._owed) >= _MOST_WAITING:
            # Hundreds of pages can come in one turn of the loop, and the pipe moves between turns.
            async with self._overflow:
                await asyncio.sleep(0)
        pipe = self._to_helper
        if pipe and not pipe.is_closing() and len(self._owed) < _MOST_WAITING:
            pipe.write(_framed(capture))
            self._owed.append(answer := asyncio.get_running_loop().create_future())
            if (packed := await answer) and (page := _decode_answer(packed)):
                return page
        return capture.parse(self._matcher)

    async def close(self) -> None:
        if self._helping:
            self._helping.cancel()
            await asyncio.wait([self._helping])

    async def _keep_helper(self) -> None:
        # -P keeps the user's folder off the import path. A session of its own keeps Ctrl-C away.
        command, pipe = (sys.executable, "-P", "-m", __name__), asyncio.subprocess.PIPE
        with suppress(OSError, asyncio.IncompleteReadError):
            helper = await asyncio.create_subprocess_exec(
                *command, stdin=pipe, stdout=pipe, start_new_session=True
            )
            try:
                await self._take_answers(helper)
            finally:
                self._to_helper = None
                while self._owed:
                    self._pay(b"")
                helper.kill()
                await helper.wait()

    async def _take_answers(self, helper: asyncio.subprocess.Process) -> None:
        assert helper.stdin
        assert helper.stdout
        helper.stdin.write(_framed(self._matcher.profile))
        await helper.stdout.readexactly(1)
        self._to_helper = helper.stdin
        while True:
            length = int.from_bytes(await helper.stdout.readexactly(_LENGTH_BYTES))
            self._pay(await helper.stdout.readexactly(length))

    def _pay(self, packed: bytes) -> None:
        if not (answer := self._owed.popleft()).cancelled():
            answer.set_result(packed)


def _framed(value: object) -> bytes:
    packed = msgspec.msgpack.encode(value)
    return len(packed).to_bytes(_LENGTH_BYTES) + packed


def _read_frame(stream: BinaryIO) -> bytes:
    return stream.read(int.from_bytes(stream.read(_LENGTH_BYTES)))


def _help(requests: BinaryIO, answers: BinaryIO) -> None:
    """Says with one byte that it is ready, and ends when its input does."""
    matcher = matcher_for(msgspec.msgpack.decode(_read_frame(requests), type=Profile))
    answer = b"\n"
    while True:
        answers.write(answer)
        answers.flush()
        capture = msgspec.msgpack.decode(_read_frame(requests), type=Capture)
        try:
            answer = _framed(capture.parse(matcher))
        except PageLimitError:
            answer = _framed(None)


if __name__ == "__main__":
    collect_garbage_seldom()
    with suppress(msgspec.DecodeError, BrokenPipeError), open(1, "wb") as output:
        _help(sys.stdin.buffer, output)
