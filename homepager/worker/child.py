"""Starts the classifier's process, hears its reports, and starts it again if it is killed."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

import msgspec
from msgspec.structs import replace

from homepager.collection.summary import SiteCounts
from homepager.console.progress import Progress
from homepager.errors import HomepagerError
from homepager.settings.options import Options
from homepager.workspace import Workspace

_MOST_DEATHS_IN_A_ROW = 10


class Orders(msgspec.Struct, frozen=True):
    """Sent through a pipe, because others can read a command line and its passwords."""

    directory: str
    options: Options
    consumer: str


class Report(msgspec.Struct, frozen=True):
    site: SiteCounts | None = None
    warning: str | None = None
    # The process ends after this.
    error: str | None = None


class ClassifierProcess:
    def __init__(self, workspace: Workspace, consumer: str, progress: Progress) -> None:
        options = replace(workspace.options, model=None)
        self._orders = msgspec.json.encode(Orders(str(workspace.directory), options, consumer))
        self._progress = progress
        self._reports: SimpleQueue[Report] = SimpleQueue()
        self._deaths = 0
        self._start()

    def poll(self) -> None:
        has_ended = not self._listener.is_alive()
        self._pass_on_reports()
        if has_ended:
            self._end()
            self._deaths += 1
            if self._deaths >= _MOST_DEATHS_IN_A_ROW:
                raise HomepagerError("The classifier's process keeps ending: is memory short?")
            self._progress.warn("The classifier's process has ended: starting another.")
            self._start()

    def close(self) -> None:
        self._end()
        with suppress(HomepagerError):
            self._pass_on_reports()

    def _start(self) -> None:
        # -P keeps the user's folder off the import path. A group of its own keeps Ctrl-C away.
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", "homepager.worker.classifier"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,
        )
        assert process.stdin
        with suppress(BrokenPipeError):
            os.write(process.stdin.fileno(), self._orders + b"\n")
        self._listener = threading.Thread(target=self._listen, args=(process.stdout,), daemon=True)
        self._listener.start()

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                if line.endswith(b"\n"):
                    self._reports.put(msgspec.json.decode(line, type=Report))

    def _end(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()
        self._listener.join()

    def _pass_on_reports(self) -> None:
        while not self._reports.empty():
            report, self._deaths = self._reports.get(), 0
            if report.site:
                self._progress.finished(report.site)
            elif report.warning:
                self._progress.warn(report.warning)
            else:
                raise HomepagerError(report.error)
