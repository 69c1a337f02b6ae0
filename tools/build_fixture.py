"""Freeze a small workspace of today's store format, which every later version must open.

    python -m tools.build_fixture

Run it with each new migration, and keep the older archives. The texts are the demo's model-written ones.
"""

import json
import shutil
import tarfile
import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from nebel.demo.pages import TEXTS, site_pages
from nebel.documents import Bitext, Document, FilePair, TextFile, Unreadable
from nebel.store.database import MIGRATIONS
from nebel.store.journal import Answer, Journal
from nebel.store.spool import Spool
from nebel.workspace import Workspace

FIXTURES = Path(__file__).parents[1] / "tests/durability/workspaces"
ARCHIVE = f"format-{len(MIGRATIONS)}.tar.xz"

SETTINGS = 'seed = []\nreview = { enabled = false }\nsources = [{ kind = "folder", settle = 0 }]\n'
VERDICTS = [("key", "chave", True), ("door", "porta", False), ("barn owl", "coruja-das-torres", True)]


def episodes() -> list[Document]:
    pages = site_pages()
    names = [path.removeprefix("/en/") for path in pages if path.startswith("/en/") and path.endswith(".srt")]
    return [
        Document(
            name,
            FilePair(*([TextFile(name, pages[f"/{locale}/{name}"])] for locale in ("en", "pt-BR"))),
            origin="bakery",
            variety="pt-BR",
        )
        for name in names
    ]


def _shorter_release(episode: Document) -> Document:
    assert isinstance(episode.content, FilePair)
    ((name, content),) = episode.content.target
    cut = TextFile(name, b"\n\n".join(content.split(b"\n\n")[:-6]))
    return Document(f"short/{name}", FilePair(episode.content.source, [cut]), episode.origin)


def _corpus() -> Document:
    lines = (TEXTS / "episodes/08-the-wedding.txt").read_text(encoding="utf-8").splitlines()
    source, target = zip(*(line.split(" | ") for line in lines if " | " in line), strict=True)
    return Document("corpus.tsv", Bitext(list(source), list(target)))


def build_workspace(folder: Path, *, senses: bool = False) -> None:
    """With one of each: two releases of a work, bitext, a refusal, verdicts, a backlog."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "nebel.toml").write_text(SETTINGS, encoding="utf-8")
    workspace, (*learnt, waiting) = Workspace(folder, "en-pt"), episodes()[:4]
    with closing(workspace.database), workspace.learner() as learner:
        refused = Document("lonely.en.srt", Unreadable("it has no Portuguese partner"))
        learner.learn([*learnt, _shorter_release(learnt[0]), _corpus(), refused])
        workspace.judge(VERDICTS[:-1])
        if senses:
            workspace.senses.train()
        Spool(workspace.database).add([waiting], urgent=False)
        Journal(workspace.database).add([Answer(*VERDICTS[-1][:2], "accept")])


def freeze(workspace: Path, archive: Path) -> None:
    """With `expected.json`, which says what this version sees in it."""
    with tempfile.TemporaryDirectory() as scratch:  # opening a workspace empties its journal
        opened = Workspace(shutil.copytree(workspace, Path(scratch, "copy")))
        with closing(opened.database):
            status, beliefs = asdict(opened.status()), [(one.source, one.target) for one in opened.beliefs()]
    expected = {"status": status, "beliefs": beliefs, "verdicts": VERDICTS}
    (workspace / "expected.json").write_text(json.dumps(expected), encoding="utf-8")
    archive.parent.mkdir(exist_ok=True)
    with tarfile.open(archive, "w:xz") as packed:
        for name in ("nebel.toml", "nebel.db", "answers.db", "expected.json"):
            member = tarfile.TarInfo(name)  # made by hand, to leave out the owner's name
            member.size = (workspace / name).stat().st_size
            with (workspace / name).open("rb") as file:
                packed.addfile(member, file)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build_workspace(Path(folder), senses=True)
        freeze(Path(folder), FIXTURES / ARCHIVE)
    print(f"Wrote {FIXTURES / ARCHIVE}")


if __name__ == "__main__":
    main()
