"""Making good use of the machine."""

import ctypes
import gc
import os
import sys

MAX_WORKERS = 16  # each worker holds its own count table
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_WORKERS)


def collect_garbage_rarely() -> None:
    """For Nebel's own processes. Batches hold millions of small objects and few cycles."""
    gc.set_threshold(200_000, 10, 10)


def return_freed_arrays() -> None:
    """Left alone, glibc keeps freed arrays of up to 32 MB in each thread's heap: a third of the peak.

    Fresh pages cost time, so this is for long runs.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 1 << 20)
        mallopt(_M_TRIM_THRESHOLD, 8 << 20)
