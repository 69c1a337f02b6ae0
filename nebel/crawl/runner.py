"""One source at work: each step is stored whole, and each failure becomes a time to try again."""

import hashlib
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from nebel.collect.failures import PageError, UnhealthyError, UnreachableError, WaitError
from nebel.collect.http import Web
from nebel.collect.registry import Listing
from nebel.collect.source import Context
from nebel.documents import LanguagePair
from nebel.errors import NebelError
from nebel.store.crawl import CrawlMemory
from nebel.store.database import Database
from nebel.store.health import Health, State, read_health, update_health
from nebel.store.spool import Spool, estimated_pairs
from nebel.text.folding import printable

HOUR = 3600
LONGEST_LOCAL_PAUSE = 10
MOST_ATTEMPTS = 12  # at one task, over about four days
SKIPPED_IN_A_ROW = 3  # failed tasks before the fault is taken to be the whole source's

log = logging.getLogger(__name__)


def back_off(first: float, failures: int, longest: float = HOUR) -> float:
    return min(first * 4 ** min(failures - 1, 20), longest)


def describe(error: Exception) -> str:
    """Errors are kept as text, since an exception holds on to all that its frames held."""
    text = str(error) if isinstance(error, NebelError) else f"Unexpected {type(error).__name__}: {error}"
    return printable(text)


class Runner:
    def __init__(
        self,
        listing: Listing,
        database: Database,
        languages: LanguagePair,
        web: Web,
        folder: Path,
        retry: float,
        announce: Callable[[str, State, str], None],
    ) -> None:
        """`announce(name, state, problem)` is called when the state changes."""
        self.name, self.options, self.is_local = listing.name, listing.options, listing.is_local
        self._database, self._retry, self._announce = database, retry, announce
        self._memory, self._spool = CrawlMemory(database, self.name), Spool(database)
        cache = folder / "downloads" / quote(self.name, safe="").replace(".", "%2E")
        self._source = listing.kind(self.options, Context(self.name, languages, self._memory, web, cache))
        self._state: State = "new"
        self._last_skipped = ""

    @property
    def health(self) -> Health:
        return read_health(self._database, self.name)

    def resume(self) -> None:
        """Keep the stored schedule. But whoever restarts Nebel may have mended something: retry failures."""
        health = self.health
        options = hashlib.sha256(self.options.model_dump_json().encode()).hexdigest()
        edited = options != health.options
        keeps_time = health.state == "waiting" or (health.state == "idle" and not edited)
        self._memory.hasten(recurring=edited or health.last_success is None)
        due = health.due if keeps_time else 0
        if health.state == "idle":
            due = min(due, self._memory.next_due() or due)
        duds = 0 if edited else health.duds
        update_health(
            self._database, self.name, options=options, due=due, failures=0, duds=duds, rests_until=0
        )

    def has_retries(self) -> bool:
        return self._memory.has_retries()

    def step(self) -> int | None:
        """Roughly how many sentence pairs were spooled. None if the source cannot go on just now."""
        try:
            documents = self._source.step()
            if not documents and self.is_local and self._state == "idle" and not self._memory.changed:
                return None if documents is None else 0  # watching a quiet folder writes nothing
            with self._database.transaction():
                self._memory.commit()
                if documents is None:
                    self._finish()
                    return None
                self._spool.add([replace(one, origin=self.name) for one in documents], urgent=self.is_local)
                self._record("working", 0, succeeded=bool(documents))
            return sum(map(estimated_pairs, documents))
        except Exception as error:
            log.debug("%s failed", self.name, exc_info=True)
            return 0 if self._fail(error) else None

    def _finish(self) -> None:
        health = self.health
        pause = 0 if self.is_local else self.options.every
        if (next_task := self._memory.next_due()) is not None:
            pause = min(pause, next_task - time.time())
        if self._last_skipped and health.last_success is None:
            self._record("failing", pause, self._last_skipped)
        elif health.state == "unhealthy" or (health.state == "failing" and self.has_retries()):
            self._record(health.state, pause, health.problem, health.failures)
        else:
            self._record("idle", pause, succeeded=True)

    def _fail(self, error: Exception) -> bool:
        """Deal with the step's task, and say whether the source can go on with another."""
        problem, failures = describe(error), self.health.failures + 1
        pause = back_off(self._retry, failures, LONGEST_LOCAL_PAUSE if self.is_local else HOUR)
        state: State = "failing"
        if isinstance(error, WaitError):
            self._memory.discard()
            state, pause = "waiting", max(pause, error.seconds)
        elif isinstance(error, UnreachableError):
            self._memory.discard()
            state = "offline"
        elif isinstance(error, UnhealthyError):
            self._memory.postpone(lambda _: None)
            state, pause = "unhealthy", HOUR
        elif not self._memory.task:
            self._memory.discard()
        elif isinstance(error, PageError):  # ordinary, unless nothing else ever comes of the source
            self._memory.postpone(lambda _: None)
            self._last_skipped = problem
            log.info("%s: skipped. %s", self.name, problem)
            return True
        else:
            self._memory.postpone(self._task_delay)
            pause = back_off(self._retry, failures - SKIPPED_IN_A_ROW) if failures > SKIPPED_IN_A_ROW else 0
        self._record(state, pause, problem, failures)
        return not pause

    def _task_delay(self, attempts: int) -> float | None:
        return back_off(self._retry, attempts, 24 * HOUR) if attempts < MOST_ATTEMPTS else None

    def _record(
        self, state: State, pause: float, problem: str = "", failures: int = 0, *, succeeded: bool = False
    ) -> None:
        now = time.time()
        changes = {"state": state, "due": now + pause, "problem": problem, "failures": failures}
        update_health(self._database, self.name, **changes | ({"last_success": now} if succeeded else {}))
        if state != self._state:
            self._state = state
            self._announce(self.name, state, problem)
