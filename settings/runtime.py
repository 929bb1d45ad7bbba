"""Tunes the interpreter, in processes that are ours."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Our work makes many objects and few cycles, and at exit the system frees them faster."""
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)


def give_memory_back() -> None:
    """glibc keeps what was freed, so a process would stay as large as its largest site made it."""
    import ctypes

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
