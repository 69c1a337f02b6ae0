"""Looking at sources without running the daemon."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from nebel.collect.failures import PageError, SourceError
from nebel.collect.http import Web
from nebel.collect.registry import Listing, listed_sources
from nebel.collect.source import Context
from nebel.crawl.runner import describe
from nebel.documents import Document, LanguagePair, Unreadable
from nebel.errors import NebelError, UsageError
from nebel.settings import Settings
from nebel.store.crawl import CrawlMemory
from nebel.store.database import Database
from nebel.store.health import count_set_aside, read_health
from nebel.store.spool import Spool

MOST_CHECK_STEPS = 200
MOST_CHECK_DUDS = 5


@dataclass(frozen=True)
class SourceStatus:
    name: str
    kind: str
    state: str
    problem: str
    last_success: float | None  # seconds since 1970
    next_run: float | None  # None if disabled; a time in the past means as soon as the daemon runs
    documents: int
    set_aside: int
    sentence_pairs: int
    beliefs: int
    spooled: int  # fetched and not yet learnt


def source_statuses(settings: Settings, folder: Path, database: Database) -> list[SourceStatus]:
    return [_status(listing, database) for listing in listed_sources(settings, folder)]


def _status(listing: Listing, database: Database) -> SourceStatus:
    health, options = read_health(database, listing.name), listing.options
    state: str = health.state
    problem = health.problem
    if not options.enabled:
        state, problem = "disabled", ""
    elif health.is_barren(options.patience) and not problem:
        state = "unhealthy"
        problem = f"Its last {health.duds} documents were set aside, the latest being {health.last_dud}"
    return SourceStatus(
        listing.name,
        options.kind,
        state,
        problem,
        health.last_success,
        health.next_run if options.enabled else None,
        health.learnt,
        count_set_aside(database, listing.name),
        health.sentence_pairs,
        health.beliefs,
        sum(Spool(database).backlog(listing.name)),
    )


def fetch_sample(name: str, settings: Settings, folder: Path, languages: LanguagePair) -> Document:
    """A source's first document. It starts from an empty memory, and the workspace's own is untouched."""
    listings = {listing.name: listing for listing in listed_sources(settings, folder)}
    if name not in listings:
        raise UsageError(f"No source is called {name}. This workspace has: {', '.join(listings) or 'none'}.")
    web = Web(settings.contact, settings.daemon.timeout)
    with tempfile.TemporaryDirectory() as scratch:
        database = Database(Path(scratch, "memory.db"))
        memory = CrawlMemory(database, name)
        try:
            return _first(
                listings[name], Context(name, languages, memory, web, Path(scratch, "cache")), memory
            )
        except Exception as error:
            raise NebelError(f"{name}: {describe(error)}") from error
        finally:
            database.close()


def _first(listing: Listing, context: Context, memory: CrawlMemory) -> Document:
    source = listing.kind(listing.options, context)
    duds: list[Document] = []
    problem = "It has nothing to fetch."
    for _ in range(MOST_CHECK_STEPS):
        try:
            documents = source.step()
        except PageError as error:
            if not memory.task:
                raise
            problem = str(error)
            memory.postpone(lambda _: None)
            continue
        memory.commit()
        for document in documents or []:
            if not isinstance(document.content, Unreadable):
                return document
            duds.append(document)
        if documents is None or len(duds) >= MOST_CHECK_DUDS:
            break
    else:
        problem = f"It gave no document within {MOST_CHECK_STEPS} steps."
    if not duds:
        raise SourceError(problem)
    return duds[0]
