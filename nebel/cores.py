"""Making good use of the machine."""

import gc
import os

MAX_WORKERS = 16  # each worker holds its own count table


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_WORKERS)


def collect_garbage_rarely() -> None:
    """For Nebel's own processes. Batches hold millions of small objects and few cycles."""
    gc.set_threshold(200_000, 10, 10)
