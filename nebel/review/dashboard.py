"""How the workspace is doing."""

import time
from dataclasses import dataclass

from nebel.crawl.overview import SourceStatus, source_statuses
from nebel.documents import LanguagePair
from nebel.lexicon import DocumentInfo, Entry, Status
from nebel.review import audit
from nebel.settings import Settings
from nebel.store import dashboard
from nebel.store.database import Database
from nebel.store.entries import read_status
from nebel.store.queue import audit_verdicts

TROUBLED = ("failing", "offline", "unhealthy")  # the states of a source that needs looking at

_POINTS, _NEWS, _SET_ASIDE = 120, 18, 50


@dataclass(frozen=True)
class Point:
    at: int  # seconds since 1970
    beliefs: int


@dataclass(frozen=True)
class News:
    """What has changed since the last verdict, or since the start if there is none."""

    since: int | None
    net_beliefs: int
    promoted: list[Entry]  # a few of the latest
    demoted: list[Entry]


@dataclass(frozen=True)
class Dashboard:
    status: Status
    growth: list[Point]
    precision: audit.Precision | None  # None before the first audit verdict
    news: News
    sources: list[SourceStatus]
    set_aside: list[DocumentInfo]  # the latest


def read_dashboard(database: Database, languages: LanguagePair, settings: Settings) -> Dashboard:
    status = read_status(database, languages)
    return Dashboard(
        status,
        _growth(database),
        audit.precision(audit_verdicts(database, audit.WINDOW), settings.threshold),
        _news(database, status.beliefs),
        source_statuses(settings, database.path.parent, database),
        dashboard.latest_set_aside(database, _SET_ASIDE),
    )


def _growth(database: Database) -> list[Point]:
    """At even steps, from just before the first belief until now."""
    if (first := dashboard.first_change(database)) is None:
        return []
    span = max(int(time.time()) - first, 0) + 1
    times = sorted({first - 1 + span * step // _POINTS for step in range(_POINTS + 1)})
    return list(map(Point, times, dashboard.beliefs_at(database, times)))


def _news(database: Database, beliefs: int) -> News:
    place, since = dashboard.last_verdict(database) or (0, None)
    (before,) = dashboard.beliefs_at(database, [since or 0])
    promoted, demoted = (
        dashboard.latest_changed(database, event, place, _NEWS) for event in ("promoted", "demoted")
    )
    return News(since, beliefs - before, promoted, demoted)
