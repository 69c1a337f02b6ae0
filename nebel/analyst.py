"""The typed API for analysing and summarising text. A workspace, if there is one, lends its lexicon."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from nebel.disambiguation.texts import MAX_CHARACTERS, MAX_SENTENCE_CHARACTERS
from nebel.discourse import stages
from nebel.discourse.conllu import write_conllu
from nebel.discourse.mentions import Mention
from nebel.discourse.results import Discourse, Extract, Relation
from nebel.discourse.summary import summarise
from nebel.discourse.texts import language_code, language_of_text, sentences_of
from nebel.documents import LanguagePair
from nebel.errors import UsageError
from nebel.seed import SeedEntry, load_seed
from nebel.settings import Settings
from nebel.store.sense_models import SenseModels
from nebel.workspace import DEFAULT_LANGUAGES, Workspace

SUMMARY_SHARE = 0.25
LONGEST_DEFAULT_SUMMARY = 20

_SENTENCES_AT_ONCE = MAX_CHARACTERS // (MAX_SENTENCE_CHARACTERS + 1)


class Analyst:
    """Without a workspace, the built-in seed is the lexicon.

    Each method takes the text's `language` (by default judged from its words), `tokenized` (a sentence to a
    line, tokens between spaces) and `pipeline` (a spaCy pipeline to use instead of Nebel's models).
    """

    def __init__(self, workspace: Workspace | None = None) -> None:
        self._workspace = workspace
        self._settings = workspace.settings if workspace else Settings()
        self._languages: LanguagePair = workspace.languages if workspace else DEFAULT_LANGUAGES

    def analyze(
        self, text: str, *, language: str | None = None, tokenized: bool = False, pipeline: str | None = None
    ) -> Discourse:
        """Entities, roles, relations, chains and the classes of definite descriptions."""
        discourse = stages.report(*self._read(text, language, tokenized, pipeline))
        return replace(discourse, relations=list(self._translate_actions(discourse)))

    def conllu(
        self, text: str, *, language: str | None = None, tokenized: bool = False, pipeline: str | None = None
    ) -> str:
        """The trees, with entities, roles and chains in the last column."""
        return "".join(write_conllu(*self._read(text, language, tokenized, pipeline)))

    def summarize(
        self,
        text: str,
        sentences: int | None = None,
        *,
        language: str | None = None,
        tokenized: bool = False,
        pipeline: str | None = None,
    ) -> list[Extract]:
        """By default a quarter of the sentences, and at most 20."""
        if sentences is not None and sentences < 1:
            raise UsageError("A summary needs at least one sentence.")
        reading, chains = self._read(text, language, tokenized, pipeline)
        default = min(max(1, round(SUMMARY_SHARE * len(reading.sentences))), LONGEST_DEFAULT_SUMMARY)
        return summarise(reading, chains, sentences or default)

    def translations(self, lemmas: Iterable[str], language: str) -> dict[str, list[str]]:
        """Beliefs and then the seed's entries, best first, without those that a reviewer rejected."""
        if language not in self._languages:
            return {}
        side, wanted = self._languages.index(language), set(lemmas)
        seeded: defaultdict[str, list[str]] = defaultdict(list)
        for entry in self._seed:
            terms = (entry.source, entry.target)
            if terms[side] in wanted:
                seeded[terms[side]].append(terms[1 - side])
        stored = SenseModels(self._workspace.database).renderings(wanted, side) if self._workspace else {}
        for lemma, renderings in stored.items():
            judged = {each.translation: each.standing for each in renderings if each.standing is not None}
            unjudged = [translation for translation in seeded[lemma] if translation not in judged]
            seeded[lemma] = [*filter(judged.get, judged), *unjudged]
        return dict(seeded)

    @cached_property
    def _seed(self) -> list[SeedEntry]:
        return sorted(load_seed(self._settings.seed, self._languages), key=lambda entry: -entry.count)

    def _read(
        self, text: str, language: str | None, tokenized: bool, pipeline: str | None
    ) -> tuple[stages.Reading, list[list[Mention]]]:
        code = language_code(language) if language else language_of_text(text)
        models = stages.Models(
            code, pipeline or self._settings.senses.pipelines.get(code), self._settings.models
        )
        reading = stages.read(sentences_of(text, code, tokenized=tokenized), models, tokenized=tokenized)
        lexicon = self.translations((mention.key for mention in reading.mentions), code)
        return reading, stages.link(reading, lexicon)

    def _translate_actions(self, discourse: Discourse) -> Iterator[Relation]:
        """The sense model chooses if it knows the verb; else the lexicon's best translation stands."""
        usual = self.translations((relation.action for relation in discourse.relations), discourse.language)
        chosen = dict(self._choices(discourse))
        for relation in discourse.relations:
            start = discourse.characters[relation.sentence][relation.predicate][0]
            best = next(iter(usual.get(relation.action, ())), None)
            yield replace(relation, translation=chosen.get((relation.sentence, start, relation.action), best))

    def _choices(self, discourse: Discourse) -> Iterator[tuple[tuple[int, int, str], str]]:
        """The translation of each word of the sentences with a relation, by sentence, character and lemma."""
        workspace, texts, language = self._workspace, discourse.sentences, discourse.language
        if not (workspace and language in self._languages and workspace.database.fact("sentence_pairs")):
            return
        related = dict.fromkeys(relation.sentence for relation in discourse.relations)
        numbers = [number for number in related if len(texts[number]) <= MAX_SENTENCE_CHARACTERS]
        for first in range(0, len(numbers), _SENTENCES_AT_ONCE):
            batch = numbers[first : first + _SENTENCES_AT_ONCE]
            starts = list(accumulate((len(texts[number]) + 1 for number in batch), initial=0))
            for word in workspace.senses.translate("\n".join(texts[n] for n in batch), language=language):
                if word.choices:
                    line = bisect_right(starts, word.start) - 1
                    yield (batch[line], word.start - starts[line], word.lemma), word.choices[0].translation
