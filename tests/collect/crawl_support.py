"""Runs a source that follows links to its end, over real HTTP and a real store."""

from nebel.collect.failures import PageError, SourceError
from nebel.collect.http import Web
from nebel.collect.registry import listed_sources
from nebel.collect.source import Context
from nebel.documents import LanguagePair
from nebel.settings import Settings
from nebel.store.crawl import CrawlMemory
from nebel.store.database import Database

EN_PT = LanguagePair("en", "pt")


class Pages(dict):
    """A site's files by path, which remembers what was asked for."""

    def __init__(self, pages):
        super().__init__(
            {path: text.encode() if isinstance(text, str) else text for path, text in pages.items()}
        )
        self.asked = []

    def get(self, path):
        self.asked.append(path)
        return super().get(path)


def crawl(folder, block, look_again=False):
    (listing,) = listed_sources(Settings(sources=[{"delay": 0, **block}]), folder)
    database = Database(folder / "nebel.db")
    memory = CrawlMemory(database, listing.name)
    source = listing.kind(listing.options, Context(listing.name, EN_PT, memory, Web(), folder / "cache"))
    memory.hasten(recurring=look_again)
    documents = []
    while True:
        try:
            found = source.step()
        except SourceError as error:
            memory.postpone(lambda _, error=error: None if isinstance(error, PageError) else 3600)
            continue
        memory.commit()
        if found is None:
            database.close()
            return documents
        documents += found
