"""One side of a document, from its files or passages to segments."""

from nebel.align.segments import Segments, segment_cues, segment_lines, segment_paragraphs
from nebel.documents import LanguagePair, TextFile
from nebel.errors import UnusableDocumentError
from nebel.formats.decoding import decode
from nebel.formats.plain import read_plain_text
from nebel.formats.streams import MAX_TEXT_BYTES, within
from nebel.formats.subtitles import Subtitles, join_parts, read_subtitles
from nebel.text.sentences import FULL_STOPS

MAX_SENTENCES = 100_000  # on one side of a text to be aligned; the Bible has under half as many
MAX_LINES = 1_000_000
TOO_MANY_SENTENCES = f"more than the limit of {MAX_SENTENCES:,} sentences; split it"

_SENTENCE_ENDS = [f"{stop} " if stop.isascii() else stop for stop in FULL_STOPS]


def segment_files(
    files: list[TextFile], language: str, languages: LanguagePair
) -> tuple[Segments, list[str]]:
    """The segments of the files, which are parts of one text, and notes on what was skipped."""
    parts = [_read_file(file, languages) for file in files]
    timed = [part for part in parts if isinstance(part, Subtitles)]
    if not timed:
        passages, layout = read_plain_text("\n\n".join(part for part in parts if isinstance(part, str)))
        if layout == "paragraphs":
            return segment_paragraphs(passages, language), []
        return segment_lines(passages, verse=layout == "verses"), []
    notes = [
        f"{file.name}: {note}"
        for file, part in zip(files, parts, strict=True)
        for note in (part.notes if isinstance(part, Subtitles) else ["skipped, as it holds no cues"])
    ]
    return segment_cues(join_parts([part.cues for part in timed]), language, timed[0].verse), notes


def _read_file(file: TextFile, languages: LanguagePair) -> Subtitles | str:
    try:
        # Parts that were pasted together keep their byte-order marks.
        text = decode(within(file.content, MAX_TEXT_BYTES), languages).replace("\ufeff", "").rstrip("\0\x1a")
        if text.count("\0") + text.count("\ufffd") > len(text) / 50:
            raise UnusableDocumentError(f"not text in an encoding of {languages}; save it as UTF-8")
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        # Rough counts, so that millions of tiny sentences are refused before they are built.
        if text.count("\n") > MAX_LINES:
            raise UnusableDocumentError(f"more than the limit of {MAX_LINES:,} lines; split it")
        if sum(map(text.count, _SENTENCE_ENDS)) > 5 * MAX_SENTENCES:
            raise UnusableDocumentError(TOO_MANY_SENTENCES)
        return read_subtitles(text) or text
    except UnusableDocumentError as error:
        raise UnusableDocumentError(f"{file.name}: {error}") from error
