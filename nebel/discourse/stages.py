"""The stages in their order, from sentences to a `Discourse`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nebel.discourse.coreference import find_chains, load_classifier
from nebel.discourse.descriptions import class_descriptions
from nebel.discourse.endings import Ending, choose_endings, with_sure_spans
from nebel.discourse.entities import Name, find_names, names_by_pipeline
from nebel.discourse.linear import load_linear
from nebel.discourse.mentions import Mention, find_mentions
from nebel.discourse.pairs import Translations
from nebel.discourse.relations import find_relations
from nebel.discourse.results import Argument, Description, Discourse, Entity, Proposition, Span
from nebel.discourse.roles import Frame, argument_extent, find_frames
from nebel.discourse.wordlists import SHIPPED_MODELS, Wordlists, find_model, load_wordlists
from nebel.discourse.words import Sentence, Word, read_sentences
from nebel.errors import UsageError
from nebel.syntax.parser import has_parser
from nebel.text.languages import language_name


@dataclass(frozen=True)
class Models:
    """Where a language's parser and entity model come from."""

    language: str
    pipeline: str | None = None
    folder: Path | None = None


@dataclass(frozen=True)
class Reading:
    """A text with its names and mentions."""

    language: str
    lists: Wordlists
    sentences: list[Sentence]
    names: list[Name]
    mentions: list[Mention]
    endings: dict[Mention, Ending]


def read(texts: Sequence[str], models: Models, *, tokenized: bool = False) -> Reading:
    """Raises `UsageError` if the language lacks a parser or an entity model."""
    language, folder = models.language, models.folder
    own_entities = find_model(language, "entities.json", folder)
    parser, recogniser = _pipelines(models, own_entities is not None)
    sentences, analysis = read_sentences(texts, language, tokenized=tokenized, pipeline=parser, models=folder)
    if recogniser:
        names = names_by_pipeline(analysis, recogniser)
    else:
        assert own_entities
        names = find_names(sentences, load_linear(own_entities), language, folder)
    lists = load_wordlists(language, folder)
    mentions = find_mentions(sentences, names, lists)
    own_endings = find_model(language, "endings.json", folder)
    endings = choose_endings(sentences, mentions, load_linear(own_endings) if own_endings else None)
    return Reading(language, lists, sentences, names, mentions, endings)


def _pipelines(models: Models, has_entities: bool) -> tuple[str | None, str | None]:
    """The pipelines that parse and that find entities. Nebel's own models do what the named one cannot."""
    parses = has_parser(models.language, models=models.folder)
    if models.pipeline is None:
        if not (parses and has_entities):
            raise UsageError(
                f"Nebel has no {'entity model' if parses else 'parser'} for {language_name(models.language)}."
                " Install a spaCy pipeline for it (https://spacy.io/models) and name it with --pipeline NAME,"
                f' or under [senses] in nebel.toml with pipelines = {{ {models.language} = "NAME" }}.'
                " If the text is in another language, say which with --language."
            )
        return None, None
    from nebel.syntax.pipelines import Annotation, provides

    return (
        None if parses and not provides(models.pipeline, Annotation.PARSER) else models.pipeline,
        None
        if has_entities and not provides(models.pipeline, Annotation.ENTITY_RECOGNISER)
        else models.pipeline,
    )


def link(reading: Reading, translations: Translations) -> list[list[Mention]]:
    """The classifier has no feature that is a word, so the one fitted on Portuguese serves any language."""
    classifier = load_classifier(SHIPPED_MODELS / "coreference.json")
    return find_chains(reading.mentions, reading.endings, classifier, translations)


def frames_of(reading: Reading) -> list[Frame]:
    people = {mention.head for mention in reading.mentions if mention.kind in ("PER", "ORG")}
    return [frame for sentence in reading.sentences for frame in find_frames(sentence, reading.lists, people)]


def report(reading: Reading, chains: list[list[Mention]]) -> Discourse:
    sentences, frames = reading.sentences, frames_of(reading)

    def span(sentence: int, start: int, end: int) -> tuple[int, int, int, str]:
        return sentence, *sentences[sentence].token_range(start, end), sentences[sentence].quote(start, end)

    def argument(head: Word | None, verb: Word) -> Argument | None:
        if head is None:
            return None
        return Argument(
            *span(head.sentence, *argument_extent(head, verb, sentences[head.sentence])), head.token
        )

    relations = find_relations(sentences, frames, reading.mentions, chains, reading.lists)
    statuses = class_descriptions(reading.mentions, chains, load_linear(SHIPPED_MODELS / "descriptions.json"))
    return Discourse(
        language=reading.language,
        sentences=[sentence.text for sentence in sentences],
        tokens=[[sentence.text[start:end] for start, end in sentence.bounds] for sentence in sentences],
        entities=[Entity(*span(name.sentence, name.start, name.end), name.type) for name in reading.names],
        roles=[
            Proposition(
                frame.verb.sentence,
                frame.verb.token,
                frame.verb.lemma,
                argument(frame.arg0, frame.verb),
                argument(frame.arg1, frame.verb),
                frame.negated,
            )
            for frame in frames
        ],
        relations=list(relations),
        chains=[
            [Span(*span(m.sentence, m.start, reading.endings[m].end)) for m in chain]
            for chain in with_sure_spans(chains, reading.endings)
        ],
        descriptions=[Description(*span(m.sentence, m.start, m.end), status) for m, status in statuses],
        characters=[sentence.bounds for sentence in sentences],
    )
