"""The typed API for analysing and summarising text. A workspace, if there is one, lends its lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from nebel.disambiguation.texts import MAX_SENTENCE_CHARACTERS
from nebel.discourse import stages
from nebel.discourse.conllu import write_conllu
from nebel.discourse.mentions import Mention
from nebel.discourse.results import Discourse, Extract, Relation
from nebel.discourse.summary import summarise
from nebel.discourse.texts import DEFAULT_LANGUAGE, MAX_BYTES, language_of_text, sentences_of
from nebel.documents import LanguagePair
from nebel.errors import NebelError, UsageError
from nebel.formats.decoding import decode
from nebel.seed import SeedEntry, load_seed
from nebel.settings import Settings
from nebel.store.sense_models import SenseModels
from nebel.text.languages import identify, language_of
from nebel.workspace import DEFAULT_LANGUAGES, Workspace

SUMMARY_SHARE = 0.25
LONGEST_DEFAULT_SUMMARY = 20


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
        code = _code(language) if language else language_of_text(text)
        models = stages.Models(
            code, pipeline or self._settings.senses.pipelines.get(code), self._settings.models
        )
        reading = stages.read(sentences_of(text, code, tokenized=tokenized), models, tokenized=tokenized)
        lexicon = self.translations((mention.key for mention in reading.mentions), code)
        return reading, stages.link(reading, lexicon)

    def _translate_actions(self, discourse: Discourse) -> Iterator[Relation]:
        """The sense model chooses if it knows the verb; else the lexicon's best translation stands."""
        usual = self.translations((relation.action for relation in discourse.relations), discourse.language)
        for sentence, relations in groupby(discourse.relations, lambda relation: relation.sentence):
            chosen = self._choices(discourse.sentences[sentence], discourse.language)
            for relation in relations:
                start = discourse.characters[sentence][relation.predicate][0]
                choices = chosen.get((start, relation.action)) or usual.get(relation.action, [])
                yield replace(relation, translation=next(iter(choices), None))

    def _choices(self, sentence: str, language: str) -> dict[tuple[int, str], list[str]]:
        """The ranked translations of each word, by its first character and its lemma."""
        workspace = self._workspace
        learnt = workspace and language in self._languages and workspace.database.fact("sentence_pairs")
        if not (workspace and learnt) or len(sentence) > MAX_SENTENCE_CHARACTERS:
            return {}
        return {
            (word.start, word.lemma): [choice.translation for choice in word.choices]
            for word in workspace.senses.translate(sentence, language=language)
        }


def decode_text(content: bytes, path: Path, language: str | None = None) -> tuple[str, str]:
    """A file's text and its language: the one given, else what its name and its words say."""
    if len(content) > MAX_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Give it in parts.")
    named = _code(language) if language else found.code if (found := language_of(path)) else None
    text = decode(content, [named or DEFAULT_LANGUAGE])
    if text.count("\0") + text.count("\ufffd") > len(text) / 50:
        raise NebelError(f"{path} is not plain text. Save it as text, in UTF-8.")
    return text, named if language and named else language_of_text(text, named)


def _code(language: str) -> str:
    if known := identify(language):
        return known.code
    raise UsageError(f"{language!r} is not a language. Give a code, such as pt.")
