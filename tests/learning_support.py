"""Text to learn from: the demo's model-written episodes, and sentences made from a small grammar."""

import random
import sqlite3
import subprocess
import sys
from contextlib import closing

from nebel.demo.pages import site_pages
from nebel.documents import Bitext, Document
from nebel.workspace import Workspace

NOUNS = [
    ("dog", "cachorro", "perro"),
    ("cat", "gato", "gato"),
    ("book", "livro", "libro"),
    ("car", "carro", "coche"),
    ("garden", "jardim", "jardín"),
    ("cheese", "queijo", "queso"),
    ("shoe", "sapato", "zapato"),
    ("hat", "chapéu", "sombrero"),
    ("horse", "cavalo", "caballo"),
    ("boat", "barco", "barco"),
    ("cake", "bolo", "pastel"),
    ("glass", "copo", "vaso"),
]
FRAMES = [
    ("I saw the {} near the {}.", "Eu vi o {} perto do {}.", "Yo vi el {} cerca del {}."),
    ("She bought the {} and the {}.", "Ela comprou o {} e o {}.", "Ella compró el {} y el {}."),
    ("We found the {} without the {}.", "Nós achamos o {} sem o {}.", "Nosotros hallamos el {} sin el {}."),
    ("He wants the {} or the {}.", "Ele quer o {} ou o {}.", "Él quiere el {} o el {}."),
]


def sentence_pairs(count, seed=0, nouns=NOUNS, column=1):
    chance = random.Random(seed)
    pairs = {}
    while len(pairs) < count:
        frame, (first, second) = chance.choice(FRAMES), chance.sample(nouns, 2)
        pairs[frame[0].format(first[0], second[0])] = frame[column].format(first[column], second[column])
    return list(pairs.items())


def bitext(name, pairs, one_work=False, **about):
    return Document(name, Bitext([a for a, _ in pairs], [b for _, b in pairs], one_work), **about)


def write_episodes(folder):
    folder.mkdir(exist_ok=True)
    for address, content in site_pages().items():
        if address.endswith(".srt"):
            _, locale, name = address.split("/")
            (folder / name.replace(".srt", f".{locale}.srt")).write_bytes(content)
    return folder


def new_workspace(folder, settings="seed = []\n"):
    folder.mkdir()
    (folder / "nebel.toml").write_text(settings, encoding="utf-8")
    return Workspace(folder)


def learn(workspace, *documents):
    with workspace.learner() as learner:
        return learner.learn(documents)


def believed(workspace):
    return {(entry.source, entry.target) for entry in workspace.beliefs()}


def dump(workspace, *tables):
    with closing(sqlite3.connect(workspace.database.path)) as connection:
        return {table: connection.execute(f"SELECT * FROM {table}").fetchall() for table in tables}


def nebel(*arguments, **options):
    command = [sys.executable, "-m", "nebel", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)
