"""Sentences as trees of words.

A token is what the text or the caller wrote. A word is what the treebanks annotate: the token "do" is the
words "de o", and the pre-tokenised "São_Paulo" is two words. The stages work on words, and so meet one
convention only; results are given in tokens.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from nebel.discourse.wordlists import Wordlists, load_wordlists
from nebel.errors import UsageError
from nebel.syntax.parser import parse
from nebel.text.analysis import Analysis, analyse
from nebel.text.tags import Tag

MAX_SENTENCE_TOKENS = 1000

_TAGS = list(Tag)


@dataclass(eq=False, slots=True)
class Word:
    sentence: int
    index: int
    token: int
    form: str
    lower: str
    lemma: str
    tag: Tag
    label: str
    features: dict[str, str]
    head: "Word | None" = field(default=None, repr=False)
    children: list["Word"] = field(default_factory=list, repr=False)

    def dependents(self, *labels: str) -> list["Word"]:
        return [child for child in self.children if child.label in labels]

    def dependent(self, *labels: str) -> "Word | None":
        return next((child for child in self.children if child.label in labels), None)

    def subtree(self, without: "Word | None" = None) -> list["Word"]:
        """The word and all that hang from it, but for the branch of `without`."""
        inside = [self]
        for word in inside:
            inside += [child for child in word.children if child is not without]
        return inside


@dataclass(eq=False, slots=True)
class Sentence:
    text: str
    bounds: list[tuple[int, int]]
    """Each token's characters."""
    words: list[Word]

    def token_range(self, start: int, end: int) -> tuple[int, int]:
        """The tokens that hold these words."""
        return self.words[start].token, self.words[end - 1].token + 1

    def quote(self, start: int, end: int) -> str:
        """These words as written. Of "do banco", the last two words are "o banco"."""
        first, last = self.token_range(start, end)
        lead = ""
        if start and self.words[start - 1].token == first:
            lead = " ".join(word.form for word in self.words[start:end] if word.token == first) + " "
            first += 1
        rest = self.text[self.bounds[first][0] : self.bounds[last - 1][1]] if first < last else ""
        return (lead + rest).strip()


def top_word(words: Sequence[Word]) -> Word:
    """The first of consecutive words whose head is not among them, passing over function words."""
    inside = range(words[0].index, words[-1].index + 1)
    tops = [word for word in words if word.head is None or word.head.index not in inside]
    return next((word for word in tops if word.label not in ("case", "det", "punct")), tops[0])


def read_sentences(
    texts: Sequence[str],
    language: str,
    *,
    tokenized: bool = False,
    pipeline: str | None = None,
    models: Path | None = None,
) -> tuple[list[Sentence], Analysis]:
    """Tag and parse clean sentences. The analysis has a token for each of their words."""
    bounds, pieces = _cut(texts, language, tokenized, models)
    analysis = analyse(_joined(pieces), language, models=models, pretokenized=True)
    # With its hyphen gone, the pronoun of "vendeu-a" looks like an article.
    clitic = np.array([piece.clitic for row in pieces for piece in row], np.bool_)
    analysis.tag[clitic] = Tag.PRON
    parsed = parse(analysis, language, pipeline=pipeline, models=models)

    columns = zip(
        analysis.lemma.tolist(),
        np.where(analysis.tag == Tag.X, parsed.tag, analysis.tag).tolist(),
        parsed.label.tolist(),
        parsed.morphology.tolist(),
        strict=True,
    )
    words = [
        Word(
            sentence,
            index,
            piece.token,
            piece.form,
            piece.form.lower(),
            analysis.lemmas[lemma],
            _TAGS[tag],
            parsed.labels[label],
            parse_features(parsed.morphologies[morphology]),
        )
        for sentence, row in enumerate(pieces)
        for index, (piece, (lemma, tag, label, morphology)) in enumerate(zip(row, columns, strict=False))
    ]
    heads, leaves = parsed.head.copy(), np.bincount(parsed.head, minlength=len(words)) == 0
    # The parser, too, may take it for an article or a preposition.
    for place in np.flatnonzero(clitic & leaves & parsed.labelled("case", "det")).tolist():
        heads[place], words[place].label = place - 1, "obj"
    for word, head in zip(words, heads.tolist(), strict=True):
        if words[head] is not word:
            word.head = words[head]
            word.head.children.append(word)
    rows = (words[first:last] for first, last in pairwise(analysis.tokens.offsets.tolist()))
    return list(map(Sentence, texts, bounds, rows)), analysis


@cache
def parse_features(text: str) -> dict[str, str]:
    return {name: value for name, _, value in (part.partition("=") for part in text.split("|")) if value}


@dataclass(slots=True)
class _Piece:
    form: str
    token: int
    clitic: bool = False


def _joined(pieces: list[list[_Piece]]) -> list[str]:
    return [" ".join(piece.form for piece in row) for row in pieces]


def _cut(
    texts: Sequence[str], language: str, tokenized: bool, models: Path | None
) -> tuple[list[list[tuple[int, int]]], list[list[_Piece]]]:
    """Each sentence's tokens, and its words. Only a tag tells "nos" (us) from "nos" (in the)."""
    lists = load_wordlists(language, models)
    opened = [" ".join(map(_open_multiword, text.split(" "))) for text in texts] if tokenized else texts
    analysis = analyse(opened, language, models=models, pretokenized=tokenized)
    tokens = analysis.tokens
    all_bounds, all_pieces = [], []
    for number, (text, (first, last)) in enumerate(zip(texts, pairwise(tokens.offsets), strict=True)):
        if last - first > MAX_SENTENCE_TOKENS:
            raise UsageError(
                f"Sentence {number + 1} ({text[:30]}...) has {last - first:,} tokens, and the limit is "
                f"{MAX_SENTENCE_TOKENS:,}. Put full stops or line breaks in it."
            )
        forms = [tokens.forms[form] for form in tokens.form[first:last].tolist()]
        if tokenized:
            given = text.split(" ")
            ends = np.cumsum([len(token) + 1 for token in given]).tolist()
            bounds = [(end - len(token) - 1, end - 1) for token, end in zip(given, ends, strict=True)]
            owners = [place for place, token in enumerate(given) for _ in _open_multiword(token).split(" ")]
        else:
            bounds = list(
                zip(tokens.start[first:last].tolist(), tokens.end[first:last].tolist(), strict=True)
            )
            owners = list(range(len(bounds)))
        pieces: list[_Piece] = []
        for form, tag, token in zip(forms, analysis.tag[first:last].tolist(), owners, strict=True):
            if tag == Tag.PRON and pieces and text.endswith("-", 0, bounds[token][0]):
                pieces.append(_Piece(form, token, clitic=True))
            else:
                pieces += [_Piece(part, token) for part in _open_contraction(form, tag, lists)]
        all_bounds.append(bounds)
        all_pieces.append(pieces)
    return all_bounds, all_pieces


def _open_multiword(token: str) -> str:
    return " ".join(filter(None, token.split("_"))) or token


def _open_contraction(form: str, tag: int, lists: Wordlists) -> Iterator[str]:
    lower = form.lower()
    parts = lists.contractions.get(lower)
    if parts is None or (tag != Tag.ADP and (lists.is_a("homographs", lower) or tag == Tag.PROPN)):
        yield form
    else:
        yield parts[0].capitalize() if form[0].isupper() else parts[0]
        yield from parts[1:]
