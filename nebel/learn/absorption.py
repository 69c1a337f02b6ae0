"""Analyse and align a batch, and commit its documents together with their evidence."""

from pathlib import Path

import numpy as np

from nebel.align.words.aligner import link_words
from nebel.align.words.corpus import Side
from nebel.arrays import in_threads, offsets_of
from nebel.documents import LanguagePair
from nebel.identity import SOURCE, TARGET
from nebel.learn.intake import Batch
from nebel.learn.ledger import Revision, totals_of
from nebel.learn.priors import KnownPairs, alignment_prior
from nebel.measures.candidates import Candidates, Extent
from nebel.measures.terms import Terms, find_terms
from nebel.store.counts import Counts
from nebel.store.database import Database
from nebel.store.documents import Documents, PackedEvidence, pack_evidence
from nebel.store.scores import Scores
from nebel.text.analysis import analyse
from nebel.text.folding import fold
from nebel.tune import P


def absorb(
    batch: Batch, database: Database, languages: LanguagePair, models: Path | None, seed: KnownPairs
) -> None:
    documents, counts, arrivals = Documents(database), Counts(database), batch.arrivals
    works = {arrival.stored.work for arrival in arrivals}
    before = [(stored, documents.evidence(stored.id)) for stored in documents.of_works(works)]
    pairs = [pair for arrival in arrivals for pair in arrival.pairs]

    def terms_of(side: int) -> Terms:
        sentences = [pair.target if side else pair.source for pair in pairs]
        return find_terms(analyse(sentences, languages[side], models=models), languages[side], side)

    source, target = in_threads(terms_of, (SOURCE, TARGET))
    lemma_ids = source.lemma_ids, target.lemma_ids
    prior = alignment_prior(counts, lemma_ids, totals_of(before), seed, Scores(database).verdicts())
    links = link_words(_side(source), _side(target), prior, P("least", 0.1))
    found = Candidates(source, target, links, np.array([pair.confidence for pair in pairs], np.float32))
    bounds = offsets_of(np.array([len(arrival.pairs) for arrival in arrivals])).tolist()
    extents = [Extent(bounds[n], bounds[n + 1], arrival.one_work) for n, arrival in enumerate(arrivals)]
    evidence = found.evidence(extents)

    def pack(n: int) -> PackedEvidence:
        return pack_evidence(
            evidence[n], found.firm_links(extents[n]), arrivals[n].own_pairs, arrivals[n].repeated_pairs
        )

    packed = in_threads(pack, range(len(arrivals)))
    replaced = {arrival.stored.id for arrival in arrivals if arrival.replaces}
    arriving = [(arrival.stored, own) for arrival, own in zip(arrivals, evidence, strict=True)]
    revision = Revision(database, before, replaced, arriving, found)
    forms = sorted(_forms(source, SOURCE) + _forms(target, TARGET))
    size = database.fact("sentence_pairs", 0) + revision.change.sentence_pairs
    with database.transaction():
        for document in replaced:
            documents.remove(document)
        for arrival, blobs in zip(arrivals, packed, strict=True):
            arrival.stored.reread_from = 2 * size + 1
            documents.add(arrival.stored, arrival.content, arrival.pairs, blobs)
        documents.mark_works((mark, work) for mark, marked in batch.marks.items() for work in marked)
        revision.apply()
        counts.add_forms(forms)


def _side(terms: Terms) -> Side:
    return Side(terms.offsets, terms.analysis.lemma, list(map(fold, terms.analysis.lemmas)))


def _forms(terms: Terms, side: int) -> list[tuple[str, int, str, str, int]]:
    """Each way that a word is written, with its lemma, so that look-up needs no language model."""
    analysis = terms.analysis
    readings = np.unique((analysis.tokens.form.astype(np.int64) << 32 | analysis.lemma)[terms.is_word])
    distinct = {(analysis.tokens.forms[key >> 32].lower(), key & 0xFFFFFFFF) for key in readings.tolist()}
    ids = terms.lemma_ids.tolist()
    return [(fold(form), side, form, analysis.lemmas[lemma], ids[lemma]) for form, lemma in distinct]
