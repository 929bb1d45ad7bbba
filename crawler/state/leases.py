"""Keeps a worker's claims alive, from a thread, however long its work on a site takes."""

import threading
import time
from contextlib import suppress

from homepager.crawler.state.contract import Claim, CrawlState, LostClaimError, Stage
from homepager.errors import HomepagerError


class Leases:
    def __init__(self, state: CrawlState) -> None:
        self._state = state
        self._safe_until: dict[Claim, float] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_renewing, daemon=True)
        self._thread.start()

    def claim(self, stage: Stage, count: int) -> list[Claim]:
        until = self._next_deadline()
        claims = self._state.claim(stage, count)
        with self._lock:
            self._safe_until |= dict.fromkeys(claims, until)
        return claims

    def check(self, claim: Claim) -> None:
        """A worker that was paused past its lease learns here whether it may go on."""
        if time.monotonic() > self._safe_until.get(claim, 0):
            self._renew()
        if claim not in self._safe_until:
            raise LostClaimError

    def drop(self, claim: Claim) -> None:
        with self._lock:
            self._safe_until.pop(claim, None)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _next_deadline(self) -> float:
        return time.monotonic() + 0.75 * self._state.lease

    def _renew(self) -> None:
        with self._lock:
            if claims := list(self._safe_until):
                until = self._next_deadline()
                lost = self._state.renew(claims)
                self._safe_until = {claim: until for claim in claims if claim.site not in lost}

    def _keep_renewing(self) -> None:
        while not self._closed.wait(self._state.lease / 4):
            # The worker meets the same outage at its next step, and reports it.
            with suppress(HomepagerError):
                self._renew()
