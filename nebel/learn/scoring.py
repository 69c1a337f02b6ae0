"""Which entries are due to be scored: those whose counts changed, and a sweep through all the rest."""

from collections import Counter
from itertools import count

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
# In source terms. New documents wait for an idle cycle to end, and a person for `nebel learn`.
_SWEEP_PER_CYCLE, SWEEP_WHEN_IDLE, _SWEEP_AFTER_LEARNING = 300, 5000, 40_000
# The sweep goes round and round the ids, so that none starves however often it is called for anew.
_LAST_ID = (1 << 63) - 1


def score_due(
    database: Database, promotion: Promotion, report: CycleReport, *, sweep: int = 0, finish: bool = True
) -> bool:
    """Score what has changed, and a little of the rest or else `sweep` terms. Says if anything was due."""
    scores, fact, grounds = Scores(database), database.fact, promotion.grounds()
    size, renewed = fact("sentence_pairs", 0), grounds != fact("scored_on")
    stale = scores.stale_sources(_TERMS_AT_ONCE)
    arrived = sum(outcome.sentence_pairs for outcome in report.outcomes)
    # A little new text hardly moves a common word, yet common words have the most candidates. They can
    # wait for the sweep or an idle cycle, which keeps a cycle's cost level as the store grows.
    put_off = not finish and 0 < arrived < _SMALL_CYCLE * size
    if put_off:
        stale = stale[Counts(database).occurrences(stale) < _WELL_KNOWN]
    sweep_anew = renewed or size > GROWTH * fact("swept_at", 0)
    cursor, ids_left = fact("sweep_cursor", -1), _LAST_ID if sweep_anew else fact("sweep_left", _LAST_ID)
    if not len(stale) and not (sweep and ids_left):
        return False
    limit = sweep or _SWEEP_PER_CYCLE
    # Before the first promoter every term is stale, so that scoring them is the sweep.
    swept = scores.sources_after(cursor, limit) if ids_left and fact("promoter") else stale[:0]
    sources, retrain, promoted = np.union1d(stale, swept), renewed or len(stale) > 0, Counter[int]()
    while len(sources):
        changes = promotion.rescore(sources, retrain=retrain)
        promoted.update(changes.promoted.tolist())
        report.demoted += changes.demoted
        sources, retrain = scores.stale_sources(0 if put_off else _TERMS_AT_ONCE), False
    reached = int(swept[-1]) if len(swept) == limit else _LAST_ID
    ids_left = max(ids_left - (reached - cursor), 0)
    with database.transaction():
        database.set_fact("scored_on", grounds)
        database.set_fact("sweep_cursor", -1 if reached == _LAST_ID else reached)
        database.set_fact("sweep_left", ids_left)
        if sweep_anew:
            database.set_fact("swept_at", size)
        if not ids_left:
            database.set_fact("swept_on", grounds)
            database.set_fact("swept_with", promotion.setup)
    report.promoted += promoted.total()
    for document, origin in Documents(database).origins(list(promoted)):
        report.promoted_by_origin[origin] = report.promoted_by_origin.get(origin, 0) + promoted[document]
    return True


def score_all_due(database: Database, promotion: Promotion, report: CycleReport) -> None:
    """Also sweep: all of the store after a change of settings, and a bounded part of it after verdicts.

    The judged terms themselves are stale. The others move only as far as the promoter has.
    """
    score_due(database, promotion, report)
    steps = count() if database.fact("swept_with") != promotion.setup else range(2)
    for _ in steps:
        if database.fact("swept_on") == promotion.grounds():
            return
        if not score_due(database, promotion, report, sweep=_SWEEP_AFTER_LEARNING // 2):
            return
