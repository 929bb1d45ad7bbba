"""Decides when a request may go: by its host's pace, its server's, and the worker's room."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from weakref import WeakValueDictionary

from homepager.settings import limits
from homepager.settings.options import SiteOptions


class Pace:
    """At most `lanes` requests at a time, and `delay` seconds between any two."""

    def __init__(self, lanes: int, delay: float) -> None:
        self.delay = delay
        self.lanes = asyncio.Semaphore(lanes)
        self.queue = asyncio.Lock()
        self._undone = asyncio.Event()
        self._last = self._paused_until = float("-inf")

    @property
    def wait(self) -> float:
        return max(self._last + self.delay, self._paused_until) - time.monotonic()

    def mark(self) -> Callable[[], object]:
        """Notes a request. Returns what takes that back, unless another has followed it."""
        before, self._last = self._last, (now := time.monotonic())

        def undo() -> None:
            if self._last == now:
                self._last = before
                self._undone.set()

        return undo

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    async def until_ready(self) -> None:
        while (wait := self.wait) > 0:
            self._undone.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait + 0.001):
                    await self._undone.wait()


class Traffic:
    """What all the sites of one worker share."""

    def __init__(self, concurrency: int) -> None:
        self._room = asyncio.Semaphore(concurrency)
        self._servers: WeakValueDictionary[tuple[str, str], Pace] = WeakValueDictionary()
        self._hosts: WeakValueDictionary[str, Pace] = WeakValueDictionary()

    def host(self, site: str, options: SiteOptions) -> Pace:
        """One for its own visit and for the scripts of other sites."""
        pace = self._hosts.setdefault(site, Pace(options.per_host, options.delay))
        pace.delay = max(pace.delay, options.delay)
        return pace

    def server(self, address: str, port: str, options: SiteOptions) -> Pace:
        """The pace that all hosts on one address and port share."""
        share = limits.HOSTS_PER_SERVER
        pace = Pace(options.per_host * share, options.delay / share)
        return self._servers.setdefault((address, port), pace)

    @asynccontextmanager
    async def turn(self, host: Pace, server: Pace) -> AsyncIterator[Callable[[], None]]:
        """Gives a function to call if the request never left, as when a cache answers it."""
        async with host.lanes:
            async with host.queue:
                undo = await self._enter(host, server)
            unsent: list[bool] = []
            try:
                yield lambda: unsent.append(True)
            finally:
                # A busy worker may send a request late, so the delay runs from the answer too.
                for step in undo if unsent else [host.mark]:
                    step()
                self._room.release()
                server.lanes.release()

    async def _enter(self, host: Pace, server: Pace) -> list[Callable[[], object]]:
        while True:
            await host.until_ready()
            await server.lanes.acquire()
            try:
                async with server.queue:
                    await server.until_ready()
                    await self._room.acquire()
            except asyncio.CancelledError:
                server.lanes.release()
                raise
            if host.wait <= 0:
                return [host.mark(), server.mark()]
            # The host asked for a pause while this request waited for room.
            self._room.release()
            server.lanes.release()


def retry_after(value: str) -> float | None:
    """The seconds that a Retry-After header asks for."""
    value = value.strip()
    if value.isascii() and value.isdigit():
        return float(value)
    try:
        when = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return max(when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time(), 0)
