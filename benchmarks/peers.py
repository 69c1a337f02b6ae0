"""Run one peer on two tokenised files, in a process of its own so that it can be timed like Nebel.

python -m benchmarks.peers PEER SOURCE TARGET OUTPUT
"""

import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path


def lines_of(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def eflomal(source: Path, target: Path, scratch: Path, stem: int = 0) -> Iterable[str]:
    """The intersection of both directions, which scores best on the gold links."""
    from eflomal import Aligner

    paths = scratch / "forward", scratch / "reverse"
    with source.open(encoding="utf-8") as left, target.open(encoding="utf-8") as right:
        Aligner(source_prefix_len=stem, target_prefix_len=stem).align(left, right, *map(str, paths))
    both = zip(*map(lines_of, paths), strict=True)
    return (" ".join(sorted(set(forward.split()) & set(reverse.split()))) for forward, reverse in both)


def fast_align(source: Path, target: Path, scratch: Path) -> Iterable[str]:
    from systran_align import Aligner, generate_alignment_probabilities

    sides = [[line.lower() for line in lines_of(path)] for path in (source, target)]
    joined, forward, reverse = (str(scratch / name) for name in ("joined", "forward", "reverse"))
    Path(joined).write_text("".join(map("{} ||| {}\n".format, *sides)), encoding="utf-8")
    generate_alignment_probabilities(
        joined, forward, reverse, favor_diagonal=True, optimize_tension=True, variational_bayes=True
    )
    results = Aligner(forward, reverse).align_batch(*([line.split() for line in side] for side in sides))
    return (" ".join(f"{i}-{j}" for i, j in result["alignments"]) for result in results)


def word2word(source: Path, target: Path, scratch: Path) -> Iterable[str]:
    """Lexicon rows, since it makes no links. It gives ranks and no scores."""
    from word2word import Word2word

    for code, path in (("en", source), ("pt", target)):
        (scratch / f"text.{code}").symlink_to(path.absolute())
    model = Word2word.make("en", "pt", str(scratch / "text"), savedir=str(scratch), num_workers=2)
    return (f"{word}\t{model(word)[0]}\t1" for word in model.word2x if model.x2ys.get(model.word2x[word]))


PEERS: dict[str, Callable[[Path, Path, Path], Iterable[str]]] = {
    "eflomal": eflomal,
    "eflomal-stems": partial(eflomal, stem=5),
    "fast_align": fast_align,
    "word2word": word2word,
}

if __name__ == "__main__":
    peer, source, target, output = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        rows = PEERS[peer](Path(source), Path(target), Path(folder))
        Path(output).write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")
