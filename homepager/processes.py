"""Our other processes: the parser's, the classifier's, and those of `ingest`."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from homepager.settings.memory import collect_garbage_seldom

# A forked process could use neither the threads nor the SQLite files of its parent.
START_METHOD = "spawn"


class Processes(ProcessPoolExecutor):
    """They ignore Ctrl-C, and end with this process, however that ends."""

    def __init__(self, count: int, prepare: Callable[[], object] = bool) -> None:
        # Keeps the user's folder off their import path.
        os.environ["PYTHONSAFEPATH"] = "1"
        # Packed, so that a process ignores Ctrl-C before it imports what `prepare` needs.
        packed = pickle.dumps(prepare)
        super().__init__(count, multiprocessing.get_context(START_METHOD), _start, (packed,))
        # With their ends of the pipes open here, one killed in mid-message would hang the executor.
        executor: Any = self
        executor._launch_processes()
        executor._result_queue._writer.close()
        executor._call_queue._reader.close()

    def close(self) -> None:
        """Kills them. Whatever they write is written whole or not at all."""
        for process in list((self._processes or {}).values()):
            process.kill()
        self.shutdown(cancel_futures=True)


def _start(prepare: bytes) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    collect_garbage_seldom()
    pickle.loads(prepare)()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
