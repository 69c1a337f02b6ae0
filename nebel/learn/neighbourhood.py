"""Fetch some source terms' candidates with their rivals. A term's cost does not grow with the store."""

import numpy as np

from nebel.arrays import Floats, Ints
from nebel.evidence import UNIT, Count, Records, find, values_at
from nebel.measures.table import CandidateTable, Knowledge
from nebel.store.counts import Counts
from nebel.store.database import Database

CANDIDATES_PER_TERM = 40


def load_table(database: Database, sources: Ints, knowledge: Knowledge) -> tuple[CandidateTable, Records]:
    """The heaviest candidates of each of the sorted source terms, and their stored records."""
    counts = Counts(database)
    ids, about, source, target = counts.of_sources(sources, CANDIDATES_PER_TERM)
    records = counts.records(ids)
    terms = np.stack([about["source_id"], about["target_id"]], axis=1)

    repeated_words = ids[~records["is_phrase"] & (records["counts"][:, Count.SIGHTINGS] > 1)]
    wholes = counts.heaviest_wholes(repeated_words)
    wholes = wholes[:, np.lexsort((-wholes[1], wholes[0]))].T
    whole = values_at(wholes, find(wholes[:, 0], ids))
    parts = counts.weights(about["parts"]).T
    part = values_at(parts, find(parts[:, 0], about["parts"]))
    seen = counts.occurrences(np.hstack([terms, part[:, :, 2:].reshape(-1, 4)])).astype(np.float32)

    table = CandidateTable(
        id=ids,
        description=about,
        source=source,
        target=target,
        counts=records["counts"].astype(np.float32),
        seen=np.maximum(seen[:, :2], 1),
        sentence_pairs=database.fact("sentence_pairs", 0),
        target_rival=_target_rivals(counts, ids, about["target_id"]),
        whole_weight=whole[:, 1] / UNIT,
        whole_shares=whole[:, 2:] == terms,
        part_weight=part[:, :, 1] / UNIT,
        part_seen=seen[:, 2:].reshape(-1, 2, 2),
        knowledge=knowledge,
    )
    return table, records


def _target_rivals(counts: Counts, ids: Ints, targets: Ints) -> Floats:
    heaviest = counts.heaviest_of_targets(np.unique(targets), 2)
    heaviest = np.vstack([heaviest[:, np.lexsort((-heaviest[2], heaviest[0]))].T, (-1, 0, 0)])
    first = find(heaviest[:-1, 0], targets)
    rival = heaviest[first + (heaviest[first, 1] == ids)]
    return np.where(rival[:, 0] == targets, rival[:, 2], 0) / UNIT
