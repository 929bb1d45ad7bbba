"""A site's way to the network: checked addresses, a polite pace, and a few tries."""

import asyncio
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from scrapy import Request

from homepager.crawler.archive.capture import Capture
from homepager.crawler.fetch.addresses import (
    PRIVATE_ADDRESS,
    CheckedAddresses,
    look_up,
    may_connect,
)
from homepager.crawler.fetch.handler import Answer, Download, NoAnswerError, open_session
from homepager.crawler.fetch.politeness import Pace, Traffic, retry_after
from homepager.crawler.plan import VisitPlan
from homepager.filtering.urls import host_of, origin_of
from homepager.settings import limits

_BUSY_STATUSES = (429, 503)
_FIRST_BACKOFF = 0.5
_FIRST_BUSY_BACKOFF = 2.0


@dataclass(frozen=True, slots=True)
class Reply:
    capture: Capture
    # Why the body was not read to its end, if so.
    cut_off: str


class HostClient:
    def __init__(
        self, plan: VisitPlan, download: Download, traffic: Traffic, check_claim: Callable[[], None]
    ) -> None:
        self._plan, self._download, self._traffic = plan, download, traffic
        self._check_claim = check_claim
        self._checked = CheckedAddresses()
        self._session = open_session(plan.options, self._checked)
        self._servers: dict[str, Pace] = {}
        self._failures_in_a_row = 0
        self._given_up = ""
        self.pace = Pace(plan.options.per_host, plan.options.delay)
        self.requests = self.in_flight = 0

    async def get(
        self,
        url: str,
        headers: Mapping[str, str] = {},
        most_bytes: int | None = None,
        attempts: int = limits.ATTEMPTS,
    ) -> Reply:
        """Follows no redirect. Raises NoAnswerError for server errors and for no answer."""
        for attempt in range(attempts):
            reply, backoff = None, _FIRST_BACKOFF * 2**attempt
            try:
                reply = await self._request(url, headers, most_bytes, attempt)
                status = reply.capture.status
                if status < 500 and status not in (408, *_BUSY_STATUSES):
                    self._failures_in_a_row = 0
                    return reply
                reason = f"HTTP {status}"
            except NoAnswerError as error:
                reason = str(error)
            if reason in (PRIVATE_ADDRESS, self._given_up):
                raise NoAnswerError(reason)
            if attempt + 1 < attempts:
                await asyncio.sleep(backoff)
        if reply is None or reply.capture.status in _BUSY_STATUSES:
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= limits.FAILURES_IN_A_ROW:
                self._given_up = "the site stopped answering"
        raise NoAnswerError(reason)

    async def close(self) -> None:
        await self._session.close()

    async def _request(
        self, url: str, headers: Mapping[str, str], most_bytes: int | None, attempt: int
    ) -> Reply:
        self._require_not_given_up()
        server = await self._server(origin_of(url))
        async with self._traffic.turn(self.pace, server):
            self._require_not_given_up()
            self._check_claim()
            meta = {"session": self._session, "most_bytes": most_bytes, "verbatim_url": True}
            self.in_flight += 1
            try:
                answer = await self._download(Request(url, headers=headers, meta=meta))
            finally:
                self.in_flight -= 1
                self.requests += 1
            assert isinstance(answer, Answer)
            capture = Capture(url, answer.status, answer.fields, answer.body, time.time())
            if capture.status in _BUSY_STATUSES:
                self._back_off(retry_after(capture.header("retry-after")), attempt)
        return Reply(capture, answer.cut_off)

    def _require_not_given_up(self) -> None:
        if self._given_up:
            raise NoAnswerError(self._given_up)

    def _back_off(self, asked: float | None, attempt: int) -> None:
        if asked is None:
            self.pace.pause(_FIRST_BUSY_BACKOFF * 2**attempt)
        elif asked > limits.RETRY_AFTER_SECONDS:
            self._given_up = "the site asked us to come back later"
        else:
            self.pace.pause(asked)

    async def _server(self, origin: str) -> Pace:
        if origin not in self._servers:
            host = host_of(origin)
            if host not in self._checked.addresses:
                self._checked.addresses[host] = await self._allowed_addresses(host)
            # The two default ports are one server.
            port = re.sub(r".*?(:\d+)?$", r"\1", origin, count=1)
            address = min(self._checked.addresses[host])
            self._servers[origin] = self._traffic.server(address, port, self._plan.options)
        return self._servers[origin]

    async def _allowed_addresses(self, host: str) -> list[str]:
        addresses = await look_up(host)
        if not addresses:
            raise NoAnswerError("no such host")
        seeds = self._plan.seeds
        typed = any(
            not seed.via and (host == seed.host or (seed.bare and host == f"www.{seed.host}"))
            for seed in seeds
        )
        allowed = [a for a in addresses if may_connect(a, typed=typed, seed_addresses=())]
        if not allowed and seeds:
            of_seed = await look_up(seeds[0].via or seeds[0].host)
            allowed = [a for a in addresses if may_connect(a, typed=False, seed_addresses=of_seed)]
        if not allowed:
            raise NoAnswerError(PRIVATE_ADDRESS)
        return allowed
