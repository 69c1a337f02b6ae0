"""Time `nebel export` in every format, on a made-up store of 500,000 beliefs and as many sentence pairs.

python -m benchmarks.export FOLDER [FORMAT...]

The store is built in FOLDER on the first run. Each entry has four examples, scattered over the sentences.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from nebel.evidence import EXAMPLES_KEPT, RECORD
from nebel.export.formats import FORMATS
from nebel.identity import SOURCE, TARGET, pair_id, term_id
from nebel.store.bulk import to_blobs
from nebel.store.sentences import POSITION_BITS
from nebel.workspace import Workspace

ENTRIES, DOCUMENTS, PAIRS_PER_DOCUMENT = 500_000, 1000, 500


def build(workspace: Workspace) -> None:
    chance, numbers = random.Random(0), np.random.default_rng(0)
    english, portuguese = (
        ["".join(chance.choices(letters, k=chance.randint(4, 10))) for _ in range(ENTRIES * 3 // 5)]
        for letters in ("abcdefghiklmnoprstuwy", "aaãbcçdeeéfgiilmnooprstuv")
    )
    entries: dict[int, tuple[object, ...]] = {}
    while len(entries) < ENTRIES:
        is_phrase = chance.random() < 0.3
        source, target = (" ".join(chance.choices(words, k=1 + is_phrase)) for words in (english, portuguese))
        ids = term_id(source, SOURCE), term_id(target, TARGET)
        kind, sightings = "phrase" if is_phrase else "word", int(2 * chance.paretovariate(1))
        entries[pair_id(*ids)] = (*ids, source, target, kind, chance.uniform(0.8, 1), sightings)
    records = np.zeros(ENTRIES, RECORD)
    examples = records["examples"]
    examples["document"] = numbers.integers(1, DOCUMENTS + 1, (ENTRIES, EXAMPLES_KEPT))
    examples["sentence"] = numbers.integers(0, PAIRS_PER_DOCUMENT, (ENTRIES, EXAMPLES_KEPT))
    examples["spans"], examples["quality"] = (5, 11, 5, 11), 200
    with workspace.database.transaction() as connection:
        connection.executemany(
            "INSERT INTO entries (id, source_id, target_id, source, target, kind, score, sightings, works,"
            " promoted, varieties, first_seen, explanation)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 2, 1, 1, 1700000000 + abs(random()) % 1000, randomblob(40))",
            ((key, *entries[key]) for key in sorted(entries)),
        )
        connection.executemany(
            "INSERT INTO candidates VALUES (?, ?)", zip(sorted(entries), to_blobs(records), strict=True)
        )
        connection.execute("INSERT INTO terms SELECT source_id, sum(sightings) FROM entries GROUP BY 1")
        for document in range(1, DOCUMENTS + 1):
            connection.execute(
                "INSERT INTO documents"
                " VALUES (:id, :id || '.srt', 'files', NULL, 0, :id, :id, :id, :size, 0, 0)",
                {"id": document, "size": PAIRS_PER_DOCUMENT},
            )
            for position in range(PAIRS_PER_DOCUMENT):
                sentences = (" ".join(chance.choices(words, k=7)) for words in (english, portuguese))
                connection.execute(
                    "INSERT INTO sentence_pairs VALUES (?, ?, ?, 1)",
                    (document << POSITION_BITS | position, *sentences),
                )


def main(folder: str, *formats: str) -> None:
    if not Path(folder).exists():
        subprocess.run([sys.executable, __file__, "--build", folder], check=True)  # keeps this process small
    print(f"{'format':<14}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}")
    for format in formats or FORMATS:
        with tempfile.TemporaryDirectory() as output:
            command = [sys.executable, "-m", "nebel", "export", f"{output}/x", "--format", format]
            started = time.perf_counter()
            process = subprocess.Popen([*command, "--state", folder], stderr=subprocess.PIPE, text=True)
            _, status, usage = os.wait4(process.pid, 0)
            wall, said = time.perf_counter() - started, process.communicate()[1]
        if status:
            sys.exit(said)
        cpu, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        print(f"{format:<14}{wall:>8.1f}{cpu:>8.1f}{peak:>9.0f}  {said.partition(' to ')[0]}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--build":
        build(Workspace(sys.argv[2], "en-pt"))
    else:
        main(*sys.argv[1:])
