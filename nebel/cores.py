"""How many workers this machine can keep busy."""

import os

MAX_WORKERS = 16  # each worker holds its own count table


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_WORKERS)
