"""Kill the daemon with SIGKILL, again and again, while documents and verdicts arrive.

    python -m benchmarks.crashes [--kills 100] [--seed 1]

After each kill the store must pass its check, hold every acknowledged verdict, and hold no document twice or
in part. In the end it must hold every document. The texts are generated, and the only source is a folder.
Prints JSON, and exits with 1 if there are faults. The seed fixes the texts and delays, not the scheduling.
"""

import argparse
import fcntl
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Any

import requests

from nebel.store.journal import ACCEPTED
from nebel.store.scores import Scores
from nebel.workspace import Workspace
from tools.fakes.texts import sentence_pairs, subtitles

SETTINGS = """languages = "en-pt"
seed = []
review = { port = 0 }
senses = { retrain = false }
daemon = { tick = 0.02, upkeep = 0 }
sources = [{ kind = "folder", settle = 0, every = 0.02 }]
"""
PAIRS_PER_DOCUMENT = 100
PATIENCE = 120  # seconds, for a process to start work
WRITE_LOCK_BYTE = 120  # in the index of SQLite's write-ahead log

# Kills take these in turn. Each comes after a random delay, and for `writing` at the next write after that.
MOMENTS = ("writing", "learning", "writing", "learning", "starting")
JUDGED = [
    (source, target)
    for source in ("key", "book", "letter", "hat", "king", "beach", "owl", "old car")
    for target in ("chave", "livro", "carta", "chapéu", "rei", "praia", "coruja", "carro velho")
]


