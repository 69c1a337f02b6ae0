"""Retrain the promoter, score candidates with it, and promote or demote them."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from nebel.arrays import Bools, Floats, Ints
from nebel.documents import LanguagePair
from nebel.evidence import Count, Records, find, values_at
from nebel.identity import digest, pair_id
from nebel.learn.neighbourhood import load_table
from nebel.learn.priors import KnownPairs
from nebel.measures.neural import load_encoder
from nebel.measures.registry import compute
from nebel.measures.table import CandidateTable, Knowledge
from nebel.measures.thesaurus import load_thesaurus
from nebel.promote.bayes import Promoter, train
from nebel.promote.emphasis import NO_EMPHASIS, Emphasis, learn_emphasis
from nebel.promote.lessons import (
    FIRM,
    PRIMER,
    Standing,
    better_of,
    primed_promoter,
    primer,
    strata,
    workspace_lessons,
)
from nebel.promote.rules import rule_terms
from nebel.seed import SeedEntry
from nebel.settings import Settings
from nebel.store.database import Database
from nebel.store.entries import EXPLANATION_SCALE
from nebel.store.scores import Event, Scored, Scores

KNOWN_BELIEFS = 10_000  # the commonest, from which affix patterns and synonyms are learnt
_JUDGED_TERMS = 2000  # at most this many are fetched to teach the promoter
_SAMPLED_TERMS = 5000
_DEMOTION_MARGIN = 0.05  # keeps an entry near the threshold from coming and going
_WORTH_KEEPING = 0.1  # below this, only a word's best candidate is kept as an entry


class Changes(NamedTuple):
    promoted: Ints  # the document of each one's best example
    demoted: int


class _Sample(NamedTuple):
    """Source terms to set the judged entries against. A cycle's own terms are no fair sample."""

    sources: Ints  # the lowest ids, which are hashes
    occasion: str


