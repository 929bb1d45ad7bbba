"""`ingest` on a real Dask cluster."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

from tests.archives import campus_pages, on_host, write_warc
from tests.cli import contents, environment, started, succeed
from tests.services import free_port, is_listening, wait_until
from tests.web import campus, department


@contextmanager
def dask(folder, *arguments):
    command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1"]
    command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=environment(), **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_cluster_that_loses_a_worker_gives_the_same_collection(tmp_path):
    pages = campus_pages()
    for n in range(30):
        pages |= on_host(f"site{n}.test", department(10, 100 * n))
        # Dask's threads must not share a tagger.
        japanese = {
            path: f"{page}<p>{chr(0x4E00 + n)}の研究です" for path, page in campus("ja").items()
        }
        pages |= on_host(f"site{n}.ac.test", japanese) if n % 3 == 0 else {}
    (tmp_path / "in").mkdir()
    # Every site is spread over all the files.
    for n in range(12):
        write_warc(tmp_path / f"in/{n}.warc.gz", dict(list(pages.items())[n::12]))
    succeed("ingest", tmp_path / "in", "-d", tmp_path / "plain")

    port, log = free_port(), tmp_path / "log"
    address = f"tcp://127.0.0.1:{port}"
    ingest = ["ingest", tmp_path / "in", "-d", tmp_path / "dask", "--cluster", address]
    with ExitStack() as stack:
        stack.enter_context(dask(tmp_path, "scheduler", "--port", port))
        worker = ["worker", address, "--nthreads", 3, "--no-nanny"]
        doomed = stack.enter_context(dask(tmp_path, *worker))
        wait_until(lambda: is_listening(port))
        process = stack.enter_context(started(*ingest, log=log))
        wait_until(lambda: "homepages" in log.read_text())
        doomed.kill()
        assert "Finished" not in log.read_text()
        stack.enter_context(dask(tmp_path, *worker))
        assert process.wait(200) == 0, log.read_text()
        assert succeed(*ingest).stderr.startswith("Finished")
    assert contents(tmp_path / "dask") == contents(tmp_path / "plain")
