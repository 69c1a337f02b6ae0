"""Nebel beside eflomal, fast_align and word2word, on equal text and in one run. Needs the `bench` extra.

python -m benchmarks.compare DATA [links] [episodes] [open] [seed] [domains] [neural]
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from benchmarks.peers import lines_of
from benchmarks.running import (
    NEBEL,
    NO_SEED,
    OPEN_TEXT,
    Cost,
    bitext_files,
    new_workspace,
    quality,
    ranking,
    timed,
)
from benchmarks.score import rows, score_lexicon, score_links
from nebel.text.analysis import analyse
from nebel.workspace import Workspace

CODES = ("en", "pt")
NEURAL = "[neural]\nenabled = true\n"
TOKEN = re.compile(r"\w+(?:['’-]\w+)*|\S")


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def run_peer(peer: str, files: list[Path], output: Path) -> Cost:
    return timed(sys.executable, "-m", "benchmarks.peers", peer, *files, output)


def links(data: Path, scratch: Path) -> None:
    gold = data / "word-links" / "xlwa-dev.tsv"
    files = []
    for side, code in enumerate(CODES):
        text = [line for path in sorted((data / "bitext").glob(f"*.{code}")) for line in lines_of(path)]
        tokenised = (" ".join(TOKEN.findall(line)) for line in text)
        files.append(write_lines(scratch / f"all.{code}", [*(row[side] for row in rows(gold)), *tokenised]))
    output, state = scratch / "links", new_workspace(scratch / "links-state", NO_SEED).folder

    def f1() -> str:
        return f"F1 {score_links(write_lines(output, lines_of(output)[: len(rows(gold))]), gold)['f1']:.3f}"

    command = [*NEBEL, "align", "words", *files, "--tokenized", "--state", state]
    own = sorted(timed(*command, output=output) for _ in range(3))[1]  # the first run may compile
    print(f"links, Nebel: {f1()}; {own}")
    for peer in ("eflomal", "eflomal-stems", "fast_align"):
        cost = run_peer(peer, files, output)
        print(f"links, {peer}: {f1()}; {cost}, {cost.seconds / own.seconds:.1f} times Nebel's time")


def lemmatised(workspace: Workspace) -> list[Path]:
    """The sentence pairs that Nebel learnt from, as Nebel's lemmas: the peers get its preprocessing free."""
    files = []
    for column, code in zip(("source", "target"), CODES, strict=True):
        analysis = analyse(
            [text for (text,) in workspace.database.rows(f"SELECT {column} FROM sentence_pairs")], code
        )
        lemmas = [analysis.lemmas[lemma] for lemma in analysis.lemma.tolist()]
        lines = (
            " ".join(lemmas[start:end]) or "_" for start, end in pairwise(analysis.tokens.offsets.tolist())
        )
        files.append(write_lines(workspace.folder / f"lemmas.{code}", lines))
    return files


def ranked_by_dice(files: list[Path], aligned: Path) -> Iterable[str]:
    """Dice over link counts, with one added below so that a single link does not score best."""
    pairs: Counter[tuple[str, str]] = Counter()
    for source, target, line in zip(*map(lines_of, [*files, aligned]), strict=True):
        left, right = source.split(), target.split()
        pairs.update((left[int(i)], right[int(j)]) for i, j in (link.split("-") for link in line.split()))
    totals: list[Counter[str]] = [Counter(), Counter()]
    for (source, target), count in pairs.items():
        totals[0][source] += count
        totals[1][target] += count
    return [f"{s}\t{t}\t{2 * count / (totals[0][s] + totals[1][t] + 3)}" for (s, t), count in pairs.items()]


def lexicon(
    name: str, paths: list[Path], settings: str, peers: Iterable[str], data: Path, scratch: Path
) -> None:
    """Scored on the words of the first path."""
    workspace = new_workspace(scratch / name, settings)
    own = timed(*NEBEL, "learn", *paths, "--state", workspace.folder)
    print(f"{name}, Nebel: {quality(workspace, paths[0], data)}; {own}")
    files, output = lemmatised(workspace), scratch / "peer"
    for peer in peers:
        cost = run_peer(peer, files, output)
        if peer != "word2word":
            write_lines(output, ranked_by_dice(files, output))
        figures = ranking(score_lexicon(output, paths[0], data / "reference" / "en-pt.tsv"))
        shown = figures.partition(",")[0] if peer == "word2word" else figures
        print(f"{name}, {peer}: {shown}; {cost}, {cost.seconds / own.seconds:.1f} times Nebel's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["links", "episodes", "open", "seed", "domains"])
    arguments = parser.parse_args()
    data, aligners = arguments.data.absolute(), ["eflomal", "fast_align"]
    episodes = [data / "subtitles" / "friends"]
    with_open_text = episodes + bitext_files(data, *OPEN_TEXT)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "chat-text").mkdir()
        for path in bitext_files(data, "chat"):
            (scratch / "chat-text" / path.name).write_bytes(path.read_bytes())
        runs: dict[str, list[tuple[str, list[Path], str, list[str]]]] = {
            "episodes": [("episodes", episodes, NO_SEED, [*aligners, "word2word"])],
            "open": [("episodes and open text", with_open_text, NO_SEED, aligners)],
            "seed": [("episodes and the seed", episodes, "", [])],
            "domains": [
                *((name, [data / "subtitles" / name], NO_SEED, aligners) for name in ("lectures", "anime")),
                ("chat", [scratch / "chat-text"], NO_SEED, aligners),
            ],
            "neural": [
                ("episodes, the seed and LaBSE", episodes, NEURAL, []),
                ("episodes, open text and LaBSE", with_open_text, NO_SEED + NEURAL, []),
            ],
        }
        for part in arguments.parts:
            if part == "links":
                links(data, scratch)
            for run in runs.get(part, []):
                lexicon(*run, data, scratch)


if __name__ == "__main__":
    main()
