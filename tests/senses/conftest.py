"""A workspace of model-written sentences in which "know", "give" and "ask" are ambiguous. Verdicts fix its
beliefs, so that these tests do not move with the promoter's tuning."""

import shutil
import sys
from itertools import product

import pytest

from nebel.cli.main import main
from nebel.documents import Bitext, Document
from nebel.workspace import Workspace

SUBJECTS = [("I", "Eu", 0), ("We", "Nós", 1), ("They", "Eles", 2)]
VERBS = {
    "saber": ("sei", "sabemos", "sabem"),
    "conhecer": ("conheço", "conhecemos", "conhecem"),
    "dar": ("dou", "damos", "dão"),
    "desistir": ("desisto", "desistimos", "desistem"),
    "perguntar": ("pergunto", "perguntamos", "perguntam"),
    "pedir": ("peço", "pedimos", "pedem"),
}
NOUNS = [
    ("doctor", "médico"),
    ("teacher", "professor"),
    ("neighbor", "vizinho"),
    ("lawyer", "advogado"),
    ("driver", "motorista"),
    ("boy", "menino"),
]
FRAMES = [
    ("know the {}.", "conhecer", "o {}."),
    ("know that the {} left.", "saber", "que o {} saiu."),
    ("know where the {} works.", "saber", "onde o {} trabalha."),
    ("give the {} a book.", "dar", "um livro ao {}."),
    ("give up, {}.", "desistir", ", {}."),
    # Only the translation tells these two apart.
    ("ask the {}.", "perguntar", "sempre ao {}."),
    ("ask the {}.", "pedir", "ajuda ao {}."),
]
BELIEFS = [
    ("know", "saber"),
    ("know", "conhecer"),
    ("give", "dar"),
    ("give up", "desistir"),
    ("ask", "perguntar"),
    ("ask", "pedir"),
    ("book", "livro"),
    ("thank you", "obrigado"),
    *NOUNS,
]


def episode(noun, translation, frames=FRAMES):
    pairs = [
        (f"{subject} {english.format(noun)}", f"{sujeito} {VERBS[verb][person]} {rest.format(translation)}")
        for (subject, sujeito, person), (english, verb, rest) in product(SUBJECTS, frames)
    ]
    sources, targets = zip(*pairs, strict=True)
    return Document(noun, Bitext(list(sources), [text.replace(" ,", ",") for text in targets], one_work=True))


@pytest.fixture(scope="session")
def learnt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learnt")
    (folder / "nebel.toml").write_text(
        'seed = []\nsources = [{kind = "folder"}]\n[review]\nenabled = false\n'
    )
    workspace = Workspace(folder, "en-pt")
    workspace.judge((source, target, True) for source, target in BELIEFS)
    with workspace.learner() as learner:
        report = learner.learn([episode(*noun) for noun in NOUNS])
    assert {outcome.status for outcome in report.outcomes} == {"learnt"}
    workspace.database.close()
    return folder


@pytest.fixture(scope="session")
def trained(learnt, tmp_path_factory):
    workspace = Workspace(shutil.copytree(learnt, tmp_path_factory.mktemp("trained") / "state"))
    workspace.senses.train()
    workspace.database.close()
    return workspace.folder


@pytest.fixture
def untrained(learnt, tmp_path):
    return Workspace(shutil.copytree(learnt, tmp_path / "untrained"))


@pytest.fixture
def workspace(trained, tmp_path):
    return Workspace(shutil.copytree(trained, tmp_path / "state"))


@pytest.fixture
def nebel(workspace, monkeypatch, capsys):
    """Run a command in this process, where spaCy is loaded. Gives the status, the output and the errors."""

    def run(*arguments):
        monkeypatch.setenv("NEBEL_STATE", str(workspace.folder))
        monkeypatch.setattr(sys, "argv", ["nebel", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def wordnet_folder(tmp_path):
    """A few synsets in WordNet's format, with model-written glosses."""
    nouns = [
        ("entity", 3, None, "anything"),
        ("professional", 18, "entity", "someone trained for a job"),
        ("doctor", 18, "professional", "treats the ill"),
        ("nurse", 18, "professional", "cares for the ill"),
        ("bank", 17, "entity", "land beside a river"),
        ("bank", 14, "entity", "a firm that keeps money"),
    ]
    folder = tmp_path / "wordnet"
    folder.mkdir()
    data, offsets = "  1 licence\n", {}
    for word, file, hypernym, gloss in nouns:
        offsets.setdefault(word, []).append(f"{len(data):08}")
        pointers = f"001 @ {offsets[hypernym][0]} n 0000" if hypernym else "000"
        data += f"{len(data):08} {file:02} n 01 {word} 0 {pointers} | {gloss}\n"
    index = [
        f"{word} n {len(own)} 1 @ {len(own)} 0 {' '.join(own)}\n" for word, own in sorted(offsets.items())
    ]
    for kind, part in product(("index", "data"), ("verb", "adj", "adv")):
        (folder / f"{kind}.{part}").write_text("  1 licence\n")
    (folder / "data.noun").write_text(data, newline="\n")
    (folder / "index.noun").write_text("  1 licence\n" + "".join(index), newline="\n")
    return folder


def configure(workspace, text):
    with (workspace.folder / "nebel.toml").open("a") as file:
        file.write(text)
    return Workspace(workspace.folder)


def choice_for(workspace, text, lemma, **options):
    return next(each for each in workspace.senses.translate(text, **options) if each.lemma == lemma)


def best(workspace, text, lemma, **options):
    return choice_for(workspace, text, lemma, **options).choices[0].translation
