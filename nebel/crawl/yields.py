"""What each source's documents were worth, and the share of the crawl that this earns."""

import logging
import time
from collections.abc import Mapping

from nebel.crawl.runner import HOUR
from nebel.reports import CycleReport
from nebel.store.database import Database
from nebel.store.health import Health, read_health, update_health
from nebel.text.folding import printable

FADING = 0.8  # what is left of a source's recent yield after each cycle that it feeds
SMALLEST_SHARE, LARGEST_SHARE = 0.25, 4
PRIOR_PAIRS = 500  # a source counts as average until it has given about this many

log = logging.getLogger(__name__)


def credit(database: Database, report: CycleReport, patience: Mapping[str, int]) -> None:
    """Add a cycle to its sources' records, and rest any that has run out of patience."""
    for name in {outcome.origin for outcome in report.outcomes}:
        health = read_health(database, name)
        outcomes = [outcome for outcome in report.outcomes if outcome.origin == name]
        learnt = [outcome for outcome in outcomes if outcome.status == "learnt"]
        pairs = sum(outcome.sentence_pairs for outcome in learnt)
        beliefs = report.promoted_by_origin.get(name, 0)
        duds, last_dud = health.duds, health.last_dud
        for outcome in outcomes:
            if outcome.status == "set aside":
                duds, last_dud = duds + 1, printable(f"{outcome.name}: {outcome.reason}")
            elif outcome.status == "learnt":
                duds = 0
        barren = 0 < patience.get(name, 0) <= duds
        if barren and not health.is_barren(patience[name]):
            log.warning("%s is unhealthy: its last %d documents were set aside. It rests.", name, duds)
        update_health(
            database,
            name,
            duds=duds,
            last_dud=last_dud,
            rests_until=time.time() + HOUR if barren else 0,
            learnt=health.learnt + len(learnt),
            sentence_pairs=health.sentence_pairs + pairs,
            beliefs=health.beliefs + beliefs,
            recent_pairs=FADING * health.recent_pairs + pairs,
            recent_beliefs=FADING * health.recent_beliefs + beliefs,
        )


def shares(healths: list[Health]) -> dict[str, float]:
    """Each source's recent beliefs per sentence pair, against that of all together."""
    overall = sum(health.recent_beliefs for health in healths) / max(
        1, sum(health.recent_pairs for health in healths)
    )

    def share(health: Health) -> float:
        rate = (health.recent_beliefs + PRIOR_PAIRS * overall) / (health.recent_pairs + PRIOR_PAIRS)
        return min(max(rate / overall, SMALLEST_SHARE), LARGEST_SHARE)

    return {health.name: share(health) if overall else 1 for health in healths}
