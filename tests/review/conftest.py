"""A small workspace learnt from model-written sentences. Its scores are fixed, so tuning cannot move them."""

import shutil

import pytest

from nebel.documents import Bitext, Document, Unreadable
from nebel.identity import entry_id
from nebel.store.journal import Journal
from nebel.workspace import Workspace

MARKUP = "<img src=x onerror=document.title=1>"
NOUNS = [
    ("dog", "cachorro"), ("dog", "cão"), ("heart", "coração"), ("garden", "jardim"), ("car", "carro"),
    ("book", "livro"), ("cat", "gato"), ("train", "trem"), ("Oliver", "Oliver"),
]  # fmt: skip
FRAMES = [
    ("I saw the {}.", "Eu vi o {}."),
    ("The {} is here.", "O {} está aqui."),
    ("She wants the {}.", "Ela quer o {}."),
    ("Where is the {}?", "Onde está o {}?"),
]
LINES = [
    ("The dogs are here.", "Os cachorros estão aqui."),
    ("I saw the gardens.", "Eu vi os jardins."),
    ("We found the dog.", "Nós achamos o cachorro."),
]
SCORES = {
    ("dog", "cachorro"): 0.99, ("dog", "cão"): 0.97, ("heart", "coração"): 0.98, ("garden", "jardim"): 0.96,
    ("car", "carro"): 0.7, ("book", "livro"): 0.5, ("cat", "gato"): 0.6, ("train", "trem"): 0.01,
    ("Oliver", "Oliver"): 0.99,
}  # fmt: skip


def settled(workspace):
    """The workspace, with every answer that the page took in its store."""
    Journal(workspace.database).settle()
    return workspace


@pytest.fixture(scope="session")
def learnt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learnt")
    seed = [("source", "target"), *NOUNS[:4], ("owl", "coruja"), ("apple", "maçã")]
    (folder / "seed.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in seed), encoding="utf-8")
    (folder / "nebel.toml").write_text('seed = ["seed.tsv"]\n[[sources]]\nkind = "folder"\n')
    pairs = [(en.format(a), pt.format(b)) for a, b in NOUNS for en, pt in FRAMES] + LINES
    workspace = Workspace(folder, "en-pt")
    with workspace.learner() as learner:
        text = Bitext(*map(list, zip(*pairs, strict=True)))
        learner.learn([Document("pets.tsv", text), Document(MARKUP, Unreadable(f"It holds {MARKUP}."))])
    with workspace.database.transaction() as connection:
        connection.execute(f"DELETE FROM entries WHERE id NOT IN {tuple(entry_id(*pair) for pair in SCORES)}")
        for pair, score in SCORES.items():
            assert connection.execute(
                "UPDATE entries SET kind = ?, score = ?, promoted = ? WHERE id = ?",
                ("name" if pair[0] == "Oliver" else "word", score, score > 0.8, entry_id(*pair)),
            ).rowcount, pair
    workspace.database.close()
    return folder


@pytest.fixture
def workspace(learnt, tmp_path):
    workspace = Workspace(shutil.copytree(learnt, tmp_path / "state"))
    yield workspace
    workspace.database.close()