class Promotion:
    def __init__(
        self,
        database: Database,
        settings: Settings,
        languages: LanguagePair,
        seed: list[SeedEntry],
        known: KnownPairs,
    ) -> None:
        self._database, self._scores, self._threshold = database, Scores(database), settings.threshold
        self._seed_words = [(source, target) for source, target, _ in seed if " " not in source + target]
        self._seed_ids, first = np.unique(pair_id(known.source_id, known.target_id), return_index=True)
        self._seed_counts = known.weight[first]
        source, target = (
            load_thesaurus(settings.thesauri[code], code) if code in settings.thesauri else None
            for code in languages
        )
        options = settings.model_dump_json(include={"threshold", "thesauri", "neural"})
        self.setup = digest(
            options.encode() + self._seed_ids.tobytes() + self._seed_counts.tobytes() + PRIMER.read_bytes()
        )
        encode = None
        if settings.neural.enabled:
            model = settings.neural.model
            encode = partial(self._vectors, model, cache(partial(load_encoder, model)))
        self._knowledge = Knowledge(languages, (), (source, target), encode)

    def grounds(self) -> int:
        """A digest of all, besides the counts, that scores depend on."""
        return digest(b"%d %d" % (self.setup, self._database.fact("verdicts_given", 0)))

    def rescore(self, sources: Ints, *, retrain: bool) -> Changes:
        """Score every contender of these source terms, and store the outcome in one transaction."""
        sample = self._sample_for_emphasis() if retrain else None
        verdicts = self._scores.verdicts()
        sources = np.union1d(sources, verdicts[0, :_JUDGED_TERMS] if retrain else sources)
        if sample and verdicts.size:
            sources = np.union1d(sources, sample.sources)
        table, records = load_table(self._database, sources, self._knowledge)
        was_promoted = self._scores.promoted(sources)
        names: list[str] = []
        terms, confidence = np.zeros((0, 0), np.float32), np.zeros(0)
        if len(table):
            names, terms, confidence = self._judge(table, verdicts, retrain, sample)
        before = find(was_promoted, table.id) >= 0
        promoted = confidence >= self._threshold - _DEMOTION_MARGIN * before
        judged = np.isin(table.id, pair_id(*verdicts[:2]))
        kept = np.flatnonzero(
            promoted
            | judged
            | (confidence >= _WORTH_KEEPING)
            | (~table.is_phrase & (confidence >= table.best_rival(confidence)))
        )
        kept = kept[np.argsort(table.id[kept])]
        rising, falling = np.flatnonzero(promoted & ~before), np.flatnonzero(before & ~promoted)
        vanished = np.setdiff1d(was_promoted, table.id).tolist()
        events = [
            *_events("promoted", table, rising, confidence, names, terms[:, rising]),
            *_events("demoted", table, falling, confidence, names, -terms[:, falling]),
            *(Event(entry, "demoted", 0, "its evidence is gone or outnumbered") for entry in vanished),
        ]
        explanations = np.clip(np.rint(terms[:, kept].T * EXPLANATION_SCALE), -127, 127).astype(
            np.int8, order="C"
        )
        scored = Scored(*(column[kept] for column in _columns(table, records, confidence, promoted)))
        self._scores.replace(sources, scored, names, explanations, events)
        counted = ~table.is_name & ~judged
        return Changes(
            records["examples"]["document"][rising[counted[rising]], 0],
            int(counted[falling].sum()) + len(vanished),
        )

    def _sample_for_emphasis(self) -> _Sample | None:
        """One is due after verdicts, after a change of settings, and each time the store has doubled."""
        occasion = f"{self.grounds()} {self._database.fact('sentence_pairs', 0).bit_length()}"
        if occasion == self._database.fact("emphasised_on"):
            return None
        return _Sample(self._scores.sources_after(-1, _SAMPLED_TERMS), occasion)

    def _judge(
        self, table: CandidateTable, verdicts: Ints, retrain: bool, sample: _Sample | None
    ) -> tuple[list[str], Floats, Floats]:
        """The names of the terms of the log-odds, the terms, and the confidences."""
        values, stratum = compute(table, from_beliefs=False), strata(table)
        seed_counts = values_at(self._seed_counts, find(self._seed_ids, table.id))
        in_seed, fixed = seed_counts > 0, rule_terms(table, seed_counts)
        accepted, rejected = (np.isin(table.id, pair_id(*verdicts[:2, verdicts[2] == n])) for n in (1, 0))

        # A first look, which no belief has a part in, finds the pairs that the text alone makes firm.
        # They stand in for beliefs about new words, and for the seed where there is none.
        firm = primed_promoter(frozenset(values)).confidence(values, stratum, sum(fixed.values())) >= FIRM
        beliefs = (
            self._seed_words
            + self._scores.commonest_beliefs(KNOWN_BELIEFS)
            + table.word_pairs(firm & ~rejected)
        )
        table.knowledge = replace(self._knowledge, beliefs=list(dict.fromkeys(beliefs)))
        values |= compute(table, from_beliefs=True)

        stored = self._database.fact("promoter")
        promoter = Promoter.from_json(stored) if stored else None
        if retrain or promoter is None:
            lessons, held_back = workspace_lessons(table, values, Standing(in_seed, firm, accepted, rejected))
            incumbent = promoter if self._database.fact("swept_with") == self.setup else None
            promoter = better_of(train(primer().plus(lessons)), incumbent, held_back)
            self._database.set_fact("promoter", promoter.to_json())
        names, terms = [*values, *fixed], np.vstack([promoter.terms(values, stratum), *fixed.values()])
        if sample:
            rows = accepted | rejected | np.isin(table.description["source_id"], sample.sources)
            log_odds = promoter.log_odds(terms, stratum)
            learnt = learn_emphasis(
                names, terms[:, rows], log_odds[rows], stratum[rows], accepted[rows], rejected[rows]
            )
            self._database.set_fact("emphasis", json.dumps(learnt))
            self._database.set_fact("emphasised_on", sample.occasion)
        emphasis = Emphasis(*json.loads(self._database.fact("emphasis", json.dumps(NO_EMPHASIS))))
        terms = emphasis.weigh(names, terms)
        return names, terms, expit(promoter.log_odds(terms, stratum) + emphasis.shift(stratum))

    def _vectors(
        self, model: str, encoder: Callable[[], Callable[[list[str]], Floats]], terms: list[str]
    ) -> Floats:
        """Each term is encoded once. Progress is saved as it goes, since a first run takes minutes."""
        vectors = self._scores.vectors(model, terms)
        new = sorted(set(terms) - set(vectors), key=lambda term: (len(term), term))
        for start in range(0, len(new), 2048):
            portion = new[start : start + 2048]
            encoded = dict(zip(portion, encoder()(portion).astype("<f2"), strict=True))
            self._scores.add_vectors(model, encoded)
            vectors |= encoded
        return np.stack([vectors[term] for term in terms])


def _columns(table: CandidateTable, records: Records, confidence: Floats, promoted: Bools) -> Scored:
    return Scored(
        id=table.id,
        source_id=table.description["source_id"],
        target_id=table.description["target_id"],
        source=np.array(table.source, object),
        target=np.array(table.target, object),
        kind=np.array(["word", "phrase", "name"], object)[np.where(table.is_phrase, 1, 2 * table.is_name)],
        source_tag=table.description["tags"][:, 0],
        score=confidence,
        promoted=promoted,
        sightings=records["counts"][:, Count.SIGHTINGS],
        works=records["counts"][:, Count.WORKS],
        first_seen=records["first_seen"],
        varieties=records["varieties"],
    )


def _events(
    event: str, table: CandidateTable, rows: Ints, confidence: Floats, names: list[str], terms: Floats
) -> list[Event]:
    """Each with the three measures that pushed it hardest."""
    if not len(rows):
        return []
    labels = np.array([name.replace("_", " ") for name in names], object)
    reasons = map(", ".join, labels[np.argsort(-terms.T, axis=1)[:, :3]].tolist())
    return [
        Event(entry, event, score, reason)
        for entry, score, reason in zip(
            table.id[rows].tolist(), confidence[rows].tolist(), reasons, strict=True
        )
    ]
