"""What the small workspaces of the review and export tests share. The sentences are model-written."""

import shutil

from nebel.workspace import Workspace

FRAMES = [
    ("I saw the {}.", "Eu vi o {}."),
    ("The {} is here.", "O {} está aqui."),
    ("She wants the {}.", "Ela quer o {}."),
    ("Where is the {}?", "Onde está o {}?"),
]


def framed(nouns, frames=FRAMES):
    return [(en.format(source), pt.format(target)) for source, target in nouns for en, pt in frames]


def seeded(folder, pairs, settings=""):
    """A new workspace whose whole seed is these pairs."""
    rows = "".join(f"{source}\t{target}\n" for source, target in [("source", "target"), *pairs])
    (folder / "seed.tsv").write_text(rows, encoding="utf-8")
    (folder / "nebel.toml").write_text(f'seed = ["seed.tsv"]\n{settings}')
    return Workspace(folder, "en-pt")


def copied(learnt, tmp_path):
    """A fixture: a copy, for one test to change, of the folder that the fixture `learnt` gives."""
    workspace = Workspace(shutil.copytree(learnt, tmp_path / "state"))
    yield workspace
    workspace.database.close()
