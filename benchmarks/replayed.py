"""A corpus served on loopback by replay.py, and measured runs of commands."""

import csv
import ctypes
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import psutil

from homepager import Collection
from tests.services import wait_until

HOMEPAGER = [sys.executable, "-P", "-m", "homepager"]
REPLAY = [sys.executable, "-P", Path(__file__).with_name("replay.py")]
STOCK_CRAWL = [sys.executable, "-P", Path(__file__).with_name("stock_crawl.py")]

_PR_SET_CHILD_SUBREAPER = 36

# Every site is on loopback, where no proxy could reach it.
os.environ["no_proxy"] = "*"
# Replayed pages name real CDNs. A benchmark that wants the browser asks for it.
os.environ |= {"HOMEPAGER_SEED_HOSTS_ONLY": "1", "HOMEPAGER_RENDER": "never"}


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="homepager-bench-") as folder:
        yield Path(folder)


@dataclass(frozen=True)
class Replay:
    folder: Path

    @property
    def seeds(self):
        return self.folder / "seeds.txt"

    def labels(self):
        with (self.folder / "labels.csv").open(newline="") as stream:
            return list(csv.DictReader(stream))

    def requests(self):
        """(time, status, URL) of each request so far, but for robots.txt and sitemaps."""
        lines = (
            line.split(" ", 2) for line in (self.folder / "access.log").read_text().splitlines()
        )
        plumbing = ("/robots.txt", "/sitemap.xml")
        return [(float(at), int(n), url) for at, n, url in lines if not url.endswith(plumbing)]


@contextmanager
def replaying(pages, *flags):
    with scratch() as folder:
        command = [*REPLAY, pages, folder, "--seconds", 7200, *flags]
        with subprocess.Popen(list(map(str, command))) as server:
            try:
                is_up = (folder / "seeds.txt").exists
                wait_until(lambda: is_up() or server.poll() is not None, "the replay server", 300)
                if not is_up():
                    sys.exit("The replay server did not start.")
                yield Replay(folder)
            finally:
                server.kill()


@dataclass(frozen=True)
class Cost:
    wall: float
    # These two count all of the command's processes.
    cpu: float
    megabytes: float
    output: str


@contextmanager
def _adopting_orphans():
    """A process's CPU time reaches us only if its parent waits for it, or else we do."""
    prctl, earlier = ctypes.CDLL(None).prctl, set(psutil.Process().children())
    prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    try:
        yield
        while orphans := set(psutil.Process().children()) - earlier:
            psutil.wait_procs(orphans)
    finally:
        prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(0))


def measure(*command):
    peak, ended, before = 0, threading.Event(), getrusage(RUSAGE_CHILDREN)

    def watch_memory(root):
        nonlocal peak
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))

    began = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with _adopting_orphans(), psutil.Popen(list(map(str, command)), **pipes) as process:
        threading.Thread(target=watch_memory, args=(process,), daemon=True).start()
        output, messages = process.communicate()
        wall = time.perf_counter() - began
    after = getrusage(RUSAGE_CHILDREN)
    ended.set()
    assert process.returncode == 0, messages
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(wall, cpu, peak / 2**20, output)


def totals(folder):
    with Collection(folder) as collection:
        return collection.status()["totals"]
