"""Workers on Redis and PostgreSQL, and ingest on Dask, with a replayed corpus.

python -m benchmarks.fleet NAME... [--corpora DIR] [--corpus NAME]
"""

import signal
import time
from contextlib import ExitStack, contextmanager

import psycopg

from benchmarks.labelled import parser_for
from benchmarks.replayed import HOMEPAGER, measure, replaying, scratch, totals
from homepager.crawler.state.redis import connect
from tests.cli import contents, started, succeed
from tests.fleet.test_cluster import dask
from tests.fleet.test_workers import signal_worker
from tests.services import Postgres, Redis, free_port, is_listening, wait_until


@contextmanager
def fleet(replay, count, *flags):
    with Redis() as redis, Postgres() as postgres, scratch() as folder, ExitStack() as stack:
        store = postgres.new_database()
        shared = ["--redis", redis.url, "--store", store, "-d", folder]
        succeed("crawl", "--seeds", replay.seeds, "--delay", 0, *shared, "--submit-only")
        command, log = ["worker", *shared, "--until-done", *flags], folder / "log"
        workers = [stack.enter_context(started(*command, log=log)) for _ in range(count)]
        yield workers, redis, postgres, store, folder


def faults(corpus):
    with replaying(corpus, "--latency", 20) as replay, scratch() as embedded:
        succeed("crawl", "--seeds", replay.seeds, "--delay", 0, "-d", embedded)
        print(f"embedded: {len(replay.requests()):,} requests")
        for is_rough in (False, True):
            before = len(replay.requests())
            with fleet(replay, 3, "--lease", 5, "--concurrency", 8) as running:
                workers, redis, postgres, store, _ = running
                if is_rough:
                    _upset(workers, redis, postgres, replay, before)
                codes = [worker.wait(900) for worker in workers]
                same = contents(store=store) == contents(embedded)
            requests = len(replay.requests()) - before
            print(f"faults: {is_rough}, equal: {same}, exits {codes}, {requests:,} requests")


def _upset(workers, redis, postgres, replay, before):
    def after(requests):
        while len(replay.requests()) < before + requests:
            time.sleep(0.25)

    after(800)
    signal_worker(workers[0], signal.SIGKILL)
    after(1400)
    signal_worker(workers[1], signal.SIGSTOP)
    time.sleep(8)
    signal_worker(workers[1], signal.SIGCONT)
    after(3000)
    redis.restart()
    after(4000)
    postgres.restart()


def scaling(corpus):
    seconds = {}
    with replaying(corpus, "--latency", 200) as replay:
        for count in (1, 4):
            with fleet(replay, count, "--concurrency", 4, "--per-host", 4) as (workers, *_):
                began = time.perf_counter()
                assert not any(worker.wait() for worker in workers)
                seconds[count] = time.perf_counter() - began
            print(f"{count} workers: {seconds[count]:.1f} s", flush=True)
    print(f"{seconds[1] / seconds[4]:.2f} times as fast")


def cluster(corpus):
    with scratch() as folder, ExitStack() as stack:
        succeed("ingest", corpus, "-d", folder / "plain")
        port, log = free_port(), folder / "log"
        address = f"tcp://127.0.0.1:{port}"
        stack.enter_context(dask(folder, "scheduler", "--port", port))
        worker = ["worker", address, "--nthreads", 1, "--no-nanny"]
        doomed, _ = (stack.enter_context(dask(folder, *worker)) for _ in range(2))
        wait_until(lambda: is_listening(port))
        with started("ingest", corpus, "-d", folder, "--cluster", address, log=log) as process:
            wait_until(lambda: log.read_text().count("homepages") > 5)
            doomed.kill()
            assert process.wait() == 0
        print(f"equal with a worker killed: {contents(folder) == contents(folder / 'plain')}")


def sizing(corpus):
    with replaying(corpus) as replay, scratch() as embedded:
        cost = measure(*HOMEPAGER, "crawl", "--seeds", replay.seeds, "--delay", 0, "-d", embedded)
        pages = totals(embedded)["pages"]
        sizes = {
            "WARC": sum(file.stat().st_size for file in (embedded / "warc").iterdir()),
            "SQLite": (embedded / "collection.sqlite").stat().st_size,
        }
        # With no classifier, every site stays in the crawl state until crawlers hold back.
        with (
            fleet(replay, 1, "--role", "crawler") as (_, redis, _, store, folder),
            connect(redis.url) as client,
            psycopg.connect(store, autocommit=True) as database,
        ):
            size = "SELECT pg_database_size(current_database())"
            (empty,), idle = database.execute(size).fetchone(), client.info()["used_memory"]
            count = None
            while count != (count := len(replay.requests())):
                time.sleep(10)
            sizes["Redis, until classified"] = client.info()["used_memory"] - idle
            shared = ["--redis", redis.url, "--store", store, "-d", folder]
            succeed("worker", *shared, "--role", "classifier", "--until-done")
            sizes["PostgreSQL"] = database.execute(size).fetchone()[0] - empty
    print(f"{pages:,} pages, {1000 * cost.cpu / pages:.1f} ms of CPU a page")
    for name, size in sizes.items():
        print(f"{name}: {size / pages:,.0f} bytes a page")


def main():
    benchmarks = {f.__name__: f for f in (faults, scaling, cluster, sizing)}
    parser = parser_for(__doc__)
    parser.add_argument("names", nargs="+", choices=benchmarks)
    parser.add_argument("--corpus", default="modern-en", metavar="NAME")
    arguments = parser.parse_args()
    for name in arguments.names:
        benchmarks[name](arguments.corpora.resolve() / arguments.corpus)


if __name__ == "__main__":
    main()
