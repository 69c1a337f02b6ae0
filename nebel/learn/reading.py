"""Read documents, on all cores when there are many."""

import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nebel.align.glossary import Glossary
from nebel.align.reading import read_document
from nebel.documents import Content, LanguagePair, Reading
from nebel.errors import UnusableDocumentError
from nebel.learn.intake import Digests, digests_of, is_one_work

log = logging.getLogger(__name__)


class Read(NamedTuple):
    reading: Reading
    digests: Digests


def read_one(content: Content, languages: LanguagePair, glossary: Glossary) -> Read | str:
    """The reading, or the reason for setting the document aside."""
    try:
        reading = read_document(content, languages, glossary)
        return Read(reading, digests_of(reading, is_one_work(content)))
    except UnusableDocumentError as error:
        return str(error)
    except Exception as error:  # even a fault in Nebel itself must not stop the other documents
        log.debug("Reading failed", exc_info=True)
        return f"Nebel failed on it ({type(error).__name__}: {error}); please report this"
