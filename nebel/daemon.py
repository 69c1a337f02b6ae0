"""The daemon: sources fill the spool in the background, and the learner empties it in cycles."""

import faulthandler
import logging
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC
from types import FrameType
from typing import TYPE_CHECKING

from apscheduler.schedulers.background import BackgroundScheduler

from nebel.cores import return_freed_arrays
from nebel.crawl.collector import Collector
from nebel.crawl.runner import HOUR, back_off, describe
from nebel.crawl.yields import credit
from nebel.refreshing import Refresher
from nebel.reports import CycleReport
from nebel.store.database import StoreError
from nebel.store.spool import Spool, Spooled
from nebel.text.folding import printable
from nebel.workspace import Workspace

if TYPE_CHECKING:
    from nebel.disambiguation.upkeep import SenseUpkeep
    from nebel.learn.learner import Learner

CYCLE_PAIRS, CYCLE_DOCUMENTS = 20_000, 500
STORE_PAUSE = 30  # seconds, after the store has refused a write
GRACE_SECONDS = 3  # for the cycle under way when asked to stop
_STANDARD_ERROR = 2

log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, workspace: Workspace, *, once: bool = False) -> None:
        """With `once`, `run` returns when nothing is due. Raises SettingsError for a wrong source."""
        self.after_cycle: list[Callable[[CycleReport], None]] = []  # called on the learner's thread
        self.cycles = 0
        self._workspace, self._once = workspace, once
        self._timing = workspace.settings.daemon
        self._spool = Spool(workspace.database)
        self._collector = Collector(
            workspace.settings, workspace.folder, workspace.database, workspace.languages, once=once
        )
        self._exports = Refresher(workspace)
        self._next_upkeep = 0.0

    @property
    def is_stopping(self) -> bool:
        return self._collector.stop.is_set()

    def stop(self) -> None:
        """Make `run` return after the cycle under way."""
        self._collector.stop.set()

    def run(self) -> bool:
        """Learn on this thread. False if it was stopped. Raises WorkspaceBusyError beside another learner."""
        return_freed_arrays()
        with self._workspace.learner() as learner, self._collecting(), closing(self._senses()) as senses:
            while not self.is_stopping:
                with self._outlasting_a_full_disk():
                    if not self._take_turn(learner, senses):
                        return True
        return False

    def _take_turn(self, learner: "Learner", senses: "SenseUpkeep") -> bool:
        """Learn a batch, do a piece of upkeep or wait a tick. False when `once` has nothing left to do."""
        self._exports.refresh(self.cycles)
        self._collector.news.clear()
        self._collector.start_due()
        # Asked before the spool is read, or a turn that ends in between would be missed.
        finished = self._once and self._collector.is_finished()
        upkeep_is_due = finished if self._once else time.monotonic() >= self._next_upkeep
        if batch := self._spool.batch(CYCLE_PAIRS, CYCLE_DOCUMENTS):
            with _ending_if_hung(self._timing.deadline):
                self._learn(learner, batch)
            return True
        if upkeep_is_due:
            if self._keep_up(learner):
                return True
            if not senses.tend() and finished:
                self._exports.refresh(self.cycles, at_once=True)
                return False
        self._collector.news.wait(self._timing.tick)
        return True

    @contextmanager
    def _outlasting_a_full_disk(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            if self._once:
                raise
            log.error("%s Learning pauses for %d seconds.", error, STORE_PAUSE)
            self._collector.stop.wait(STORE_PAUSE)

    def _senses(self) -> "SenseUpkeep":
        from nebel.disambiguation.upkeep import SenseUpkeep

        own = self._workspace
        return SenseUpkeep(own.folder, own.database, own.languages, own.settings, once=self._once)

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        """The scheduler keeps sources fetching while this thread is busy learning."""
        self._collector.resume()
        log.info(
            "Learning %s from: %s", self._workspace.languages, ", ".join(self._collector.patience) or "-"
        )
        logging.getLogger("apscheduler").setLevel(logging.ERROR)  # it warns of every tick that it skips
        scheduler = BackgroundScheduler(timezone=UTC)
        scheduler.add_job(
            self._collector.start_due,
            "interval",
            seconds=self._timing.tick,
            coalesce=True,
            misfire_grace_time=None,
        )
        scheduler.start()
        try:
            yield
        finally:
            scheduler.shutdown()
            self._collector.close()

    def _learn(self, learner: "Learner", batch: list[Spooled]) -> None:
        started = time.monotonic()
        try:
            self._spool.begin(batch, _retry_delay)
            report = learner.learn([item.document for item in batch])
        except (KeyboardInterrupt, StoreError):
            self._spool.give_back(batch)
            raise
        except Exception as error:
            log.debug("Learning failed", exc_info=True)
            if len(batch) == 1 and batch[0].attempts:
                name = printable(batch[0].document.name)
                log.error("%s could not be learnt, and is kept for later. %s", name, describe(error))
            return
        with self._workspace.database.transaction():
            self._spool.remove(batch)
            credit(self._workspace.database, report, self._collector.patience)
        self._finish_cycle(report, started)

    def _keep_up(self, learner: "Learner") -> bool:
        """Do a piece of upkeep, and say whether any was due."""
        started = time.monotonic()
        try:
            with _ending_if_hung(self._timing.deadline):
                report = learner.idle()
        except Exception as error:
            log.error("Upkeep failed, and is tried again in an hour. %s", describe(error))
            self._next_upkeep = time.monotonic() + HOUR
            return False
        if report:
            self._finish_cycle(report, started)
        self._next_upkeep = time.monotonic() + self._timing.upkeep
        return report is not None

    def _finish_cycle(self, report: CycleReport, started: float) -> None:
        self.cycles += 1
        for outcome in report.outcomes:
            if outcome.status == "set aside":
                log.warning("Set aside %s", printable(f"{outcome.name}: {outcome.reason}"))
            for note in outcome.notes:
                log.info("%s", printable(f"{outcome.name}: {note}"))
        for file in report.replaced:
            log.info("%s replaces its earlier version", printable(file))
        if report.outcomes or report.reread or report.promoted or report.demoted:
            log.info("Cycle %d: %s (%.1f s)", self.cycles, _summary(report), time.monotonic() - started)
        for hook in self.after_cycle:
            try:
                hook(report)
            except Exception as error:
                log.error("After cycle %d: %s", self.cycles, describe(error))


@contextmanager
def _ending_if_hung(deadline: float) -> Iterator[None]:
    """Nothing can interrupt a kernel, so the process exits, with status 1 and the place where it hung.

    The spool has counted the attempt, and so the next run learns the other documents first.
    """
    message = "A cycle has passed its limit of %g s (`deadline` in [daemon]). Nebel exits; start it again."
    warning = threading.Timer(deadline, log.error, [message, deadline])
    warning.daemon = True
    warning.start()
    # Unlike the timer, this needs no GIL, which a hung thread may hold.
    faulthandler.dump_traceback_later(deadline + 1, exit=True, file=_STANDARD_ERROR)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        warning.cancel()


def _retry_delay(attempts: int) -> float:
    """The second attempt, alone, follows at once: the first may have failed for another document."""
    return back_off(60, attempts - 1, 24 * HOUR) if attempts > 1 else 0


def _summary(report: CycleReport) -> str:
    counts: Counter[str] = Counter(outcome.status for outcome in report.outcomes)
    counts["re-read"] = report.reread
    documents = ", ".join(f"{count} {status}" for status, count in counts.items() if count) or "none new"
    pairs = sum(outcome.sentence_pairs for outcome in report.outcomes if outcome.status == "learnt")
    return f"documents {documents}; {pairs} sentence pairs; beliefs +{report.promoted} -{report.demoted}"


@contextmanager
def stopping_on_signals(daemon: Daemon) -> Iterator[None]:
    """SIGTERM or Ctrl-C stops the daemon. A long cycle is rolled back, and its documents stay spooled."""
    impatience = threading.Timer(GRACE_SECONDS, signal.raise_signal, [signal.SIGINT])
    impatience.daemon = True

    def handle(number: int, frame: FrameType | None) -> None:
        if daemon.is_stopping:
            raise KeyboardInterrupt
        daemon.stop()
        impatience.start()

    previous = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        impatience.cancel()
        for number, handler in previous.items():
            signal.signal(number, handler)
    if impatience.ident:  # it was started, so a signal came
        log.info("Stopped. The next run goes on from here.")
