"""Kills a crawl at random moments until it ends. Tests and benchmarks share this."""

import os
import signal
from collections import Counter
from contextlib import suppress
from subprocess import TimeoutExpired

from warcio.archiveiterator import ArchiveIterator

from tests.cli import children_of, started, succeed
from tests.services import wait_until


def crawl_with_kills(arguments, log, requests_so_far, moments, random):
    """Each moment is a number of requests. Returns how many kills met a running process."""
    kills, moments = 0, sorted(moments)
    while moments:
        with started("crawl", *arguments, log=log) as process:
            victims = "classifier"
            while moments and victims == "classifier":
                moment = moments.pop(0)
                wait_until(lambda: requests_so_far() >= moment or process.poll() is not None)  # noqa: B023
                with suppress(TimeoutExpired):
                    assert process.wait(random.uniform(0, 0.2)) == 0, log.read_text()
                    return kills
                victims = random.choice(["crawler", "classifier", "both"])
                for child in children_of(process) if victims != "crawler" else ():
                    with suppress(ProcessLookupError):
                        os.kill(child, signal.SIGKILL)
                kills += 1
            if victims == "classifier":
                assert process.wait(240) == 0, log.read_text()
                return kills
    succeed("crawl", *arguments)
    return kills


def archived_urls(folder):
    """How often each URL is in the WARC files, which another library must find sound."""
    urls = Counter()
    for path in (folder / "warc").glob("*.warc.gz"):
        with path.open("rb") as stream:
            for record in ArchiveIterator(stream, check_digests="raise"):
                record.content_stream().read()
                if record.rec_type == "response":
                    urls[record.rec_headers["WARC-Target-URI"]] += 1
    return urls
