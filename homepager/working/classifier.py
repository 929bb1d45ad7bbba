"""The classifier's process. It reads its orders on standard input, and stops when that ends."""

import os
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from homepager.crawler.leases import Leases
from homepager.crawler.state import DEAD_STRIKES, Claim, LostClaimError
from homepager.settings.errors import HomepagerError
from homepager.working.child import Orders, Report
from homepager.working.ledger import CollectionLedger
from homepager.working.states import open_state, through_outages
from homepager.working.storing import store_visit
from homepager.workspace import Workspace

_POLL_SECONDS = 0.03
# A site that takes longer than this to finish is given back.
_GRACE_SECONDS = 3


class Classifier:
    def __init__(self, workspace: Workspace, consumer: str) -> None:
        self._workspace, self._ledger = workspace, CollectionLedger(workspace)
        self._state = open_state(workspace, consumer)
        self._claim: Claim | None = None
        self.stopping = threading.Event()

    def run(self) -> None:
        self._state.recover()
        self._workspace.model()
        with closing(Leases(self._state)) as leases:
            while not self.stopping.is_set():
                claims = leases.claim("classify", 1)
                for self._claim in claims:
                    self._work_on(self._claim)
                    leases.drop(self._claim)
                if not claims:
                    self.stopping.wait(_POLL_SECONDS)

    def stop_with_parent(self) -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        self.stopping.set()
        time.sleep(_GRACE_SECONDS)
        with suppress(HomepagerError):
            if self._claim:
                self._state.release(self._claim)
        os._exit(0)

    def _work_on(self, claim: Claim) -> None:
        state = self._state
        if claim.strikes >= DEAD_STRIKES:
            self._ledger.give_up(claim.site)
            state.bury(claim)
            _warn(f"{claim.site} is given up: it kept stopping the classifier.")
            return
        state.strike(claim)
        try:
            _report(Report(site=store_visit(self._workspace, state, self._ledger, claim)))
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
    if not (line := sys.stdin.buffer.readline()):
        return
    orders = msgspec.json.decode(line, type=Orders)
    try:
        with Workspace(Path(orders.directory), orders.options) as workspace:
            classifier = Classifier(workspace, orders.consumer)
            threading.Thread(target=classifier.stop_with_parent, daemon=True).start()
            through_outages(workspace, classifier.run, classifier.stopping.is_set, _warn)
    except HomepagerError as error:
        _report(Report(error=str(error)))
    # Freeing the dictionaries object by object would only keep the user waiting.
    os._exit(0)


if __name__ == "__main__":
    main()
