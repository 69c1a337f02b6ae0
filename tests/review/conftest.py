"""A small workspace learnt from model-written sentences. Its scores are fixed, so tuning cannot move them."""

import pytest

from nebel.documents import Bitext, Document, Unreadable
from nebel.identity import entry_id
from tests.small_workspaces import copied, framed, seeded

MARKUP = "<img src=x onerror=document.title=1>"
NOUNS = [
    ("dog", "cachorro"), ("dog", "cão"), ("heart", "coração"), ("garden", "jardim"), ("car", "carro"),
    ("book", "livro"), ("cat", "gato"), ("train", "trem"), ("Oliver", "Oliver"),
]  # fmt: skip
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
    workspace.settle()
    return workspace


workspace = pytest.fixture(copied)


@pytest.fixture(scope="session")
def learnt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learnt")
    seed = [*NOUNS[:4], ("owl", "coruja"), ("apple", "maçã")]
    workspace = seeded(folder, seed, '[[sources]]\nkind = "folder"\n')
    pairs = framed(NOUNS) + LINES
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
