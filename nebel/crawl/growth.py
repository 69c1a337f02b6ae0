"""A copy can stall for long enough to be learnt half done. The whole file then takes its place."""

from nebel.documents import Content, Document, FilePair, TextFile, unpack_content
from nebel.store.database import Database
from nebel.store.documents import Documents


def has_grown(database: Database, document: Document) -> bool:
    """Whether all that is stored under the document's name is a beginning of it.

    Another text saved under the same name is one more document, and replaces nothing.
    """
    documents = Documents(database)
    earlier = documents.named([document.name]) if isinstance(document.content, FilePair) else []
    return bool(earlier) and all(
        _continues(unpack_content(documents.content(stored.id)), document.content) for stored in earlier
    )


def _continues(old: Content, new: Content) -> bool:
    if not (isinstance(old, FilePair) and isinstance(new, FilePair)) or old == new:
        return False
    return all(
        _joined(after).startswith(_joined(before).rstrip(b"\0"))  # some copiers reserve the space first
        for before, after in ((old.source, new.source), (old.target, new.target))
    )


def _joined(files: list[TextFile]) -> bytes:
    return b"".join(file.content for file in files)
