"""The classifier's process. It reads its orders on standard input, and stops when that ends."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import msgspec

from homepager.crawler.state.contract import DEAD_STRIKES, Claim, CrawlState, LostClaimError
from homepager.crawler.state.leases import Leases
from homepager.errors import HomepagerError
from homepager.settings.memory import collect_garbage_seldom
from homepager.worker.child import Orders, Report
from homepager.worker.outages import open_state, through_outages
from homepager.worker.planner import CollectionPlanner
from homepager.worker.storing import store_visit
from homepager.workspace import Workspace

_POLL_SECONDS = 0.03
# A site that takes longer than this to finish is given back.
_GRACE_SECONDS = 3


class ClassifierWorker:
    def __init__(self, orders: Orders) -> None:
        self._orders = orders
        self._give_back: Callable[[], None] = lambda: None
        self.stopping = threading.Event()

    def run(self) -> None:
        orders = self._orders
        with (
            Workspace(Path(orders.directory), orders.options) as workspace,
            closing(open_state(workspace, orders.consumer)) as state,
            closing(Leases(state)) as leases,
        ):
            planner = CollectionPlanner(workspace)
            state.recover()
            workspace.model()
            while not self.stopping.is_set():
                claims = leases.claim("classify", 1)
                for claim in claims:
                    self._give_back = partial(state.release, claim)
                    _work_on(workspace, state, planner, claim)
                    leases.drop(claim)
                if not claims:
                    self.stopping.wait(_POLL_SECONDS)

    def stop_with_parent(self) -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        self.stopping.set()
        time.sleep(_GRACE_SECONDS)
        try:
            self._give_back()
        finally:
            os._exit(0)


def _work_on(
    workspace: Workspace, state: CrawlState, planner: CollectionPlanner, claim: Claim
) -> None:
    if claim.strikes >= DEAD_STRIKES:
        planner.give_up(claim.site)
        state.give_up(claim)
        _warn(f"{claim.site} is given up: it kept stopping the classifier.")
        return
    state.strike(claim)
    try:
        _report(Report(site=store_visit(workspace, state, planner, claim)))
    except LostClaimError:
        _warn(f"{claim.site} is left to another worker: our lease on it ran out.")
    except HomepagerError:
        with suppress(HomepagerError):
            state.release(claim)
        raise
    except Exception as error:  # A fault in one site's handling must not end the others.
        _warn(f"Classifying {claim.site} failed, and will be tried again: {error!r}")
        state.release(claim, blameless=False)


def _report(report: Report) -> None:
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), msgspec.json.encode(report) + b"\n")


def _warn(message: str) -> None:
    _report(Report(warning=message))


def main() -> None:
    collect_garbage_seldom()
    if not (line := sys.stdin.buffer.readline()):
        return
    orders = msgspec.json.decode(line, type=Orders)
    classifier = ClassifierWorker(orders)
    threading.Thread(target=classifier.stop_with_parent, daemon=True).start()
    try:
        through_outages(orders.options, classifier.run, classifier.stopping.is_set, _warn)
    except HomepagerError as error:
        _report(Report(error=str(error)))
    # Freeing the dictionaries object by object would only keep the user waiting.
    os._exit(0)


if __name__ == "__main__":
    main()
