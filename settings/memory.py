"""Tunes the interpreter, in processes that are ours."""

import atexit
import ctypes
import gc

# After a smaller piece of work, what was freed is soon used again.
_PAGES_WORTH_GIVING_BACK = 2_000


def collect_garbage_seldom() -> None:
    """Our work makes many objects and few cycles, and at exit the system frees them faster."""
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)


def give_memory_back(pages: int) -> None:
    """glibc keeps what was freed, so a process would stay as large as its largest site made it."""
    if pages >= _PAGES_WORTH_GIVING_BACK and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
