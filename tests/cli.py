"""Runs `homepager` as a user does."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psutil

from homepager import Collection

COMMAND = [sys.executable, "-P", "-m", "homepager"]


def environment(**variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("HOMEPAGER_")}
    # No test needs the public certificates, which each crawl would load twice.
    own = {"PYTHONPATH": str(Path(__file__).parent / "guard"), "SSL_CERT_FILE": os.devnull}
    return inherited | own | variables


def run(*arguments, env=None, **options):
    options = {"text": True, "timeout": 240} | options
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=environment(**env or {}), **options)


def succeed(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result


def refuse(*arguments, **options):
    """Returns the one sentence of a refusal."""
    result = run(*arguments, **options)
    assert result.returncode == 2, result.stderr
    assert "Traceback" not in result.stderr
    return result.stderr.splitlines()[-1]


def exported(*arguments):
    return [json.loads(line) for line in succeed("export", *arguments).stdout.splitlines()]


@contextmanager
def started(*arguments, log, env=None, **options):
    """The process's messages go to the file `log`."""
    with log.open("a") as stream:
        command = [*COMMAND, *map(str, arguments)]
        process = subprocess.Popen(command, stderr=stream, env=environment(**env or {}), **options)
    with process:
        try:
            yield process
        finally:
            process.kill()


def children_of(process):
    return [child.pid for child in psutil.Process(process.pid).children()]


class Crawl:
    """A finished crawl of loopback sites, with what it collected."""

    def __init__(self, folder, *arguments):
        self.folder = folder
        self.log = succeed("crawl", "-d", folder, *arguments).stderr
        with Collection(folder) as collection:
            self.rows = {row.url: row for row in collection.rows("all")}
            self.status = collection.status()
        self.sites = {site["site"]: site for site in self.status["sites"]}

    def paths(self, site):
        """Those of the site's pages in the collection."""
        return {url.removeprefix(site.origin) for url in self.rows if url.startswith(site.url)}

    def reasons(self, site):
        name = getattr(site, "name", site)
        return {problem["reason"] for problem in self.sites[name]["problems"]}


def contents(folder=".", store=None):
    """What two runs over the same sites must agree on."""
    with Collection(folder, store=store) as collection:
        return [replace(row, fetched_at="") for row in collection.rows("all")]
