"""Waits out the outages of a crawl's servers."""

import logging
import time
from collections.abc import Callable

from homepager.errors import OutageError
from homepager.settings.options import Options

log = logging.getLogger(__name__)

OUTAGE_SECONDS = 120
_RETRY_SECONDS = 0.5
# An attempt that lasted this long had got past the last outage.
_RECOVERED_SECONDS = 30


def check_redis(options: Options) -> None:
    """Before anything is created."""
    if options.redis:
        from homepager.crawler.state.redis import connect

        connect(options.redis).close()


def through_outages(
    options: Options, attempt: Callable[[], None], should_stop: Callable[[], bool]
) -> None:
    """A server may come back soon. With no server, the fault is the disk's, and needs a person."""
    has_server = options.redis or options.store or options.warc
    since = None
    while not should_stop():
        began = time.monotonic()
        try:
            attempt()
            return
        except OutageError as error:
            now = time.monotonic()
            if has_server and (since is None or now - began > _RECOVERED_SECONDS):
                since = now
                log.warning(f"{error} Trying again for {OUTAGE_SECONDS} s.")
            if since is None or now - since > OUTAGE_SECONDS:
                raise OutageError(f"{error} Mend that, and the same command resumes.") from None
            time.sleep(_RETRY_SECONDS)
