"""Files move and change. The store follows a moved one, and lets an edited one replace what it was.

Another text saved under the same name is one more document, so that a file can serve as a drop box.
"""

import os
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import numpy as np

from nebel.arrays import Ints
from nebel.documents import Edition, unpack_content
from nebel.evidence import find
from nebel.learn.digests import is_one_work
from nebel.learn.forgetting import take_back
from nebel.store.copies import Copies, Copy
from nebel.store.database import Database
from nebel.store.documents import Documents, StoredDocument

_LEAST_SHARED = 0.5  # of the smaller version
_FIRST_PORTION = re.compile(r"[#:]1-\d+$")


def note_copies(database: Database, latest: dict[str, Copy | None]) -> None:
    """`latest` has None for each name under which new text was learnt."""
    copies, known = Copies(database), {copy.text_digest: copy for copy in latest.values() if copy}
    moved = [
        stored
        for stored in Documents(database).with_texts(list(known))
        if stored.name not in latest and _has_moved(stored.name, known[stored.text_digest].name)
    ]
    with database.transaction():
        copies.drop([*latest, *(stored.name for stored in moved)])
        copies.record(filter(None, latest.values()))
        for stored in moved:
            copies.hand_over(known[stored.text_digest])


def _has_moved(old: str, new: str) -> bool:
    return Path(old).is_absolute() and not _is_on_disk(old) and _is_on_disk(new)


def _is_on_disk(name: str) -> bool:
    """A `#` may start the name of a member or portion, or belong to the path."""
    return any(map(os.path.isfile, accumulate(name.split("#"), "{}#{}".format)))


def replace_earlier_versions(database: Database, file: str, edition: Edition) -> bool:
    """Once the parts are learnt, take back what an edit has changed or cut. Says if there was any."""
    documents, copies = Documents(database), Copies(database)
    stored, parts = documents.of_file(file), set(edition.parts)
    texts = {one.name: one.text_digest for one in stored if one.name in parts}  # the newest of each name
    texts |= {copy.name: copy.text_digest for copy in copies.named(edition.parts)}
    current = documents.with_texts(list(texts.values()))
    current_ids = {one.id for one in current}
    outdated = [one for one in stored if one.id not in current_ids]
    if not (current and outdated):
        return False
    if is_one_work(unpack_content(documents.content(current[0].id))):
        leaving = _revised_works(documents, outdated, current[0])
        if leaving:  # its pairs were on record as theirs
            documents.schedule_reread(current[0].id, 0)
    else:
        kin = current_ids.difference(one.id for one in documents.set_aside_since(edition.parts))
        kin.update(one.id for one in _revised_portions(documents, outdated, current))
        leaving = [one for one in _of_one_corpus(stored, kin) if one.id not in current_ids]
    copies.drop_other_parts(file, edition.parts)
    take_back(database, leaving)
    return bool(leaving)


def _revised_works(
    documents: Documents, outdated: list[StoredDocument], current: StoredDocument
) -> list[StoredDocument]:
    now = documents.source_sentences(current.id)

    def is_revised(before: set[str]) -> bool:
        return len(before & now) > _LEAST_SHARED * min(len(before), len(now))

    return [one for one in outdated if is_revised(documents.source_sentences(one.id))]


def _revised_portions(
    documents: Documents, outdated: list[StoredDocument], current: list[StoredDocument]
) -> list[StoredDocument]:
    def pairs_of(one: StoredDocument) -> Ints:
        return np.append(documents.repeated_pairs(one.id), np.array(documents.own_pairs(one.id), np.int64))

    now = np.sort(np.concatenate([pairs_of(one) for one in current]))

    def is_revised(before: Ints) -> bool:
        return int(np.sum(find(now, before) >= 0)) > _LEAST_SHARED * min(len(before), len(now))

    return [one for one in outdated if is_revised(pairs_of(one))]


def _of_one_corpus(portions: list[StoredDocument], kin: set[int]) -> Iterator[StoredDocument]:
    """One that was cut or rewritten whole shares no text, but came with one that does, or continued it."""
    has_begun = False
    for run in _runs(portions):
        if any(one.id in kin for one in run) or (has_begun and not _FIRST_PORTION.search(run[0].name)):
            has_begun = True
            yield from run


def _runs(portions: list[StoredDocument]) -> list[list[StoredDocument]]:
    """Grouped as they were learnt: one straight after another, from one version of the file."""
    runs: list[list[StoredDocument]] = []
    for one in portions:
        if not runs or one.id != runs[-1][-1].id + 1 or _FIRST_PORTION.search(one.name):
            runs.append([])
        runs[-1].append(one)
    return runs
