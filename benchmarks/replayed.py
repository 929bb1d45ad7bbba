"""A corpus served on loopback by the replay tool, and measured runs of commands."""

import csv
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


def tool(corpora, name):
    return [sys.executable, corpora.parent / "tools" / name]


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
def replaying(corpus, *flags):
    with scratch() as folder:
        command = [*tool(corpus.parent, "replay.py"), corpus, folder, "--seconds", 7200, *flags]
        with subprocess.Popen(list(map(str, command))) as server:
            try:
                wait_until((folder / "seeds.txt").exists, "the replay server", 300)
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
    with psutil.Popen(list(map(str, command)), **pipes) as process:
        threading.Thread(target=watch_memory, args=(process,), daemon=True).start()
        output, messages = process.communicate()
    wall, after = time.perf_counter() - began, getrusage(RUSAGE_CHILDREN)
    ended.set()
    assert process.returncode == 0, messages
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(wall, cpu, peak / 2**20, output)


def totals(folder):
    with Collection(folder) as collection:
        return collection.status()["totals"]
