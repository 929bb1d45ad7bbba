"""Rendered pages a second beside stock scrapy-playwright, and memory over a long crawl.

python -m benchmarks.rendering speed|memory... [--people N] [--per-host N] [--rounds N]

The site is the tests' React directory, which `make apps` builds. Times include starting up.
"""

import argparse
import json
import os
import shutil
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from benchmarks.replayed import HOMEPAGER, measure, scratch
from homepager import Collection
from tests.browser.directories import BUILT, directory, names
from tests.web import Web

CHROMIUM = shutil.which("chromium")
STOCK_RENDERING = [sys.executable, "-P", Path(__file__).with_name("stock_rendering.py")]
# The front page and the list.
OTHER_PAGES = 2
PARTS = 10


def crawl_command(site, folder, per_host):
    rendering = ["--render", "always", "--seed-hosts-only"]
    pace = ["--delay", 0, "--per-host", per_host]
    return [*HOMEPAGER, "crawl", site.url, "-d", folder, *rendering, *pace]


def collected_names(folder):
    with Collection(folder) as collection:
        return [row.name for row in collection.rows("positive")]


def require_everyone(crawler, found, people):
    if missing := set(names(people)) - set(found):
        sys.exit(f"{crawler} missed {len(missing):,} of {people:,} people, such as {min(missing)}.")


def run_ours(site, per_host):
    with scratch() as folder:
        return measure(*crawl_command(site, folder, per_host)), collected_names(folder)


def run_stock(site, per_host):
    cost = measure(*STOCK_RENDERING, site.url, CHROMIUM, per_host)
    return cost, json.loads(cost.output)


def speed(arguments):
    """The two take turns, so that a change in the machine's load meets both."""
    people, rates = arguments.people or 300, defaultdict(list)
    pages, routes = people + OTHER_PAGES, directory("react", people)
    for _ in range(arguments.rounds):
        for crawler, run in {"homepager": run_ours, "scrapy-playwright": run_stock}.items():
            with Web() as web:
                site = web.serve(routes)
                cost, found = run(site, arguments.per_host)
            require_everyone(crawler, found, people)
            rates[crawler].append(rate := pages / cost.wall)
            print(
                f"{crawler}: {pages:,} pages in {cost.wall:.1f} s, {rate:.1f} a second,"
                f" {cost.cpu:.1f} s of CPU, {len(site.hits):,} requests",
                flush=True,
            )
    ours, stock = map(median, rates.values())
    print(f"Medians: {ours:.1f} and {stock:.1f} pages a second, {ours / stock:.2f} times as fast")


def megabytes_of(root):
    """By PSS, since RSS would count what Chromium's processes share once for each."""
    total = 0
    with suppress(psutil.Error):
        for member in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += member.memory_full_info().pss
    return total / 2**20


def memory(arguments):
    """A profile counts as rendered when its script has asked for its data."""
    people, samples = arguments.people or 2_000, defaultdict(list)
    with Web() as web, scratch() as folder:
        site = web.serve(directory("react", people))
        command = crawl_command(site, folder, arguments.per_host)
        with psutil.Popen(list(map(str, command))) as process:
            while process.poll() is None:
                rendered = len({path for path in site.paths if path.startswith("/api/people/")})
                if 0 < rendered < people:
                    samples[rendered * PARTS // people].append(megabytes_of(process))
                time.sleep(0.5)
        require_everyone("homepager", collected_names(folder), people)
    for part, sizes in samples.items():
        last = (part + 1) * people // PARTS
        print(f"Up to page {last:,}: median {median(sizes):.0f} MB, peak {max(sizes):.0f} MB")


def main():
    benchmarks = {f.__name__: f for f in (speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=benchmarks)
    parser.add_argument("--people", type=int, help="300 for speed and 2,000 for memory")
    parser.add_argument("--per-host", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if not (CHROMIUM and BUILT.exists()):
        sys.exit("This needs `apt-get install chromium` and `make apps`.")
    os.environ["HOMEPAGER_BROWSER"] = CHROMIUM
    for name in arguments.names:
        benchmarks[name](arguments)


if __name__ == "__main__":
    main()
