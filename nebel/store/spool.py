"""Documents that were fetched and are not yet learnt."""

import json
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from nebel.documents import Bitext, Document, FilePair, Passages, pack_content, unpack_content
from nebel.store.database import Database

BYTES_PER_CUE = 70


def estimated_pairs(document: Document) -> int:
    content = document.content
    if isinstance(content, FilePair):
        return 1 + sum(len(file.content) for file in content.source) // BYTES_PER_CUE
    return max(1, len(content.source)) if isinstance(content, Bitext | Passages) else 1


class Spooled(NamedTuple):
    id: int
    attempts: int  # earlier ones, which raised or ended the process
    urgent: bool
    document: Document


class Backlog(NamedTuple):
    ready: int
    held: int  # waiting for another attempt


class Spool:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, documents: Iterable[Document], *, urgent: bool) -> None:
        rows = [
            (
                document.origin,
                urgent,
                estimated_pairs(document),
                json.dumps({name: value for name, value in vars(document).items() if name != "content"}),
                pack_content(document.content),
            )
            for document in documents
        ]
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT INTO crawl_spool (origin, urgent, size, details, content) VALUES (?, ?, ?, ?, ?)",
                rows,
            )

    def batch(self, most_pairs: int, most_documents: int) -> list[Spooled]:
        """The next documents to learn, urgent ones first. One that has failed before comes alone."""
        queue = self._database.rows(
            "SELECT id, attempts, urgent, size FROM crawl_spool WHERE due <= ?"
            " ORDER BY urgent DESC, attempts > 0, id LIMIT ?",
            (time.time(), most_documents),
        )
        batch: list[Spooled] = []
        for row, attempts, urgent, size in queue:
            most_pairs -= size
            if batch and (most_pairs < 0 or attempts or batch[0].attempts):
                break
            # No row comes if its source has withdrawn it meanwhile.
            for details, content in self._database.rows(
                "SELECT details, content FROM crawl_spool WHERE id = ?", (row,)
            ):
                document = Document(content=unpack_content(content), **json.loads(details))
                batch.append(Spooled(row, attempts, bool(urgent), document))
        return batch

    def begin(self, batch: list[Spooled], delay: Callable[[int], float]) -> None:
        """Count an attempt beforehand, so that even a document that kills the process is held back."""
        self._mark([(item.attempts + 1, time.time() + delay(item.attempts + 1), item.id) for item in batch])

    def give_back(self, batch: list[Spooled]) -> None:
        """Undo `begin`: the attempt was interrupted through no fault of the documents."""
        self._mark([(item.attempts, 0, item.id) for item in batch])

    def remove(self, batch: list[Spooled]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM crawl_spool WHERE id = ?", [(item.id,) for item in batch])

    def backlog(self, origin: str) -> Backlog:
        ((total, ready),) = self._database.rows(
            "SELECT count(*), total(due <= ?) FROM crawl_spool WHERE origin = ?", (time.time(), origin)
        )
        return Backlog(int(ready), total - int(ready))

    def _mark(self, rows: list[tuple[int, float, int]]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("UPDATE crawl_spool SET attempts = ?, due = ? WHERE id = ?", rows)
