"""Gives each source that is due a turn, on a thread of its own."""

import logging
import math
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from nebel.collect.failures import Stopped
from nebel.collect.http import Web
from nebel.collect.registry import listed_sources
from nebel.crawl.runner import Runner, describe
from nebel.crawl.yields import shares
from nebel.documents import LanguagePair
from nebel.settings import Settings
from nebel.store.database import Database
from nebel.store.health import State
from nebel.store.spool import Spool

TURN_PAIRS, TURN_SECONDS = 5000, 30  # one turn of a source with an average share
LOCAL_SHARE = 4
MOST_HELD = 100  # documents that cannot be learnt, before their source fetches no more
SHORT_WAIT = 5  # `--once` stays for a retry that is due within this many seconds

log = logging.getLogger(__name__)


@dataclass
class _Slot:
    runner: Runner
    thread: threading.Thread | None = None
    rests_until: float = 0  # by the monotonic clock
    pairs: int = 0  # fetched by this process
    seconds: float = 0

    @property
    def is_working(self) -> bool:
        return self.thread is not None and self.thread.is_alive()


class Collector:
    """Fills the spool. A source gets no new turn until what it fetched has been learnt."""

    def __init__(
        self, settings: Settings, folder: Path, database: Database, languages: LanguagePair, *, once: bool
    ) -> None:
        self.stop = threading.Event()
        self.news = threading.Event()  # set when a turn ends
        self._timing, self._database, self._once = settings.daemon, database, once
        self._spool = Spool(database)
        self._offline: set[str] = set()
        self._lock = threading.Lock()
        web = Web(settings.contact, self._timing.timeout, self.stop)
        self._slots = [
            _Slot(Runner(listing, database, languages, web, folder, self._timing.retry, self._announce))
            for listing in listed_sources(settings, folder)
            if listing.options.enabled
        ]
        self.patience = {slot.runner.name: slot.runner.options.patience for slot in self._slots}

    def resume(self) -> None:
        for slot in self._slots:
            slot.runner.resume()

    def start_due(self) -> None:
        """Late work runs once, however late it is: only the stored due times count."""
        with self._lock:
            for slot in self._slots:
                if not slot.is_working and not self.stop.is_set() and self._seconds_until_turn(slot) <= 0:
                    slot.thread = threading.Thread(target=self._take_turn, args=(slot,), daemon=True)
                    slot.thread.start()

    def is_finished(self) -> bool:
        """For `--once`: whether no source is at work, due, or about to retry."""
        with self._lock:
            return not any(
                slot.is_working or self._seconds_until_turn(slot) <= self._grace(slot) for slot in self._slots
            )

    def close(self, seconds: float = 1) -> None:
        """Stop. A source that hangs is left behind: its unfinished step stores nothing."""
        self.stop.set()
        deadline = time.monotonic() + seconds
        with self._lock:
            for slot in self._slots:
                if slot.thread:
                    slot.thread.join(max(0, deadline - time.monotonic()))

    def _seconds_until_turn(self, slot: _Slot) -> float:
        backlog = self._spool.backlog(slot.runner.name)
        if backlog.ready or backlog.held >= MOST_HELD or self._has_had_enough(slot):
            return math.inf
        return max(slot.runner.health.next_run - time.time(), slot.rests_until - time.monotonic())

    def _grace(self, slot: _Slot) -> float:
        return 0 if slot.runner.health.state == "offline" else SHORT_WAIT

    def _has_had_enough(self, slot: _Slot) -> bool:
        too_many = slot.pairs >= self._timing.once_pairs and not slot.runner.is_local
        return self._once and (too_many or slot.seconds >= self._timing.once_seconds)

    def _take_turn(self, slot: _Slot) -> None:
        try:
            self._work(slot)
        except Stopped:
            pass
        except Exception as error:  # the store cannot be written, not even to record a failure
            log.error("%s: %s", slot.runner.name, describe(error))
            slot.rests_until = time.monotonic() + 60
        finally:
            self._database.close()
            self.news.set()

    def _work(self, slot: _Slot) -> None:
        runner, share = slot.runner, self._share(slot.runner)
        last_pair, last_second = slot.pairs + share * TURN_PAIRS, slot.seconds + share * TURN_SECONDS
        if runner.health.is_barren(runner.options.patience):
            last_pair = slot.pairs + 1  # one document, to see whether it has recovered
        while slot.pairs < last_pair and slot.seconds < last_second and not self.stop.is_set():
            started, work = time.monotonic(), time.thread_time()
            pairs = runner.step()
            slot.pairs += pairs or 0
            slot.seconds += time.monotonic() - started
            if pairs is None:
                self._after_last_step(slot, time.thread_time() - work)
                return
            if self._has_had_enough(slot):
                log.info("%s has more. The next run goes on from here.", runner.name)
                return
            if runner.health.rests_until > time.time():
                return
        if not (self._once or runner.is_local):
            slot.rests_until = time.monotonic() + self._timing.rest

    def _after_last_step(self, slot: _Slot, cost: float) -> None:
        health = slot.runner.health
        if self._once and health.state == "idle" and not slot.runner.has_retries():
            slot.rests_until = math.inf
        elif slot.runner.is_local:
            # Watching a huge folder takes at most a tenth of a core.
            slot.rests_until = time.monotonic() + max(slot.runner.options.every, 10 * cost)

    def _share(self, runner: Runner) -> float:
        if runner.is_local:
            return LOCAL_SHARE
        return shares([slot.runner.health for slot in self._slots if not slot.runner.is_local])[runner.name]

    def _announce(self, name: str, state: State, problem: str) -> None:
        """A lost network is said once, however many sources notice it."""
        if state == "offline":
            self._offline.add(name)
            if len(self._offline) == 1:
                log.warning("No network for %s. %s Nebel goes on with the rest and retries.", name, problem)
            return
        if name in self._offline:
            self._offline.discard(name)
            log.info("%s can be reached again.", name)
        if problem:
            log.log(
                logging.INFO if state == "waiting" else logging.WARNING, "%s is %s. %s", name, state, problem
            )
