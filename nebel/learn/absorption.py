"""Analyse and align a batch, and commit its documents together with their evidence."""

from functools import partial
from pathlib import Path

import numpy as np

from nebel.arrays import Ints, in_threads, offsets_of
from nebel.documents import LanguagePair
from nebel.evidence import Evidence, find
from nebel.identity import SOURCE, TARGET
from nebel.learn.intake import Batch
from nebel.learn.ledger import Revision, totals_of
from nebel.learn.priors import KnownPairs, alignment_prior
from nebel.learn.stages import analyse_side, find_evidence
from nebel.learn.workers import Workers
from nebel.measures.candidates import Extent
from nebel.store.counts import Counts
from nebel.store.database import Database
from nebel.store.documents import Documents, PackedEvidence, pack_evidence
from nebel.store.scores import Scores

PRUNE_FROM = 200_000  # stored sentence pairs; a smaller store needs every sighting, and has room for it


def absorb(
    batch: Batch,
    database: Database,
    workers: Workers,
    languages: LanguagePair,
    models: Path | None,
    seed: KnownPairs,
) -> None:
    documents, counts, arrivals = Documents(database), Counts(database), batch.arrivals
    works = {arrival.stored.work for arrival in arrivals}
    before = [(stored, documents.evidence(stored.id)) for stored in documents.of_works(works)]
    pairs = [pair for arrival in arrivals for pair in arrival.pairs]
    (source, source_forms), (target, target_forms) = workers.together(
        partial(analyse_side, [pair.source for pair in pairs], languages.source, SOURCE, models),
        partial(analyse_side, [pair.target for pair in pairs], languages.target, TARGET, models),
    )
    lemma_ids = source.lemma_ids, target.lemma_ids
    prior = alignment_prior(counts, lemma_ids, totals_of(before), seed, Scores(database).verdicts())
    confidence = np.array([pair.confidence for pair in pairs], np.float32)
    bounds = offsets_of(np.array([len(arrival.pairs) for arrival in arrivals])).tolist()
    extents = [Extent(bounds[n], bounds[n + 1], arrival.one_work) for n, arrival in enumerate(arrivals)]
    ((found, evidence),) = workers.together(
        partial(find_evidence, source, target, prior, confidence, extents)
    )

    replaced = {arrival.stored.id for arrival in arrivals if arrival.replaces}

    def revise() -> Revision:
        arriving = [(arrival.stored, own) for arrival, own in zip(arrivals, evidence, strict=True)]
        return Revision(database, before, replaced, arriving, found)

    def pack(n: int) -> PackedEvidence:
        links = found.firm_links(extents[n])
        return pack_evidence(evidence[n], links, arrivals[n].own_pairs, arrivals[n].repeated_pairs)

    revision = revise()
    size = database.fact("sentence_pairs", 0) + revision.change.sentence_pairs
    if replaced and size >= PRUNE_FROM:
        terms, candidates = revision.one_offs()
        evidence = [
            _without(own, np.setdiff1d(terms, np.concatenate(lemma_ids)), candidates) for own in evidence
        ]
        revision = revise()
    packed = in_threads(pack, range(len(arrivals)))
    with database.transaction():
        for document in replaced:
            documents.remove(document)
        for arrival, blobs in zip(arrivals, packed, strict=True):
            arrival.stored.reread_from = 2 * size + 1
            documents.add(arrival.stored, arrival.content, arrival.pairs, blobs)
        documents.mark_works((mark, work) for mark, marked in batch.marks.items() for work in marked)
        revision.apply()
        counts.add_forms(source_forms + target_forms)


def _without(evidence: Evidence, terms: Ints, candidates: Ints) -> Evidence:
    """Drop phrases that have not recurred while the store doubled. The text stays, so the next re-reading
    sights them again, and since they leave the evidence too, `forget` still subtracts what was added."""
    kept = find(candidates, evidence.candidates["id"]) < 0
    return Evidence(
        evidence.terms[find(terms, evidence.terms["id"]) < 0],
        evidence.candidates[kept],
        evidence.examples[kept],
    )
