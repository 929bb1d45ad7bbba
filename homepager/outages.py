"""Waits out the outages of Redis, PostgreSQL and the page store."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from homepager.errors import OutageError

log = logging.getLogger(__name__)

T = TypeVar("T")

OUTAGE_SECONDS = 120
_RETRY_SECONDS = 0.5
# An attempt that lasted this long had got past the last outage.
_RECOVERED_SECONDS = 30


def through_outages(
    attempt: Callable[[], T], should_stop: Callable[[], bool] = bool, *, may_recover: bool
) -> T | None:
    """A server may come back soon. With no server, the fault is the disk's, and needs a person."""
    since = None
    while not should_stop():
        began = time.monotonic()
        try:
            return attempt()
        except OutageError as error:
            now = time.monotonic()
            if may_recover and (since is None or now - began > _RECOVERED_SECONDS):
                since = now
                log.warning(f"{error} Trying again for {OUTAGE_SECONDS} s.")
            if since is None or now - since > OUTAGE_SECONDS:
                raise OutageError(f"{error} Mend that, and the same command resumes.") from None
            time.sleep(_RETRY_SECONDS)
    return None
