"""The word-sense API of a workspace. What only training needs is imported when it is asked for."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING

from nebel.disambiguation.corpus import Corpus
from nebel.disambiguation.resources import Resources
from nebel.disambiguation.results import Choice, TrainingReport, Translation
from nebel.disambiguation.texts import Stretch, sentences_in
from nebel.disambiguation.translation import Finding, Translator
from nebel.documents import LanguagePair
from nebel.errors import NebelError, UsageError
from nebel.identity import SOURCE, TARGET, tidy_term
from nebel.senses import reranking
from nebel.senses.knowledge import Context
from nebel.senses.model import Model
from nebel.senses.rules import Rule
from nebel.senses.sentences import Sentence
from nebel.settings import Settings
from nebel.store.database import Database
from nebel.store.sense_models import LEAST_OCCURRENCES, SenseModels, Word
from nebel.text.folding import fold
from nebel.text.languages import identify

if TYPE_CHECKING:
    from nebel.disambiguation.training import Trainer
    from nebel.senses.clustering import Cluster
    from nebel.senses.evaluation import WordEvaluation

_EVALUATED_FROM = 30  # occurrences, when no word is named
_SENTENCES_AT_ONCE = 2000
_WORDS_TO_TELL_LANGUAGE = 300


class Senses:
    """`language` is one of the workspace's two. Left out, it is told from the words."""

    def __init__(self, database: Database, languages: LanguagePair, settings: Settings) -> None:
        self._database, self._languages = database, languages
        self._store, self._resources = SenseModels(database), Resources(languages, settings)

    @property
    def is_trained(self) -> bool:
        return self._store.last_trained_on() == self._resources.grounds

    def translate(self, text: str, *, language: str | None = None, partial: str = "") -> list[Translation]:
        """Each word and phrase of the text, in order. `partial` is a sentence's translation so far."""
        self._need_text()
        side = self._side(language, text)
        stretches = sentences_in(text, self._languages[side])
        if not stretches:
            raise UsageError("The text is empty. Give a sentence to translate.")
        translator = Translator(self._store, self._resources, side, self._partial(partial, stretches, side))
        translations = []
        for start in range(0, len(stretches), _SENTENCES_AT_ONCE):
            batch = stretches[start : start + _SENTENCES_AT_ONCE]
            sentences = self._resources.readers[side].read([stretch.text for stretch in batch])
            for stretch, sentence, findings in zip(
                batch, sentences, translator.findings(sentences), strict=True
            ):
                translations += [_located(finding, sentence, stretch, text) for finding in findings]
        return translations

    def _partial(self, partial: str, stretches: list[Stretch], side: int) -> Sentence | None:
        pieces = sentences_in(partial, self._languages[1 - side])
        if pieces and len(stretches) > 1:
            raise UsageError("A partial translation goes with one sentence. Give the sentences one by one.")
        text = " ".join(piece.text for piece in pieces)
        return self._resources.readers[1 - side].read([text])[0] if text else None

    def train(
        self, *, thorough: bool = True, progress: Callable[[float], None] = lambda share: None
    ) -> TrainingReport:
        """Train the words whose senses or examples changed. Unless `thorough`, a few new examples wait."""
        report = self._trainer(need_text=thorough).train(self._store.due_words(any_change=thorough), progress)
        self._store.finish_training(self._resources.grounds)
        return report

    def rules(self, word: str, *, language: str | None = None, bilingual: bool = False) -> list[Rule]:
        """The word's ordered rules. It is trained first if need be."""
        trainer, found = self._trainer(), self._word(word, language)
        if found in self._store.due_words(any_change=True):
            trainer.train([found])
        packed = self._store.model(found.lemma, found.side, bilingual=bilingual)
        if not packed:
            raise NebelError(_not_ambiguous(found.lemma))
        return Model.unpack(packed).rules

    def evaluate(
        self,
        words: Sequence[str] = (),
        *,
        language: str | None = None,
        bilingual: bool = False,
        progress: Callable[[float], None] = lambda share: None,
    ) -> dict[str, "WordEvaluation"]:
        """Cross-validate the named words, or all frequent ones. `bilingual` adds the target-side context."""
        trainer = self._trainer()
        chosen = list(dict.fromkeys(self._word(word, language) for word in words))
        chosen = chosen or self._store.frequent_words(self._side(language, ""), _EVALUATED_FROM)
        results = {}
        for done, (word, result) in enumerate(trainer.evaluate(chosen, bilingual=bilingual), 1):
            if result:
                results[word.lemma] = result
            elif words:
                raise NebelError(
                    f"{_not_ambiguous(word.lemma)} To be evaluated, it must also be in two works."
                )
            progress(done / len(chosen))
        if not results:
            raise NebelError("No frequent word is ambiguous in two works yet. Learn from more documents.")
        return results

    def cluster(self, word: str, *, language: str | None = None, count: int | None = None) -> list["Cluster"]:
        """Group the word's contexts, labelled or not."""
        from nebel.senses.clustering import MAX_CLUSTERS, cluster
        from nebel.senses.table import Table

        if count is not None and not 1 <= count <= MAX_CLUSTERS:
            raise UsageError(f"Ask for 1 to {MAX_CLUSTERS} clusters.")
        corpus, found = self._trainer().corpus, self._word(word, language)
        ((sample,),) = corpus.samples([found])
        if len(sample.occurrences) < LEAST_OCCURRENCES:
            raise NebelError(f"{found.lemma!r} has under {LEAST_OCCURRENCES} contexts. Learn from more text.")
        sentences = [occurrence.sentence for occurrence in sample.occurrences]
        corpus.add_trees(found.side, dict(zip(sample.places, sentences, strict=True)))
        contexts = [Context(each.sentence, each.position) for each in sample.occurrences]
        facts = [self._resources.facts(context, found.side, True) for context in contexts]
        return cluster(
            Table.of(facts, self._resources.vectors(contexts)), sample.occurrences, sample.labels, count
        )

    def rerank(
        self,
        source: Path,
        nbest: Path,
        *,
        references: Path | None = None,
        weight: float | None = None,
        language: str | None = None,
    ) -> reranking.Reranking:
        """Rank a Moses n-best list again, with `weight` or else the weight that suits `references` best."""
        if (references is None) == (weight is None):
            raise UsageError("Give either references, to tune the feature's weight, or a weight.")
        if not math.isfinite(weight or 0):
            raise UsageError(f"The weight {weight} is not a finite number. Give one such as 0.5.")
        self._need_text()
        numbered = reranking.read_nbest(nbest, self._languages)
        texts = reranking.read_sentences(source, self._languages, max(numbered) + 1)
        wanted = reranking.read_sentences(references, self._languages, len(texts)) if references else []
        side = self._side(language, " ".join(texts[:_WORDS_TO_TELL_LANGUAGE]))
        translator, lists = Translator(self._store, self._resources, side, None), []
        for number, text in enumerate(texts):
            sentences = [stretch.text for stretch in sentences_in(text, self._languages[side])]
            findings = translator.findings(self._resources.readers[side].read(sentences))
            words = [
                f.decision.probabilities for own in findings for f in own if len(f.decision.probabilities) > 1
            ]
            lists.append(
                reranking.with_senses(numbered.get(number, []), words, self._resources.readers[1 - side])
            )
        return reranking.tune(lists, wanted) if weight is None else reranking.rerank(lists, weight)

    def clear_forgotten(self) -> None:
        """Delete what forgotten documents taught. It is out of use already."""
        Corpus(self._database, self._resources.readers).clear_departed()

    def _trainer(self, *, need_text: bool = True) -> "Trainer":
        from nebel.disambiguation.training import Trainer

        if need_text:
            self._need_text()
        trainer = Trainer(self._database, self._resources)
        trainer.take_stock()
        return trainer

    def _need_text(self) -> None:
        if not self._database.fact("sentence_pairs"):
            raise NebelError(
                f"Nothing has been learnt in {self._database.path.parent} yet."
                " Run `nebel learn FOLDER` first, or choose another workspace with --state."
            )

    def _side(self, language: str | None, text: str) -> int:
        if language is None:
            words = re.findall(r"\w+", fold(text[: 10 * _WORDS_TO_TELL_LANGUAGE]))
            return max((SOURCE, TARGET), key=lambda side: self._store.familiarity(words, side))
        known = identify(language)
        if known is None or known.code not in self._languages:
            raise UsageError(
                f"The workspace holds {self._languages}, not {language!r}. Choose one of the two."
            )
        return self._languages.index(known.code)

    def _word(self, typed: str, language: str | None) -> Word:
        """In any inflection. A phrasal verb's senses are among its verb's."""
        form = tidy_term(typed).lower().partition(" ")[0]
        side = self._side(language, typed)
        lemmas = [form, *self._store.lemmas_of(form, fold(form), side)]
        if found := next(filter(None, (self._store.word(lemma, side) for lemma in lemmas)), None):
            return found
        raise NebelError(f"No text of the workspace has the word {typed!r}. Check its spelling and language.")


def _not_ambiguous(lemma: str) -> str:
    return f"{lemma!r} has not been seen with two translations often enough. See `nebel lookup`."


def _located(finding: Finding, sentence: Sentence, stretch: Stretch, text: str) -> Translation:
    start = stretch.origins[sentence.starts[finding.first]][0]
    end = stretch.origins[sentence.ends[finding.last] - 1][1]
    probabilities, reason = finding.decision
    return Translation(
        text[start:end], start, end, finding.term, list(starmap(Choice, probabilities.items())), reason
    )
