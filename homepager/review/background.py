"""Slow work that judging must not wait for. One thread does it, a chore at a time."""

import threading
import traceback
from typing import Literal

from homepager.audit.certificate import write_certificate
from homepager.audit.runs import catch_up
from homepager.console.output import say
from homepager.errors import HomepagerError
from homepager.review.retraining import teach
from homepager.workspace import Workspace

Chore = Literal["count", "retrain"]


class Upkeep:
    """A chore that is cut short loses nothing: `audit` and `reclassify` finish it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._wanted: set[Chore] = set()
        self._doing: Chore | None = None
        # What came of the last retraining, or the last failure.
        self.news = ""

    @property
    def chore(self) -> Chore | None:
        with self._lock:
            return "retrain" if "retrain" in self._wanted else self._doing

    def request(self, chore: Chore) -> None:
        with self._lock:
            if chore == "retrain":
                self.news = ""
            if self._doing:
                self._wanted.add(chore)
            else:
                self._doing = chore
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        chore = self._doing
        while chore:
            self._do(chore)
            with self._lock:
                chore = self._doing = self._wanted.pop() if self._wanted else None

    def _do(self, chore: Chore) -> None:
        try:
            if chore == "retrain":
                self.news = teach(self._workspace)
            if certificate := catch_up(self._workspace):
                write_certificate(self._workspace.directory, certificate)
        except (HomepagerError, OSError) as error:
            self.news = str(error)
        except Exception:  # The thread must live to take the next chore.
            say(traceback.format_exc(), level="error")
            self.news = "Something failed: the terminal that runs `homepager review` says what."
