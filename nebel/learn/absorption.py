"""Analyse and align a batch, and commit its documents together with their evidence."""

from collections.abc import Callable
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
from nebel.learn.stages import AnalysedSide, analyse_side, find_evidence
from nebel.learn.workers import Workers
from nebel.measures.candidates import Extent
from nebel.store.counts import Counts
from nebel.store.database import Database
from nebel.store.documents import Documents, PackedEvidence, pack_evidence
from nebel.store.scores import Scores

PRUNE_FROM = 200_000  # stored sentence pairs; a smaller store needs every sighting, and has room for it


class Absorber:
    """Takes batches in turn. While one is aligned and committed, the workers analyse the next."""

    def __init__(
        self,
        database: Database,
        workers: Workers,
        languages: LanguagePair,
        models: Path | None,
        seed: KnownPairs,
    ) -> None:
        self._database, self._workers, self._seed = database, workers, seed
        self._languages, self._models = languages, models
        self._documents, self._counts = Documents(database), Counts(database)
        self._waiting: Callable[[], None] | None = None
        self.batch = Batch(self._documents)

    def advance(self) -> None:
        """Start on the batch, commit the one before it, and open another."""
        earlier, self._waiting = self._waiting, self._start(self.batch) if self.batch.arrivals else None
        self.batch = Batch(self._documents, after=self.batch)
        if earlier:
            earlier()

    def finish(self) -> None:
        self.advance()
        self.advance()

    def _start(self, batch: Batch) -> Callable[[], None]:
        pairs = [pair for arrival in batch.arrivals for pair in arrival.pairs]
        languages, models = self._languages, self._models
        source = partial(analyse_side, [pair.source for pair in pairs], languages.source, SOURCE, models)
        target = partial(analyse_side, [pair.target for pair in pairs], languages.target, TARGET, models)
        of_source = self._workers.start(source)
        if self._waiting or self._workers.have_long_run:
            of_target = self._workers.start(target)
            return lambda: self._absorb(batch, of_source(), of_target())
        analysed = self._workers.run_now(target)
        return lambda: self._absorb(batch, of_source(), analysed)

    def _absorb(self, batch: Batch, source: AnalysedSide, target: AnalysedSide) -> None:
        database, documents, arrivals = self._database, self._documents, batch.arrivals
        works = {arrival.stored.work for arrival in arrivals}
        before = [(stored, documents.evidence(stored.id)) for stored in documents.of_works(works)]
        lemma_ids = source.terms.lemma_ids, target.terms.lemma_ids
        prior = alignment_prior(
            self._counts, lemma_ids, totals_of(before), self._seed, Scores(database).verdicts()
        )
        confidence = np.array([pair.confidence for arrival in arrivals for pair in arrival.pairs], np.float32)
        bounds = offsets_of(np.array([len(arrival.pairs) for arrival in arrivals])).tolist()
        extents = [Extent(bounds[n], bounds[n + 1], arrival.one_work) for n, arrival in enumerate(arrivals)]
        found, evidence = self._workers.run_now(
            partial(find_evidence, source.terms, target.terms, prior, confidence, extents)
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
            phrases = np.setdiff1d(terms, np.concatenate(lemma_ids))
            evidence = [_without(own, phrases, candidates) for own in evidence]
            revision = revise()
        packed = in_threads(pack, range(len(arrivals)))
        with database.bulk_transaction():
            released = [documents.remove(document) for document in replaced]
            for arrival, blobs in zip(arrivals, packed, strict=True):
                arrival.stored.reread_from = 2 * size + 1
                documents.add(arrival.stored, arrival.content, arrival.pairs, blobs)
            documents.revise_known_pairs([arrival.own_pairs for arrival in arrivals], released)
            documents.mark_works((mark, work) for mark, marked in batch.own.marks.items() for work in marked)
            revision.apply()
            self._counts.add_forms(source.forms + target.forms)


def _without(evidence: Evidence, terms: Ints, candidates: Ints) -> Evidence:
    """Drop phrases that have not recurred while the store doubled. The text stays, so the next re-reading
    sights them again, and since they leave the evidence too, `forget` still subtracts what was added."""
    kept = find(candidates, evidence.candidates["id"]) < 0
    return Evidence(
        evidence.terms[find(terms, evidence.terms["id"]) < 0],
        evidence.candidates[kept],
        evidence.examples[kept],
    )
