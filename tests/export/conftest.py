"""A small workspace, learnt from model-written sentences. The promoter's decisions are then set by the
fixture, so that these tests do not move with its tuning."""

import csv
import subprocess
import sys

import pytest

from nebel.documents import Bitext, Document
from nebel.identity import entry_id
from nebel.selection import Selection
from tests.small_workspaces import FRAMES, copied, framed, seeded

SHARED = {"dog": "cachorro", "cat": "gato", "car": "carro", "book": "livro", "Oliver": "Oliver"}
LAST_FRAME = ("We found the {} today.", "Nós achamos o {} hoje.")
TEXTS = {
    "open": (SHARED, {"origin": "corpus"}),
    "brazil": ({"train": "trem"}, {"origin": "films", "variety": "pt-BR"}),
    "portugal": ({"train": "comboio"}, {"origin": "films", "variety": "pt-PT"}),
    "song": ({"garden": "jardim"}, {"origin": "lyrics", "copyrighted": True}),
}
BELIEFS = {
    ("dog", "cachorro"): (0.9999999991, 40),
    ("cat", "gato"): (0.9999999990, 30),
    ("train", "trem"): (0.95, 5),
    ("train", "comboio"): (0.96, 3),
    ("garden", "jardim"): (0.85, 4),
    ("Oliver", "Oliver"): (0.99, 9),
}
CANDIDATES = {("car", "carro"): (0.6, 2), ("book", "livro"): (3e-9, 1)}


def document(name, words, **about):
    pairs = framed(words.items(), [*FRAMES, LAST_FRAME])
    return Document(f"/home/someone/{name}.tsv", Bitext(*map(list, zip(*pairs, strict=True))), **about)


workspace = pytest.fixture(copied)


@pytest.fixture(scope="session")
def learnt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learnt")
    nouns = [pair for words, _ in TEXTS.values() for pair in words.items()]
    workspace = seeded(folder, [*nouns, ("owl", "coruja")])
    with workspace.learner() as learner:
        report = learner.learn([document(name, words, **about) for name, (words, about) in TEXTS.items()])
    assert {outcome.status for outcome in report.outcomes} == {"learnt"}
    with workspace.database.transaction() as connection:
        kept = {entry_id(*pair): (pair, *facts) for pair, facts in (BELIEFS | CANDIDATES).items()}
        connection.execute(f"DELETE FROM entries WHERE id NOT IN {tuple(kept)}")
        for entry, (pair, score, sightings) in kept.items():
            assert connection.execute(
                "UPDATE entries SET source = ?, target = ?, kind = ?, score = ?, sightings = ?, promoted = ?,"
                " promoted_at = 1700000000, first_seen = 1600000000 WHERE id = ?",
                (*pair, "name" if pair[0] == "Oliver" else "word", score, sightings, pair in BELIEFS, entry),
            ).rowcount, pair
    workspace.database.close()
    return folder


@pytest.fixture
def export(workspace, tmp_path):
    """Write a file of this name, and give its path. The last report is `export.report`."""

    def write(name, format=None, **selection):
        write.report = workspace.exporter.write(tmp_path / name, Selection(**selection), format)
        return tmp_path / name

    return write


@pytest.fixture
def selected(export):
    def pairs(**selection):
        with export("selected.tsv", **selection).open(encoding="utf-8", newline="") as file:
            return [(row["source"], row["target"]) for row in csv.DictReader(file, delimiter="\t")]

    return pairs


@pytest.fixture
def command(workspace, tmp_path):
    def run(*arguments, stdout=subprocess.PIPE):
        line = [sys.executable, "-m", "nebel", "--state", workspace.folder, *arguments]
        return subprocess.run(line, stdout=stdout, stderr=subprocess.PIPE, cwd=tmp_path, check=False)

    return run
