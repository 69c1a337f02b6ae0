"""Give `nebel learn` extreme input, just below and past each limit, under caps on memory and CPU time.

    python -m benchmarks.limits [CASE...]

Each case runs in a new workspace. A line gives its CPU seconds, its peak memory and Nebel's answer. The exit
status is 1 if a cap was hit or an answer is not the expected one. The texts are generated.
"""

import argparse
import gzip
import io
import multiprocessing
import os
import re
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tools.fakes.texts import sentence_pairs, subtitles

MEMORY_BYTES, CPU_SECONDS = 2 * 10**9, 120
LEARNT = "Documents: [1-9][0-9]* learnt"

Files = dict[str, bytes]


class Case(NamedTuple):
    files: Callable[[], Files]
    answer: str  # a regular expression for what Nebel prints


def _pair(suffix: str, sides: Iterable[str | bytes]) -> Files:
    contents = (side.encode() if isinstance(side, str) else side for side in sides)
    return dict(zip((f"x.en{suffix}", f"x.pt{suffix}"), contents, strict=True))


def _sides(sentences: int) -> list[list[str]]:
    return [list(side) for side in zip(*sentence_pairs("limits", sentences), strict=True)]


def _prose(sentences: int, to_a_paragraph: int) -> Files:
    starts = range(0, sentences, to_a_paragraph)
    texts = (
        "\n\n".join(" ".join(side[n : n + to_a_paragraph]) for n in starts) for side in _sides(sentences)
    )
    return _pair(".txt", texts)


def _corpus_with(line: str) -> Files:
    return _pair("", ("\n".join([*side, line + side[0]]) for side in _sides(50)))


def _episode_with(text: str) -> Files:
    return _pair(
        ".srt", (side.replace(b".\n", f" {text}.\n".encode(), 1) for side in subtitles("limits", 50))
    )


def _longest_sentences(pairs: int) -> Files:
    return _pair(
        "", ("\n".join(map(" ".join, zip(*[iter(side)] * 12, strict=True))) for side in _sides(12 * pairs))
    )


def _zipped(members: Iterable[tuple[str, bytes]]) -> Files:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return {"x.zip": packed.getvalue()}


def _gzip_bomb(unit: bytes) -> bytes:
    return gzip.compress(unit * (10**7 // len(unit))) * 1000  # 10 GB


def _memory(segment: str, prologue: str = "") -> Files:
    unit = f'<tu><tuv xml:lang="en"><seg>{segment}</seg></tuv><tuv xml:lang="pt"><seg>a</seg></tuv></tu>'
    return {"x.tmx": f"{prologue}<tmx><body>{unit}</body></tmx>".encode()}


CASES = {
    "one-episode": Case(lambda: _pair(".srt", subtitles("limits", 500)), LEARNT),
    "20000-cues": Case(lambda: _pair(".srt", subtitles("limits", 20_000)), LEARNT),
    "99000-cues": Case(lambda: _pair(".srt", subtitles("limits", 99_000)), LEARNT),
    "101000-cues": Case(lambda: _pair(".srt", subtitles("limits", 101_000)), "limit of 100,000"),
    "unrelated-20000-cues": Case(
        lambda: _pair(".srt", (subtitles("one", 20_000)[0], subtitles("other", 20_000)[1])),
        "do not say the same",
    ),
    "novel": Case(lambda: _prose(40_000, 12), LEARNT),
    "novel-on-one-line": Case(lambda: _prose(40_000, 40_000), LEARNT),
    "millions-of-sentences": Case(
        lambda: _pair(".txt", ["No. " * 4_900_000, "Não. " * 3_000_000]), "limit of"
    ),
    "millions-of-lines": Case(lambda: _pair(".txt", ["no\n" * 6_500_000, "não\n" * 3_900_000]), "limit of"),
    "one-sentence-of-19-MB": Case(
        lambda: _pair(".txt", ["the cat " * 2_400_000, "o gato " * 2_400_000]), "limit of"
    ),
    "file-of-21-MB": Case(lambda: _pair(".srt", [b"x" * 21_000_000] * 2), "limit of 20 MB"),
    "longest-sentences": Case(lambda: _longest_sentences(2000), LEARNT),
    "long-word-in-a-corpus": Case(lambda: _corpus_with("a" * 900), LEARNT),
    "enormous-word-in-a-corpus": Case(lambda: _corpus_with("a" * 999_000), "limit of 1,000 characters"),
    "enormous-word-in-a-cue": Case(lambda: _episode_with("a" * 19_000_000), "limit of 1,000 characters"),
    "enormous-line-in-a-corpus": Case(lambda: _corpus_with("a b " * 10**7), "limit of 1,000,000"),
    "zip-bomb": Case(lambda: _zipped(_pair("", [b"a\n" * 10**8] * 2).items()), "limit of 200 times"),
    "zip-of-100001-files": Case(
        lambda: _zipped((f"{n}.en", b"") for n in range(100_001)), "limit of 100,000"
    ),
    "gzip-bomb-of-lines": Case(lambda: _pair(".gz", [_gzip_bomb(b"a\n")] * 2), "limit of 200 times"),
    "gzip-bomb-of-rows": Case(lambda: {"x.tsv.gz": _gzip_bomb(b"the cat\to gato\n")}, "limit of 200 times"),
    "gzip-bomb-of-xml": Case(lambda: {"x.tmx.gz": gzip.compress(b"<tmx>") + _gzip_bomb(b"<a/>")}, "limit of"),
    "xml-entities": Case(lambda: _memory("&a;", '<!DOCTYPE tmx [<!ENTITY a "aaaa">]>'), "entities"),
    "deep-xml": Case(lambda: _memory("<hi>" * 10**5), "256"),
}


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def _write(name: str, folder: Path) -> None:
    for file, content in CASES[name].files().items():
        (folder / file).write_bytes(content)


def try_case(name: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "input")).mkdir()
        # Written by another process, since a child's peak memory starts at its parent's.
        writer = multiprocessing.Process(target=_write, args=(name, folder))
        writer.start()
        writer.join()
        command = [sys.executable, "-m", "nebel", "learn", "--state", f"{scratch}/state", str(folder)]
        with (log := Path(scratch, "log")).open("w") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, preexec_fn=_cap)
        _, status, usage = os.wait4(process.pid, 0)
        said = log.read_text().replace(f"{folder}/", "")
    lines = [line for line in said.splitlines() if re.search(CASES[name].answer, line)]
    passed = status == 0 and bool(lines)
    answer = lines[0][:160] if passed else f"FAILED with status {status}: {said[-400:]}"
    print(
        f"{name:<26}{usage.ru_utime + usage.ru_stime:6.1f} s{usage.ru_maxrss // 1024:6} MB  {answer}",
        flush=True,
    )
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    outcomes = [try_case(name) for name in parser.parse_args().cases or CASES]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
