"""Records what a release stores and prints, from invented pages, for the tests beside this.

python -m tests.release.record PYTHON FOLDER

PYTHON is the interpreter of an environment that has the release installed. FOLDER is named for
its commit. Linux only.
"""

import json
import re
import shutil
import signal
import subprocess
import sys
import tarfile
import time
from functools import partial
from pathlib import Path

import psutil
import redis as redis_client

from homepager.demo import english, japanese
from tests import cli
from tests.classify.invented import write_corpus
from tests.release.interface import output_facts
from tests.services import Postgres, Redis, wait_until
from tests.web import Reply, Web, department, redirect

# Stored URLs name these, so a test serves the sites there again.
PORT = 28641
ADDRESSES = {"sqlite": ("127.90.1.1", "127.90.1.2"), "servers": ("127.90.2.1", "127.90.2.2")}
# The collection remembers where its pages are.
WORK = Path("/tmp/homepager-release")
TARGET = ("--precision", 0.9, "--recall", 0.9)


def printed(*place):
    def lines(*flags):
        return cli.exported(*flags, "--verdict", "all", *place)

    return {
        "rows": lines(),
        "feed": lines("--cursor", 0),
        "status": json.loads(cli.succeed("status", "--json", *place).stdout),
        "csv": cli.succeed("export", "--format", "csv", *place).stdout,
    }


def judged_collection(web, folder, *shared):
    """Crawled, recrawled after changes, judged, rid of one person, and audited."""
    place, campus = ["-d", folder, *shared], english.pages() | english.doubtful_pages()
    site, other = web.serve(campus), web.serve(japanese.pages())
    cli.succeed("crawl", site.url, other.url, "--delay", 0, "--model", WORK / "a.model", *place)
    site.routes |= {
        "/people/thornquist.html": redirect("/people/thornquist-2.html"),
        "/people/thornquist-2.html": campus["/people/thornquist.html"],
        "/people/vellancourt.html": Reply(status=404),
    }
    cli.succeed("recrawl", "--all", *place)
    labels = folder / "labels.csv"
    labels.write_text(f"{site.url}people/oakhollow.html,yes\n{site.url}people/brackenridge.html,no")
    cli.succeed("label", labels, "--who", "a test", *place)
    cli.succeed("forget", f"{site.url}~ashgrove/", *place)
    homepage = re.compile(r"/(people|staff)/(?!brackenridge)\w|/~\w+/$")
    urls = (row["url"] for row in cli.exported("--verdict", "all", *place))
    labels.write_text("".join(f"{url},{bool(homepage.search(url))}\n" for url in urls))
    audit = cli.succeed("audit", "--answers", labels, "--who", "a test", "--json", *place)
    return printed(*place) | {"certificate": json.loads(audit.stdout)}


def stopped_crawl(web, folder, addresses, routes, *shared):
    """One site waits for the classifier, and the other is half fetched."""
    small, large = (
        web.serve(pages, address=(address, PORT), latency=0.05)
        for address, pages in zip(addresses, routes, strict=True)
    )
    crawl = ["crawl", small.url, large.url, "--delay", 0, "--per-host", 1]
    crawl += ["--model", WORK / "a.model"]
    with cli.started(*crawl, "-d", folder, *shared, log=WORK / "log") as process:
        children = wait_until(psutil.Process(process.pid).children)
        for child in children:
            child.suspend()
        wait_until(lambda: len(large.paths) > 20)
        process.send_signal(signal.SIGINT)
        wait_until(lambda: time.monotonic() - large.hits[-1].at > 1)
        for each in (process, *children):
            each.kill()
    fetched = small.paths + large.paths[:-1]
    cli.succeed(*crawl, "-d", WORK / "undisturbed")
    rows = cli.exported("--verdict", "all", "-d", WORK / "undisturbed")
    shutil.rmtree(WORK / "undisturbed")
    return {"fetched": fetched, "rows": rows}


def dump(url, path):
    options = ["--inserts", "--no-owner", "--no-privileges"]
    text = subprocess.check_output(["pg_dump", *options, url], text=True)
    path.write_text(re.sub(r"(?m)^\\(un)?restrict .*", "", text))


def record(python, out):
    cli.COMMAND[0] = python
    cli.run = partial(cli.run, own_process=True)
    WORK.mkdir()
    corpus = write_corpus(WORK / "corpus")
    cli.succeed("train", corpus, *TARGET, "--out", WORK / "a.model", cwd=WORK)
    cli.succeed("ingest", corpus, "--model", WORK / "a.model", "-d", WORK / "ingested")
    expected = {"ingested": printed("-d", WORK / "ingested")}
    expected["sites"] = routes = [department(3), department(40, 10)]
    with Web() as web, Postgres() as postgres, Redis(persistent=False) as redis:
        expected["judged-sqlite"] = judged_collection(web, WORK / "judged-sqlite")
        store = postgres.new_database()
        expected["judged-servers"] = judged_collection(
            web, WORK / "judged-servers", "--store", store
        )
        dump(store, WORK / "judged-servers/store.sql")
        store = postgres.new_database()
        for kind, shared in (("sqlite", []), ("servers", ["--store", store, "--redis", redis.url])):
            folder = WORK / f"stopped-{kind}"
            expected[folder.name] = stopped_crawl(web, folder, ADDRESSES[kind], routes, *shared)
        dump(store, folder / "store.sql")
        redis_client.from_url(redis.url).save()
        shutil.copy(redis.folder / "dump.rdb", folder)
    (WORK / "known.txt").write_text("http://a.test/")
    copy = shutil.copytree(WORK / "judged-sqlite", WORK / "copy")
    facts = set(output_facts(cli.succeed, copy, corpus, WORK / "known.txt"))
    script = Path(__file__).with_name("interface.py")
    facts.update(subprocess.check_output([python, "-P", script], text=True).splitlines())
    (WORK / "expected.json").write_text(json.dumps(expected))
    out.mkdir(exist_ok=True)
    (out / "interface.txt").write_text("".join(f"{fact}\n" for fact in sorted(facts)))
    with tarfile.open(out / "stored.tar.xz", "w:xz") as archive:
        for path in sorted(WORK.iterdir()):
            if path.name not in ("copy", "ingested", "log"):
                archive.add(path, path.name)
    shutil.rmtree(WORK)


if __name__ == "__main__":
    record(sys.argv[1], Path(sys.argv[2]))
