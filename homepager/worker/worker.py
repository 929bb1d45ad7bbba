"""One worker's run: the spider, the classifier's process, or both, until done or stopped."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Literal

from homepager.console.progress import Progress
from homepager.errors import HomepagerError
from homepager.worker.child import ClassifierProcess
from homepager.worker.outages import open_state, through_outages
from homepager.worker.planner import CollectionPlanner
from homepager.workspace import Workspace

Role = Literal["both", "crawler", "classifier"]

_POLL_SECONDS = 0.25
_MODEL_CHECK_SECONDS = 5


class StopRequest:
    """Ctrl-C or SIGTERM asks for an orderly stop. A second one ends the process."""

    signal: int | None = None

    def __call__(self) -> bool:
        return self.signal is not None

    def sleep(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while not self() and (left := until - time.monotonic()) > 0:
            time.sleep(min(left, _POLL_SECONDS))


@contextmanager
def stop_on_signals() -> Iterator[StopRequest]:
    request = StopRequest()

    def note(number: int, _: object) -> None:
        request.signal = number
        signal.signal(number, signal.SIG_DFL)

    before = {each: signal.signal(each, note) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield request
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class Worker:
    def __init__(
        self, workspace: Workspace, name: str, role: Role, progress: Progress, stop: StopRequest
    ) -> None:
        """A worker takes over at once from an earlier one of its `name`."""
        self._workspace, self._progress, self._stop = workspace, progress, stop
        self._role, self._planner = role, CollectionPlanner(workspace)
        self._exits = ExitStack()
        self._state = open_state(workspace, f"{name}-crawler")
        self._exits.callback(self._state.close)
        self._last_count = 0.0
        self._classifier = None
        if role != "crawler":
            process = ClassifierProcess(workspace, f"{name}-classifier", progress)
            self._classifier = self._exits.enter_context(closing(process))

    def run(self, *, until_done: bool) -> None:
        work = self._supervise if self._role == "classifier" else self._crawl
        options, warn = self._workspace.options, self._progress.warn
        through_outages(options, lambda: work(until_done), self._stop, warn)

    def close(self) -> None:
        self._exits.close()

    def _crawl(self, until_done: bool) -> None:
        from homepager.crawler.candidates import CandidateFilter
        from homepager.crawler.dispatcher import CrawlRun
        from homepager.crawler.spider import run_spider

        workspace, fingerprint = self._workspace, None
        self._state.recover()
        self._state.submit(self._planner.waiting())
        while not self._stop() and fingerprint != (model := workspace.model()).fingerprint:
            fingerprint = model.fingerprint
            should_stop = self._stop_or_new_model(fingerprint)
            run = CrawlRun(
                workspace.options, until_done, should_stop, self._tick, self._progress.warn
            )
            candidate_filter = CandidateFilter(fingerprint, model.profile, model.rough)
            run_spider(self._state, self._planner, workspace.segments, candidate_filter, run)

    def _supervise(self, until_done: bool) -> None:
        while not self._stop():
            self._tick(0, 0)
            if (
                until_done
                and not any(self._state.backlog().values())
                and not self._planner.waiting()
            ):
                return
            time.sleep(_POLL_SECONDS)

    def _stop_or_new_model(self, fingerprint: str) -> Callable[[], bool]:
        next_check = time.monotonic() + _MODEL_CHECK_SECONDS

        def should_stop() -> bool:
            nonlocal next_check
            if time.monotonic() > next_check:
                next_check = time.monotonic() + _MODEL_CHECK_SECONDS
                if self._workspace.model().fingerprint != fingerprint:
                    require_same_model(self._workspace)
                    return True
            return self._stop()

        return should_stop

    def _tick(self, sites: int, pages: int) -> None:
        if self._classifier:
            self._classifier.poll()
        self._progress.crawling(sites, pages)
        if time.monotonic() - self._last_count > 1:
            self._last_count = time.monotonic()
            self._progress.backlog = self._state.backlog()


def require_same_model(workspace: Workspace) -> None:
    if workspace.requested_model().fingerprint != workspace.model().fingerprint:
        raise HomepagerError(
            "The shared crawl uses a different model or profile: give the same, or none."
        )
