"""Keep the stored counts equal to the evidence of the stored documents, as documents come and go."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

import numpy as np

from nebel.evidence import (
    CANDIDATE_COUNT,
    EXAMPLES_KEPT,
    TERM_COUNT,
    Count,
    Evidence,
    Records,
    best_examples,
    combine,
    find,
    negated,
    of_work,
)
from nebel.identity import SOURCE, TARGET, pair_id
from nebel.measures.candidates import Candidates
from nebel.store.counts import Contenders, Counts
from nebel.store.database import Database
from nebel.store.documents import Documents, StoredDocument
from nebel.store.scores import Scores

_SEARCHED_AT_ONCE = 50  # documents

Release = tuple[StoredDocument, Evidence]


class Totals(NamedTuple):
    terms: Records
    candidates: Records
    sentence_pairs: int


def totals_of(added: Sequence[Release], subtracted: Sequence[Release] = ()) -> Totals:
    """What some documents count for, less what others do. Each list must hold whole works."""
    terms, candidates, pairs = [], [], 0
    for releases, sign in ((added, 1), (subtracted, -1)):
        works = defaultdict(list)
        for release in releases:
            works[release[0].work].append(release)
        for work in works.values():
            term_counts = of_work([evidence.terms for _, evidence in work], TERM_COUNT)
            counts = of_work([evidence.candidates for _, evidence in work], CANDIDATE_COUNT)
            terms.append(term_counts if sign > 0 else negated(term_counts))
            candidates.append(counts if sign > 0 else negated(counts))
            pairs += sign * max(document.sentence_pairs for document, _ in work)
    return Totals(combine(terms, np.add, TERM_COUNT), combine(candidates, np.add, CANDIDATE_COUNT), pairs)


def contending(records: Records) -> Records:
    """Every pair of words is worth scoring, and a phrase once it has been seen twice."""
    return records["counts"][:, Count.SIGHTINGS] > records["is_phrase"]


class Revision:
    """A change to the stored counts. It is worked out first, so that the write lock is held briefly."""

    def __init__(
        self,
        database: Database,
        before: Sequence[Release],
        leaving: Collection[int],
        arriving: Sequence[Release] = (),
        found: Candidates | None = None,
    ) -> None:
        """`before` is every stored release of the works concerned; `leaving` has the ids of some."""
        self._database, self._counts = database, Counts(database)
        staying = [release for release in before if release[0].id not in leaving]
        self.change = totals_of([*staying, *arriving], before)
        self._ids = ids = self.change.candidates["id"]
        self._records = records = self._counts.records(ids)
        self._existed, self._contended = records["counts"][:, Count.SIGHTINGS] > 0, contending(records)
        records["counts"] += self.change.candidates["counts"]
        records["examples"][np.isin(records["examples"]["document"], list(leaving))] = 0
        self._add_provenance(arriving)
        self._newcomers = None
        if found:
            sightings = found.sightings_of(ids)
            records["is_phrase"][sightings >= 0] = found.is_phrase(sightings[sightings >= 0])
            new = contending(records) & ~self._contended
            texts = found.texts(sightings[new], SOURCE), found.texts(sightings[new], TARGET)
            self._newcomers = Contenders(ids[new], found.describe(sightings[new]), *texts)

    def one_offs(self) -> tuple[Records, Records]:
        """The sorted ids of the terms and the unjudged phrase candidates that would be held just once."""
        terms = self.change.terms
        once = self._counts.occurrences(terms["id"]) + terms["counts"][:, 0] == 1
        phrases = self._ids[(self._records["counts"][:, Count.SIGHTINGS] == 1) & self._records["is_phrase"]]
        return terms["id"][once], np.setdiff1d(phrases, pair_id(*Scores(self._database).verdicts()[:2]))

    def retrace(self, leaving: Collection[StoredDocument]) -> None:
        """Find anew the dates, varieties and examples that only the leaving documents may have given.

        No index says which documents have a candidate, so their ids are searched until nothing is in doubt.
        """
        records, documents = self._records, Documents(self._database)
        gone, dates = {one.id for one in leaving}, [one.learnt_at for one in leaving]
        bit_of, earliest = cache(documents.variety_bit), min(dates)
        bits = reduce(or_, (bit_of(one.variety) for one in leaving))
        possible = records["varieties"].copy()
        records["varieties"][possible & (possible - 1) != 0] &= ~np.uint32(bits)
        records["first_seen"][np.isin(records["first_seen"], dates)] = 0
        rows = np.flatnonzero(records["counts"][:, Count.SIGHTINGS] > 0)
        # An older document has what a leaving one saw first only if it was read again since.
        staying = (
            one
            for older in (False, True)
            for one in documents
            if one.id not in gone and (one.learnt_at < earliest) == older
        )
        while portion := list(islice(staying, _SEARCHED_AT_ONCE)):
            lost = (records["examples"]["quality"][rows, 0] == 0) | (records["first_seen"][rows] == 0)
            rows = rows[lost | (records["varieties"][rows] != possible[rows])]
            if not len(rows):
                return
            wanted, releases = self._ids[rows], []
            for one in portion if lost.any() else (one for one in portion if bit_of(one.variety) & bits):
                if (concerned := find(wanted, documents.candidate_ids(one.id)) >= 0).any():
                    terms, candidates, examples = documents.evidence(one.id)
                    releases.append((one, Evidence(terms[:0], candidates[concerned], examples[concerned])))
            if releases:
                self._add_provenance(releases)

    def _add_provenance(self, releases: Sequence[Release]) -> None:
        records, documents = self._records, Documents(self._database)
        first_seen, varieties = records["first_seen"].copy(), records["varieties"].copy()
        held = np.nonzero(records["examples"]["quality"])
        owners, examples = [held[0]], [records["examples"][held]]
        bits = {name: documents.variety_bit(name) for name in dict.fromkeys(d.variety for d, _ in releases)}
        for document, evidence in releases:
            rows = find(self._ids, evidence.candidates["id"])
            first_seen[rows[first_seen[rows] == 0]] = document.learnt_at
            varieties[rows] |= bits[document.variety]
            offered = evidence.examples.copy()
            offered["document"] = document.id
            offered[(records["examples"]["document"][rows] == document.id).any(axis=1)] = 0  # it has those
            owners.append(np.repeat(rows, evidence.examples.shape[1]))
            examples.append(offered.ravel())
        records["first_seen"], records["varieties"] = first_seen, varieties
        records["examples"] = best_examples(
            np.concatenate(owners), np.concatenate(examples), len(records), EXAMPLES_KEPT
        )

    def apply(self) -> None:
        ids, records = self._ids, self._records
        exists, contends = records["counts"][:, Count.SIGHTINGS] > 0, contending(records)
        weights, stays = records["counts"][:, Count.WEIGHT], contends & self._contended
        with self._database.transaction():
            self._counts.add_terms(self.change.terms)
            self._counts.put_records(ids[exists], records[exists], int(np.sum(exists & ~self._existed)))
            self._counts.remove_records(ids[~exists])
            self._counts.reweigh_contenders(ids[stays], weights[stays], ids[self._contended & ~contends])
            if self._newcomers:
                self._counts.add_contenders(self._newcomers, weights[contends & ~self._contended])
            self._database.add_to_fact("sentence_pairs", self.change.sentence_pairs)
