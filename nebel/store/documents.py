"""Documents: their content, sentence pairs and evidence, and the works that they belong to."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import NamedTuple

import numpy as np

from nebel.documents import SentencePair
from nebel.evidence import (
    CANDIDATE_COUNT,
    EXAMPLE,
    EXAMPLES_PER_DOCUMENT,
    LINK,
    TERM_COUNT,
    Evidence,
    Records,
)
from nebel.store.bulk import for_ids, listed, write_rows
from nebel.store.database import Database
from nebel.store.sentences import POSITION_BITS
from nebel.store.sql import AMONG

_LAST_VARIETY_BIT = 31


@dataclass
class StoredDocument:
    id: int
    name: str
    origin: str
    variety: str | None
    copyrighted: bool
    work: int
    file_digest: int
    text_digest: int
    sentence_pairs: int
    learnt_at: int
    reread_from: int


class PackedEvidence(NamedTuple):
    evidence: bytes
    links: bytes
    own_pairs: bytes
    repeated_pairs: bytes


_COLUMNS = [field.name for field in fields(StoredDocument)]


def pack_evidence(evidence: Evidence, links: Records, own: list[int], repeated: list[int]) -> PackedEvidence:
    """Byte n of every row is stored together. Ids are random, and are kept outside the compressed part."""
    terms, candidates, examples = evidence
    sizes = np.array([len(terms), len(candidates)], "<i8")
    plain = b"".join(part.tobytes() for part in (sizes, terms["id"], candidates["id"]))
    planes = b"".join(map(_byte_planes, (terms["counts"], candidates["counts"], examples)))
    return PackedEvidence(
        plain + _squeeze(planes),
        _squeeze(_byte_planes(links)),
        np.array(own, "<i8").tobytes(),
        np.array(repeated, "<i8").tobytes(),
    )


def _squeeze(data: bytes) -> bytes:
    """Run lengths and Huffman codes suit byte planes, and are several times faster than a search."""
    compressor = zlib.compressobj(1, strategy=zlib.Z_RLE)
    return compressor.compress(data) + compressor.flush()


def _byte_planes(rows: Records) -> bytes:
    return np.ascontiguousarray(rows).view(np.uint8).reshape(len(rows) or 1, -1).T.tobytes()


def _fill_from_planes(rows: Records, planes: Records) -> None:
    if len(rows):
        rows[:] = planes.reshape(-1, len(rows)).T.copy().view(rows.dtype).reshape(rows.shape)


def _unpack_evidence(packed: bytes) -> Evidence:
    term_count, size = np.frombuffer(packed, "<i8", 2).tolist()
    terms, candidates = np.zeros(term_count, TERM_COUNT), np.zeros(size, CANDIDATE_COUNT)
    examples = np.zeros((size, EXAMPLES_PER_DOCUMENT), EXAMPLE)
    terms["id"], candidates["id"] = np.split(
        np.frombuffer(packed, "<i8", term_count + size, 16), [term_count]
    )
    planes = np.frombuffer(zlib.decompress(packed[16 + 8 * (term_count + size) :]), np.uint8)
    for rows in (terms["counts"], candidates["counts"], examples):
        own, planes = np.split(planes, [rows.nbytes])
        _fill_from_planes(rows, own)
    return Evidence(terms, candidates, examples)


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _select(self, condition: str, *parameters: object) -> list[StoredDocument]:
        rows = self._database.rows(
            f"SELECT {', '.join(_COLUMNS)} FROM documents WHERE {condition}", parameters
        )
        return [StoredDocument(*row) for row in rows]

    def of_works(self, works: Iterable[int]) -> list[StoredDocument]:
        return self._select(f"work {AMONG}", listed(list(works)))

    def named(self, names: list[str]) -> list[StoredDocument]:
        return self._select(f"name {AMONG}", listed(names))

    def of_file(self, file: str) -> list[StoredDocument]:
        """Every version of it or of its portions, oldest first."""
        return self._select("name = ?1 OR name BETWEEN ?1 || '#' AND ?1 || '$' ORDER BY +id", file)

    def set_aside_since(self, names: list[str]) -> list[StoredDocument]:
        """Those whose latest version could not be used."""
        return self._select(f"name IN (SELECT name FROM set_aside WHERE name {AMONG})", listed(names))

    def with_texts(self, digests: list[int]) -> list[StoredDocument]:
        return self._select(f"text_digest {AMONG}", listed(digests))

    def due(self, stored_pairs: int, limit: int) -> list[StoredDocument]:
        return self._select("reread_from <= ? ORDER BY reread_from, id LIMIT ?", stored_pairs, limit)

    def origins(self, documents: Sequence[int]) -> list[tuple[int, str]]:
        sql = f"SELECT id, origin FROM documents WHERE id {AMONG}"
        return self._database.rows(sql, [listed(documents)])

    def next_id(self) -> int:
        return self._database.value("SELECT coalesce(max(id), 0) + 1 FROM documents")

    def text_of_file(self, digest: int) -> int | None:
        """The digest of the text that was read from the file with this digest."""
        return self._database.value("SELECT text_digest FROM documents WHERE file_digest = ?", [digest])

    def has_text(self, digest: int) -> bool:
        return bool(self._database.value("SELECT 1 FROM documents WHERE text_digest = ?", [digest]))

    def known_pairs(self, digests: Sequence[int]) -> set[int]:
        sql = "SELECT digest FROM json_each(?) CROSS JOIN known_pairs ON digest = value"
        return {digest for (digest,) in self._database.rows(sql, [listed(digests)])}

    def works_marked(self, marks: Sequence[int]) -> list[tuple[int, int]]:
        sql = "SELECT mark, work FROM json_each(?) CROSS JOIN work_marks ON mark = value"
        return self._database.rows(sql, [listed(marks)])

    def _column(self, name: str, document: int) -> bytes:
        return self._database.value(f"SELECT {name} FROM document_evidence WHERE document = ?", [document])

    def content(self, document: int) -> bytes:
        return self._column("content", document)

    def evidence(self, document: int) -> Evidence:
        return _unpack_evidence(self._column("evidence", document))

    def candidate_ids(self, document: int) -> Records:
        """The ids of its evidence's candidates, for a fraction of the cost of all its evidence."""
        with self._database.connection.blobopen(
            "document_evidence", "evidence", document, readonly=True
        ) as blob:
            term_count, size = np.frombuffer(blob.read(16), "<i8").tolist()
            blob.seek(16 + 8 * term_count)
            return np.frombuffer(blob.read(8 * size), "<i8")

    def links(self, document: int) -> Records:
        """The firm word links of the document's sentence pairs, as LINK rows in order of sentence."""
        planes = np.frombuffer(zlib.decompress(self._column("links", document)), np.uint8)
        links = np.zeros(len(planes) // LINK.itemsize, LINK)
        _fill_from_planes(links, planes)
        return links

    def source_sentences(self, document: int) -> set[str]:
        sql = "SELECT source FROM sentence_pairs WHERE id >= ? AND id < ?"
        rows = self._database.rows(sql, (document << POSITION_BITS, document + 1 << POSITION_BITS))
        return {source for (source,) in rows}

    def own_pairs(self, document: int) -> list[int]:
        return np.frombuffer(self._column("own_pairs", document), "<i8").tolist()

    def repeated_pairs(self, document: int) -> Records:
        return np.frombuffer(self._column("repeated_pairs", document), "<i8")

    def with_repeated_pairs(self) -> list[StoredDocument]:
        return self._select("id IN (SELECT document FROM document_evidence WHERE length(repeated_pairs))")

    def __iter__(self) -> Iterator[StoredDocument]:
        last = 0
        while page := self._select("id > ? ORDER BY id LIMIT 1000", last):
            yield from page
            last = page[-1].id

    def variety_bit(self, variety: str | None) -> int:
        """Varieties past the 31st count as unknown."""
        if variety is None:
            return 1
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO varieties SELECT count(*) + 1, ? FROM varieties", [variety]
            )
            bit = self._database.value("SELECT bit FROM varieties WHERE name = ?", [variety])
        return 1 << bit if bit <= _LAST_VARIETY_BIT else 1

    def add(
        self, document: StoredDocument, content: bytes, pairs: list[SentencePair], packed: PackedEvidence
    ) -> None:
        with self._database.transaction() as connection:
            write_rows(
                connection, "INSERT INTO documents {rows}", *([value] for value in vars(document).values())
            )
            connection.execute(
                "INSERT INTO document_evidence VALUES (?, ?, ?, ?, ?, ?)", (document.id, *packed, content)
            )
            first = document.id << POSITION_BITS
            if pairs:
                ids = range(first, first + len(pairs))
                write_rows(connection, "INSERT INTO sentence_pairs {rows}", ids, *zip(*pairs, strict=True))

    def remove(self, document: int) -> list[int]:
        """Returns the digests of the pairs that it had brought, for `revise_known_pairs`."""
        with self._database.transaction() as connection:
            released = self.own_pairs(document)
            connection.execute(
                "DELETE FROM sentence_pairs WHERE id >= ? AND id < ?",
                (document << POSITION_BITS, document + 1 << POSITION_BITS),
            )
            connection.execute("DELETE FROM documents WHERE id = ?", [document])
        return released

    def revise_known_pairs(self, brought: Iterable[list[int]], released: Iterable[list[int]]) -> None:
        """A document that is read again brings the very pairs that it releases, which need no write."""
        coming, going = (set(chain.from_iterable(digests)) for digests in (brought, released))
        with self._database.transaction() as connection:
            for_ids(connection, f"DELETE FROM known_pairs WHERE digest {AMONG}", sorted(going - coming))
            write_rows(connection, "INSERT INTO known_pairs {rows}", sorted(coming - going))

    def mark_works(self, marks: Iterable[tuple[int, int]]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR IGNORE INTO work_marks VALUES (?, ?)", marks)

    def drop_unused_marks(self) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM work_marks WHERE work NOT IN (SELECT work FROM documents)")

    def schedule_reread(self, document: int, stored_pairs: int) -> None:
        with self._database.transaction() as connection:
            connection.execute("UPDATE documents SET reread_from = ? WHERE id = ?", (stored_pairs, document))

    def set_aside(self, name: str, origin: str, reason: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO set_aside VALUES (?, ?, ?, strftime('%s'))", (name, origin, reason)
            )

    def clear_set_aside(self, names: Sequence[str]) -> None:
        with self._database.transaction() as connection:
            connection.execute(f"DELETE FROM set_aside WHERE name {AMONG}", [listed(names)])
