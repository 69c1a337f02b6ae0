"""Senseval's lexical-sample files."""

import gzip
import html
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from nebel.errors import NebelError, UnusableDocumentError
from nebel.formats.decoding import decode
from nebel.formats.streams import read_whole
from nebel.identity import tidy_term
from nebel.senses.evaluation import best_senses
from nebel.senses.knowledge import Context
from nebel.senses.learning import Examples, learnable, train
from nebel.senses.sentences import Reader
from nebel.text.sentences import split_sentences

MAX_CONTEXT_CHARACTERS = 20_000

# The published files are not well-formed XML: some have no root, bare ampersands or unknown entities.
_TAG = re.compile(r"<(/?\w+)([^<>]*)>")
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_HEAD_MARK = "\0"
_CLITIC = re.compile(r" (?=n't\b|'(?:s|m|re|ve|ll|d)\b|[.,;:?!](?: |$))")


class Instance(NamedTuple):
    item: str
    id: str
    senses: list[str]
    text: str
    head: int  # the character at which the word starts


def read_instances(path: Path, language: str) -> list[Instance]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            instances = list(_instances(decode(read_whole(file), [language])))  # type: ignore[arg-type]
    except (UnusableDocumentError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise NebelError(f"{path}: {error}.") from error
    if not instances:
        raise NebelError(f"{path} has no <instance> with a <context>. Give a Senseval lexical-sample file.")
    return instances


def _instances(markup: str) -> Iterator[Instance]:
    item, name, done = "", "", 0
    senses: list[str] = []
    pieces: list[str] = []
    for tag in _TAG.finditer(markup):
        pieces.append(markup[done : tag.start()])
        done = tag.end()
        attributes = {key.lower(): html.unescape(a or b) for key, a, b in _ATTRIBUTE.findall(tag[2])}
        match tag[1].lower():
            case "lexelt":
                item = attributes.get("item", "")
            case "instance":
                name, senses = attributes.get("id", ""), []
            case "answer" if "senseid" in attributes:
                senses.append(attributes["senseid"])
            case "context":
                pieces = []
            case "head":
                pieces.append(_HEAD_MARK)
            case "/context":
                yield _instance(item, name, senses, "".join(pieces))


def _instance(item: str, name: str, senses: list[str], context: str) -> Instance:
    if len(context) > MAX_CONTEXT_CHARACTERS:
        raise UnusableDocumentError(
            f"the context of {name} is over the limit of {MAX_CONTEXT_CHARACTERS:,} characters; shorten it"
        )
    before, _, after = _CLITIC.sub("", tidy_term(html.unescape(context))).partition(_HEAD_MARK)
    after = tidy_term(after.replace(_HEAD_MARK, ""))
    if not (item and name and after):
        raise UnusableDocumentError(
            f"the instance {name!r} needs an id, a <head> in its context and a <lexelt item> around it"
        )
    return Instance(item, name, senses, before + after, len(before))


def contexts_of(instances: Sequence[Instance], reader: Reader) -> list[Context]:
    """Only the sentence with the word is parsed."""
    passages = [split_sentences(instance.text, reader.language) for instance in instances]
    analysed = iter(reader.read([text for passage in passages for text in passage]))
    contexts = []
    for instance, passage in zip(instances, passages, strict=True):
        sentences, own, head = [next(analysed) for _ in passage], 0, instance.head
        while own + 1 < len(passage) and head >= len(passage[own]):
            head -= len(passage[own]) + instance.text.startswith(
                " ", instance.head - head + len(passage[own])
            )
            own += 1
        sentence = sentences.pop(own)
        position = min(sum(end <= head for end in sentence.ends), len(sentence.ends) - 1)
        contexts.append(Context(sentence, position, sentences))
    reader.add_trees([context.sentence for context in contexts])
    return contexts


def answers(training: Sequence[Instance], test: Sequence[Instance], described: Examples) -> list[str]:
    """A sense for each test instance. `described` has the training instances' facts, then the test's."""
    lessons, found = _rows_by_item(training), [""] * len(test)
    for item, asked in _rows_by_item(test).items():
        # An instance with several answers is an example of each.
        rows, senses = zip(
            *((row, sense) for row in lessons[item] for sense in training[row].senses), strict=True
        )
        if len(learnable(senses)) > 1:
            model = train(replace(described.subset(rows), senses=senses))
            chosen = best_senses(model, described.subset([len(training) + row for row in asked]))
        else:
            chosen = [mode(senses)] * len(asked)
        for row, sense in zip(asked, chosen, strict=True):
            found[row] = sense
    return found


def _rows_by_item(instances: Sequence[Instance]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, instance in enumerate(instances):
        rows.setdefault(instance.item, []).append(row)
    return rows
