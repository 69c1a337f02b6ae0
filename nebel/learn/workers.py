"""Where the stages run: in this process, in helper processes beside it, or on a Dask cluster.

Stages are functions from data to data, so the place changes nothing but the time taken.
"""

import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import TypeVar

from nebel.cores import collect_garbage_rarely, return_freed_arrays, worker_count
from nebel.errors import NebelError

_WORTH_HELPERS = 2_000_000  # bytes of input; a helper takes about a second to start
_LONG_RUN = 20_000_000  # bytes, from which memory matters more than the first and last second
_MOST_HELPERS = 2  # one for each language; more would only wait for the one writer
_AHEAD = 16  # tasks under way
_BACKLOG = 6  # unfinished tasks, which keep the helpers busy
_CONNECT_SECONDS = 10
_IDLE_SECONDS = 20  # a helper whose parent was killed leaves after this long

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")


class Workers:
    def __init__(
        self, executor: Executor | None = None, *, remote: bool = False, long_run: bool = False
    ) -> None:
        self._executor, self._remote = executor, remote
        self.have_long_run = long_run  # in which this process loads no more than it must

    @property
    def are_elsewhere(self) -> bool:
        return self._executor is not None

    def start(self, task: Callable[[], _Result]) -> Callable[[], _Result]:
        """Returns what waits for the result. With no workers elsewhere, that does the work."""
        return self._executor.submit(task).result if self._executor else task

    def stream(
        self, tasks: Iterable[tuple[_Key, Callable[[], _Result] | None]]
    ) -> Iterator[tuple[_Key, _Result | None]]:
        """Each key with its task's result, in order, with a bounded number under way."""
        waiting: deque[tuple[_Key, Future[_Result | None]]] = deque()
        # In a long run this process is the bottleneck. In a short one it would mostly wait.
        lends_a_hand = not self._remote and not self.have_long_run
        for key, task in tasks:
            swamped = lends_a_hand and sum(not future.done() for _, future in waiting) >= _BACKLOG
            if task and self._executor and not swamped:
                waiting.append((key, self._executor.submit(task)))
            else:
                waiting.append((key, done := Future[_Result | None]()))
                done.set_result(task() if task else None)
            while waiting and (waiting[0][1].done() or len(waiting) > _AHEAD):
                first, future = waiting.popleft()
                yield first, future.result()
        for key, future in waiting:
            yield key, future.result()

    def run_now(self, task: Callable[[], _Result]) -> _Result:
        """For a task that this process would only wait for. Unless there is a cluster, it does it itself."""
        return self.start(task)() if self._remote else task()


@contextmanager
def start_workers(scheduler: str | None, input_bytes: int) -> Iterator[Workers]:
    if long_run := input_bytes >= _LONG_RUN:
        return_freed_arrays()
    if scheduler:
        with _cluster(scheduler) as executor:
            yield Workers(executor, remote=True)
    elif input_bytes >= _WORTH_HELPERS and worker_count() > 1:
        with _helpers(long_run) as executor:
            yield Workers(executor, long_run=long_run)
    else:
        yield Workers()


@contextmanager
def _helpers(long_run: bool) -> Iterator[Executor]:
    """loky, unlike multiprocessing, neither forks a threaded process nor runs the caller's script again."""
    from loky import ProcessPoolExecutor

    size = min(worker_count() - 1, _MOST_HELPERS)
    no_leak = {"LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"}  # it would take the language models for one
    executor = ProcessPoolExecutor(
        size, timeout=_IDLE_SECONDS, initializer=partial(_prepare_helper, long_run), env=no_leak
    )
    executor.submit(int)  # starts them while this process is still importing
    try:
        yield executor
    except BrokenExecutor as error:
        raise NebelError("A helper process died, probably for lack of memory. Run again to go on.") from error
    finally:
        executor.shutdown(kill_workers=True)


def _prepare_helper(long_run: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    if long_run:
        return_freed_arrays()
    import_module("nebel.learn.stages")


@contextmanager
def _cluster(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise NebelError(
            "nebel.toml names a [cluster] scheduler, but the extra is missing. Run: pip install '.[cluster]'"
        ) from error
    remedy = "Start it and its workers, or remove [cluster] from nebel.toml."
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NebelError(f"The Dask scheduler at {scheduler} cannot be reached. {remedy}") from error
    # A batch is read here and has to travel, whatever Dask advises.
    warnings.filterwarnings("ignore", "Sending large graph")
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError as error:
            raise NebelError(f"The Dask scheduler at {scheduler} has no workers. {remedy}") from error
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise NebelError(
                f"Workers of {scheduler} keep dying. Give each at least 2 GB of memory."
            ) from error
