"""Score sentence alignment, and try to pass off wrongly paired episodes.

python -m benchmarks.sentences DATA [--glossary LEXICON.tsv]
"""

import argparse
import json
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from benchmarks.score import f1, rows, score_pairs
from nebel.align.glossary import Glossary
from nebel.align.reading import align_sentences, read_document
from nebel.documents import FilePair, LanguagePair, TextFile
from nebel.errors import UnusableDocumentError
from nebel.formats.decoding import decode
from nebel.formats.subtitles import Cue, read_subtitles

EN_PT = LanguagePair("en", "pt")
NO_GLOSSARY = Glossary([])
WRONG_PAIRS = 30


def load(path: Path) -> list[TextFile]:
    return [TextFile(path.name, path.read_bytes())]


def score_subtitles(folder: Path) -> None:
    scores = []
    for gold in sorted(folder.glob("*.gold")):
        title, codes, _ = gold.name.split(".")
        languages = LanguagePair(*codes.split("-"))
        content = FilePair(*(load(folder / f"{title}.{code}.srt") for code in languages))
        pairs = align_sentences(content, languages, NO_GLOSSARY)
        with tempfile.TemporaryDirectory() as scratch:
            predicted = Path(scratch) / "pairs.tsv"
            predicted.write_text("".join(f"{pair.source}\t{pair.target}\n" for pair in pairs), "utf-8")
            scores.append(score_pairs(predicted, gold))
        print(f"subtitles, {gold.stem}: {scores[-1]}")
    print(f"subtitles, mean F1: {sum(score['f1'] for score in scores) / len(scores):.4f}")


def score_prose(folder: Path) -> None:
    """Strict F1: a pair counts when it holds exactly the lines of a gold pair that has both sides."""

    def key(sides: Iterable[str]) -> tuple[str, ...]:
        return tuple(re.sub(r"[\W_]+", "", side) for side in sides)

    for gold in sorted(folder.glob("*.????")):
        languages = LanguagePair(gold.suffix[1:3], gold.suffix[3:])
        paths = [gold.with_suffix(f".{code}") for code in languages]
        texts = [path.read_text("utf-8").split("\n") for path in paths]
        links = [[json.loads(side) for side in line.split(":")[:2]] for (line,) in rows(gold)]
        truth = Counter(
            key("".join(lines[number] for number in side) for lines, side in zip(texts, link, strict=True))
            for link in links
            if all(link)
        )
        pairs = align_sentences(FilePair(*map(load, paths)), languages, NO_GLOSSARY)
        guess = Counter(key(pair[:2]) for pair in pairs)
        print(f"prose, {gold.name}: {f1((truth & guess).total(), guess.total(), truth.total())}")


def episodes(folder: Path) -> list[FilePair]:
    return [
        FilePair(load(source), load(target))
        for source in sorted(folder.glob("*.en.*"))
        for target in sorted(folder.glob(source.name.partition(".en.")[0] + ".pt*"))
    ]


def retimed(words: list[TextFile], clock: list[TextFile]) -> list[TextFile]:
    """One file's text under another's times, so that only content can give the wrong pairing away."""

    def cues(files: list[TextFile]) -> list[Cue]:
        subtitles = read_subtitles(decode(files[0].content, EN_PT).replace("\r", ""))
        return subtitles.cues if subtitles else []

    def stamp(seconds: float) -> str:
        return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"

    text = "".join(
        f"{stamp(timing.start)} --> {stamp(timing.end)}\n{cue.text}\n\n"
        for cue, timing in zip(cues(words), cues(clock), strict=False)
    )
    return [TextFile(words[0].name, text.encode())]


def try_documents(label: str, documents: list[FilePair], glossary: Glossary) -> None:
    set_aside, pairs, started = 0, 0, time.process_time()
    for document in documents:
        try:
            pairs += len(read_document(document, EN_PT, glossary).pairs)
        except UnusableDocumentError:
            set_aside += 1
    each = 1000 * (time.process_time() - started) / len(documents)
    print(f"{label}: {set_aside} of {len(documents)} set aside, {pairs} pairs, {each:.1f} ms of CPU each")


def try_pairings(data: Path, glossary: Glossary) -> None:
    for folder in sorted((data / "subtitles").iterdir()):
        try_documents(f"rightly paired, {folder.name}", episodes(folder), glossary)
    right = episodes(data / "subtitles" / "friends")
    step = len(right) // WRONG_PAIRS
    wrong = [FilePair(right[i].source, right[i - 1].target) for i in range(0, step * WRONG_PAIRS, step)]
    try_documents("paired with the episode before", wrong, glossary)
    same_times = [FilePair(pair.source, retimed(pair.target, pair.source)) for pair in wrong]
    try_documents("the same, with identical times", same_times, glossary)
    third_language = [
        FilePair(load(path.with_name(path.name.split(".")[0] + ".en.srt")), load(path))
        for path in sorted((data / "subtitle-links").glob("*.srt"))
        if ".en." not in path.name
    ]
    try_documents("the right episode in a third language", third_language, glossary)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="holds subtitle-links/, prose-links/ and subtitles/")
    parser.add_argument("--glossary", type=Path, help="English and Portuguese words, for the pairing trial")
    arguments = parser.parse_args()
    score_subtitles(arguments.data / "subtitle-links")
    score_prose(arguments.data / "prose-links")
    entries = rows(arguments.glossary) if arguments.glossary else []
    try_pairings(arguments.data, Glossary((row[0], row[1]) for row in entries))


if __name__ == "__main__":
    main()
