"""The `[[exports]]` of `nebel.toml`, which the daemon keeps up to date."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from nebel.collect.folder import FolderOptions
from nebel.collect.registry import listed_sources
from nebel.crawl.runner import describe
from nebel.errors import NebelError
from nebel.settings import FILE_NAME, NamedExport, SettingsError
from nebel.workspace import Workspace

REST_FACTOR = 9  # an export rests this many times as long as it took, so learning keeps most of the time
RETRY_SECONDS = 30

log = logging.getLogger(__name__)


@dataclass
class _Standing:
    export: NamedExport
    shows: tuple[int, int] | None = None  # the counts of cycles and verdicts when it was written
    rests_until: float = 0
    failure: str = ""


class Refresher:
    def __init__(self, workspace: Workspace, clock: Callable[[], float] = time.monotonic) -> None:
        """Raises SettingsError for an export that could never be written."""
        self._workspace, self._clock = workspace, clock
        self._standings = [_Standing(export) for export in workspace.settings.exports]
        for export in workspace.settings.exports:
            try:
                self._check(export)
            except NebelError as error:
                raise SettingsError(
                    f"{workspace.folder / FILE_NAME}: export {export.path.name}: {error}"
                ) from None

    def _check(self, export: NamedExport) -> None:
        workspace = self._workspace
        workspace.exporter.plan(export.path, export, export.format)
        for listing in listed_sources(workspace.settings, workspace.folder):
            watched = listing.options
            if isinstance(watched, FolderOptions) and export.path.resolve().is_relative_to(
                watched.path.resolve()
            ):
                raise NebelError(
                    f"In {watched.path}, Nebel would learn from its own output. Put it elsewhere."
                )

    def refresh(self, cycles: int, *, at_once: bool = False) -> None:
        """Write each export that a cycle or a verdict has outdated and, unless `at_once`, that has rested."""
        for standing in self._standings:
            state = cycles, self._workspace.database.fact("verdicts_given", 0)
            if standing.shows != state and (at_once or self._clock() >= standing.rests_until):
                self._write(standing, state)

    def _write(self, standing: _Standing, state: tuple[int, int]) -> None:
        export, started = standing.export, self._clock()
        try:
            log.info("%s", self._workspace.exporter.write(export.path, export, export.format))
        except Exception as error:  # learning goes on whatever becomes of an export
            if (failure := describe(error)) != standing.failure:
                log.error("Export %s is out of date, and will be tried again. %s", export.path.name, failure)
            standing.failure, rest = failure, RETRY_SECONDS
        else:
            standing.shows, standing.failure, rest = state, "", 0
        standing.rests_until = self._clock() + max(rest, REST_FACTOR * (self._clock() - started))
