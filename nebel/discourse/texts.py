"""A caller's text or file as clean sentences, and the language that it is in."""

import re
from pathlib import Path

from nebel.errors import NebelError, UsageError
from nebel.formats.decoding import decode
from nebel.formats.plain import read_plain_text
from nebel.syntax.parser import has_parser
from nebel.text.cleaning import clean_line
from nebel.text.folding import normalise
from nebel.text.identification import guess_language, is_language
from nebel.text.languages import identify, language_of
from nebel.text.sentences import split_sentences

DEFAULT_LANGUAGE = "pt"
MAX_CHARACTERS = 5_000_000
MAX_BYTES = 4 * MAX_CHARACTERS

_BREAK_IN_SENTENCE = re.compile(r"(?<=[\w,])[ \t]{0,8}\n[ \t]{0,8}(?=[a-zà-ÿ])")


def decode_text(content: bytes, path: Path, language: str | None = None) -> tuple[str, str]:
    """A file's text and its language: the one given, else what its name and its words say."""
    if len(content) > MAX_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Give it in parts.")
    named = language_code(language) if language else found.code if (found := language_of(path)) else None
    text = decode(content, [named or DEFAULT_LANGUAGE])
    if text.count("\0") + text.count("\ufffd") > len(text) / 50:
        raise NebelError(f"{path} is not plain text. Save it as text, in UTF-8.")
    return text, named if language and named else language_of_text(text, named)


def language_code(language: str) -> str:
    if known := identify(language):
        return known.code
    raise UsageError(f"{language!r} is not a language. Give a code, such as pt.")


def language_of_text(text: str, expected: str | None = None) -> str:
    """The expected language, else Portuguese, unless the words say otherwise."""
    if expected and is_language(text, expected):
        return expected
    guess = guess_language(text)
    # A short line can look like a neighbouring language, so it takes clear evidence to refuse one.
    if guess and (has_parser(guess) or not is_language(text, DEFAULT_LANGUAGE)):
        return guess
    return DEFAULT_LANGUAGE


def sentences_of(text: str, language: str, *, tokenized: bool) -> list[str]:
    """Paragraphs may be hard-wrapped. `tokenized` text has a sentence to a line, and is not cleaned."""
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"The text is over the limit of {MAX_CHARACTERS:,} characters. Give it in parts.")
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    if tokenized:
        lines = (" ".join(line.split()) for line in normalise(text).split("\n"))
        sentences = list(filter(None, lines))
    else:
        passages = read_plain_text(text).passages
        if not any("\n" in passage for passage in passages):
            passages = _BREAK_IN_SENTENCE.sub(" ", text).split("\n")
        sentences = [part for passage in passages for part in split_sentences(clean_line(passage), language)]
    if not sentences:
        raise UsageError("The text is empty. Give at least one sentence.")
    return sentences