class Trial:
    def __init__(self, folder: Path, seed: int) -> None:
        self.figures = Counter[str]()
        self.faults: list[str] = []
        self._state, self._scratch, self._seed = folder / "state", folder / "scratch", seed
        self._delays, self._choices = random.Random(seed), random.Random(seed)
        self._dropped: dict[str, int] = {}  # each document's folder, and its sentence pairs
        self._allowed: dict[tuple[str, str], set[bool | None]] = {pair: {None} for pair in JUDGED}
        self._learning, self._judging = threading.Event(), threading.Event()
        (self._state / "inbox").mkdir(parents=True)
        (self._state / "nebel.toml").write_text(SETTINGS, encoding="utf-8")

    def kill_once(self, moment: str, longest_delay: float) -> None:
        self._learning.clear()
        self._judging.clear()
        self._drop_documents()
        command = self._command(["run"])
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as daemon:
            follower = threading.Thread(target=self._follow, args=[daemon.stderr])
            follower.start()
            try:
                if moment != "starting" and not (
                    self._learning.wait(PATIENCE) and self._judging.wait(PATIENCE)
                ):
                    self.faults.append("the daemon did not get to work")
                time.sleep(self._delays.uniform(0, longest_delay))
                self.figures["kills_within_a_write"] += self._freeze(daemon.pid, moment == "writing")
            finally:
                os.killpg(daemon.pid, signal.SIGKILL)  # with its review page
                follower.join()
        if daemon.returncode != -signal.SIGKILL:
            self.faults.append(f"the daemon ended by itself, with status {daemon.returncode}")
        self.figures["kills"] += 1
        # A copy is examined, so that the next daemon has to recover the store by itself.
        copy = shutil.copytree(self._state, self._scratch, ignore=shutil.ignore_patterns("inbox"))
        self._examine(copy)
        shutil.rmtree(copy)

    def finish(self) -> None:
        with closing(Workspace(self._state).database) as database, database.transaction() as connection:
            # A document that was under way in two crashes waits a minute or more. This spares the wait.
            self.figures["documents_held_back"] = connection.execute(
                "UPDATE crawl_spool SET due = 0 WHERE due > ?", [time.time()]
            ).rowcount
        subprocess.run(self._command(["run", "--once"]), check=True, capture_output=True)
        self.figures["documents"] = len(learnt := self._examine(self._state))
        self.faults += [f"document {name} was lost" for name in self._dropped if name not in learnt]

    def _command(self, arguments: list[str]) -> list[str]:
        return [sys.executable, "-m", "nebel", *arguments, "--state", str(self._state)]

    def _drop_documents(self) -> None:
        """Subtitles and a line-parallel corpus, each in a folder that appears whole."""
        for suffix in (".srt", ".srt", ""):
            name = f"{self._seed}-{len(self._dropped)}"
            pairs = sentence_pairs(name, PAIRS_PER_DOCUMENT)
            corpus = ("\n".join(side).encode() for side in zip(*pairs, strict=True))
            sides = subtitles(name, PAIRS_PER_DOCUMENT) if suffix else corpus
            (draft := self._state / "draft").mkdir()
            for language, content in zip(("en", "pt"), sides, strict=True):
                (draft / f"text.{language}{suffix}").write_bytes(content)
            self._dropped[name] = len(set(pairs))
            draft.rename(self._state / "inbox" / name)

    def _follow(self, log: IO[str]) -> None:
        """More text follows each cycle that learns some. In between, the daemon re-reads and rescores."""
        with ThreadPoolExecutor() as reviewers:
            for line in log:
                if address := re.search(r"http://127\.0\.0\.1:\d+/", line):
                    reviewers.submit(self._judge, address[0])
                elif re.search(r"Cycle \d+: documents \d+ (learnt|known)", line):
                    self._drop_documents()
                    self._learning.set()
                elif not re.search(r"Cycle \d+:|Learning en-pt from|pairs left out", line):
                    self.faults.append(f"the daemon said: {line.strip()}")

    def _judge(self, address: str) -> None:
        with requests.Session() as session, suppress(requests.RequestException):
            session.trust_env = False
            while True:
                pair, verdict = self._choices.choice(JUDGED), self._choices.choice(list(ACCEPTED))
                self._allowed[pair].add(ACCEPTED[verdict])  # until it is acknowledged, either may stand
                body = [{"source": pair[0], "target": pair[1], "verdict": verdict}]
                reply = session.post(f"{address}api/verdicts", json=body, timeout=PATIENCE)
                if reply.ok:
                    self._allowed[pair] = {ACCEPTED[verdict]}
                    self.figures["verdicts_acknowledged"] += 1
                else:
                    self.faults.append(f"a verdict was refused: {reply.text}")
                self._judging.set()
                time.sleep(0.02)

    def _freeze(self, group: int, within_write: bool) -> bool:
        """Stop the processes where they will be killed, and say whether one holds the store's write lock."""
        deadline = time.monotonic() + 10
        while True:
            os.killpg(group, signal.SIGSTOP)
            time.sleep(0.002)  # for the signal to reach every thread
            writing = _is_being_written(self._state / "nebel.db")
            if writing or not within_write or time.monotonic() > deadline:
                return writing
            os.killpg(group, signal.SIGCONT)
            time.sleep(0.005)

    def _examine(self, state: Path) -> Counter[str]:
        """Returns the documents that the store holds."""
        workspace = Workspace(state)
        with closing(workspace.database):
            faults = list(workspace.check().faults)
            stored = {pair[:2]: bool(pair[2]) for pair in Scores(workspace.database).judged_pairs()}
            documents = [(Path(one.name).parent.name, one.sentence_pairs) for one in workspace.documents()]
        faults += [
            f"the verdict on {pair} is {stored.get(pair)}, not {allowed}"
            for pair, allowed in self._allowed.items()
            if stored.get(pair) not in allowed
        ]
        learnt = Counter(name for name, _ in documents)
        faults += [f"document {name} is stored {times} times" for name, times in learnt.items() if times > 1]
        # The aligner may join a few pairs, and a corpus may repeat one that is already stored.
        faults += [
            f"document {name} has {pairs} of its {self._dropped[name]} sentence pairs"
            for name, pairs in documents
            if not 0.95 <= pairs / self._dropped[name] <= 1
        ]
        self.faults += [f"after kill {self.figures['kills']}: {fault}" for fault in faults]
        return learnt


def _is_being_written(store: Path) -> bool:
    """Asks in a way that opens no connection, since closing one could tidy up after the crash."""
    try:
        with Path(f"{store}-shm").open("r+b") as index:
            fcntl.lockf(index, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, WRITE_LOCK_BYTE)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return False


def run(folder: Path, kills: int, seed: int, longest_delay: float = 2) -> dict[str, Any]:
    trial = Trial(folder, seed)
    for number in range(kills):
        trial.kill_once(MOMENTS[number % len(MOMENTS)], longest_delay)
    trial.finish()
    return {**trial.figures, "faults": trial.faults}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        figures = run(Path(folder), asked.kills, asked.seed)
    print(json.dumps(figures))
    sys.exit(bool(figures["faults"]))


if __name__ == "__main__":
    main()
