"""Keep the sense models fresh while the daemon has nothing to learn.

Training runs in a process of its own, at the lowest priority. So it never holds up the inbox or the review
page, and spaCy's memory is given back when it ends. Whatever it has finished survives its being stopped.
"""

import logging
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from nebel.disambiguation.resources import Resources
from nebel.documents import LanguagePair
from nebel.errors import NebelError
from nebel.settings import Settings
from nebel.store.database import Database
from nebel.store.sense_models import SenseModels

_LOWEST_PRIORITY = 19
_REST_AFTER_FAILURE = 3600  # seconds

log = logging.getLogger(__name__)


class SenseUpkeep:
    def __init__(
        self, folder: Path, database: Database, languages: LanguagePair, settings: Settings, *, once: bool
    ) -> None:
        """A daemon that runs `once` takes no rest, and leaves alone a workspace that was never trained."""
        self._folder, self._store, self._once = folder, SenseModels(database), once
        self._grounds = Resources(languages, settings).grounds
        self._enabled = settings.senses.retrain and (not once or self._store.last_trained_on() is not None)
        self._trainer: subprocess.Popen[bytes] | None = None
        self._started = self._rested = 0.0
        self._output = TemporaryFile(buffering=0)  # noqa: SIM115 - a pipe could fill and block the trainer

    def tend(self) -> bool:
        """Start training if any is due, without waiting for it. Says whether it is under way."""
        if self._trainer:
            if self._trainer.poll() is None:
                return True
            self._report(self._trainer)
            self._trainer = None
        try:
            if self._enabled and time.monotonic() >= self._rested and self._store.has_news(self._grounds):
                self._start()
        except (NebelError, OSError) as error:
            self._give_up(str(error))
        return self._trainer is not None

    def _start(self) -> None:
        self._started = time.monotonic()
        self._output.seek(0)
        self._output.truncate()
        self._trainer = subprocess.Popen(
            [sys.executable, "-P", "-m", "nebel", "senses", "train", "--quick", "--state", self._folder],
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            start_new_session=True,  # Ctrl-C is the daemon's to handle
        )
        with suppress(AttributeError, OSError):  # not on Windows
            os.setpriority(os.PRIO_PROCESS, self._trainer.pid, _LOWEST_PRIORITY)

    def _report(self, trainer: subprocess.Popen[bytes]) -> None:
        self._output.seek(0)
        summary = self._output.read().decode(errors="replace").strip().rpartition("\n")[2]
        now = time.monotonic()
        if trainer.returncode:
            self._give_up(summary or f"It ended with status {trainer.returncode}.")
        else:
            log.info("Senses: %s", summary)
            self._rested = (
                0 if self._once else now + (now - self._started)
            )  # so it takes half the time at most

    def _give_up(self, reason: str) -> None:
        log.error("Training the senses failed, and is tried again in an hour. %s", reason)
        self._rested = time.monotonic() + _REST_AFTER_FAILURE

    def close(self) -> None:
        if self._trainer:
            self._trainer.terminate()
            self._trainer.wait()
        self._output.close()
