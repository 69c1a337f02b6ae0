"""Which entries are due to be scored: those whose counts changed, and a sweep through all the rest."""

from collections import Counter

import numpy as np

from nebel.learn.promotion import Promotion
from nebel.reports import CycleReport
from nebel.store.counts import Counts
from nebel.store.database import Database
from nebel.store.documents import Documents
from nebel.store.scores import Scores

GROWTH = 1.25  # by which the store grows before every entry is scored afresh
_TERMS_AT_ONCE = 40_000
_SMALL_CYCLE = 0.02  # of the store
_WELL_KNOWN = 300  # sentence pairs
_SWEEP_PER_CYCLE, _SWEEP_WHEN_IDLE = 300, 20_000  # source terms


def score_due(
    database: Database, promotion: Promotion, report: CycleReport, *, sweep: bool = False, finish: bool = True
) -> bool:
    """Score what has changed and a little of the rest; with `sweep`, more of it. Says if anything was due."""
    scores, fact, grounds = Scores(database), database.fact, promotion.grounds()
    size, renewed = fact("sentence_pairs", 0), grounds != fact("scored_on")
    stale = scores.stale_sources(_TERMS_AT_ONCE)
    arrived = sum(outcome.sentence_pairs for outcome in report.outcomes)
    # A little new text hardly moves a common word, yet common words have the most candidates. They can
    # wait for the sweep or an idle cycle, which keeps a cycle's cost level as the store grows.
    put_off = not finish and 0 < arrived < _SMALL_CYCLE * size
    if put_off:
        stale = stale[Counts(database).occurrences(stale) < _WELL_KNOWN]
    cursor = -1 if renewed or size > GROWTH * fact("swept_at", 0) else fact("sweep_cursor")
    if not len(stale) and not (sweep and cursor is not None):
        return False
    limit = _SWEEP_WHEN_IDLE if sweep else _SWEEP_PER_CYCLE
    # Before the first promoter every term is stale, so that scoring them is the sweep.
    swept = scores.sources_after(cursor, limit) if cursor is not None and fact("promoter") else stale[:0]
    sources, retrain, promoted = np.union1d(stale, swept), renewed or len(stale) > 0, Counter[int]()
    while len(sources):
        changes = promotion.rescore(sources, retrain=retrain)
        promoted.update(changes.promoted.tolist())
        report.demoted += changes.demoted
        sources, retrain = scores.stale_sources(0 if put_off else _TERMS_AT_ONCE), False
    with database.transaction():
        database.set_fact("scored_on", grounds)
        if cursor == -1:
            database.set_fact("swept_at", size)
        database.set_fact("sweep_cursor", int(swept[-1]) if len(swept) == limit else None)
        if len(swept) < limit:
            database.set_fact("swept_on", grounds)
    report.promoted += promoted.total()
    for document, origin in Documents(database).origins(list(promoted)):
        report.promoted_by_origin[origin] = report.promoted_by_origin.get(origin, 0) + promoted[document]
    return True


def score_all_due(database: Database, promotion: Promotion, report: CycleReport) -> None:
    """Also finish the sweep, if verdicts or settings have changed since the last whole one."""
    renewed = promotion.grounds() != database.fact("swept_on")
    while score_due(database, promotion, report, sweep=renewed):
        pass
