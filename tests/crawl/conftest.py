import json
import time
from contextlib import ExitStack

import pytest

from nebel.collect.http import Web
from nebel.collect.registry import listed_sources
from nebel.crawl.runner import Runner
from nebel.documents import LanguagePair
from nebel.settings import load_settings
from nebel.store.database import Database
from nebel.store.spool import Spool
from tools.fakes.server import Server


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda service, **options: servers.enter_context(Server(service, **options))


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path / "crawl.db")
    yield database
    database.close()


@pytest.fixture
def configure(tmp_path):
    """Write a nebel.toml that has the given sources alone, and quick timing."""

    def write(*sources, **timing):
        tables = [("[daemon]", {"tick": 0.02, "rest": 0, "retry": 0.01} | timing)]
        tables += [("[[sources]]", source) for source in sources]
        text = "".join(
            f"{header}\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
            for header, table in tables
        )
        (tmp_path / "nebel.toml").write_text(f"seed = []\n[review]\nenabled = false\n{text}")

    return write


class Crawl:
    """One source over a real store, with no learner. Making another is a restart."""

    def __init__(self, folder, database, languages):
        (listing,) = listed_sources(load_settings(folder), folder)
        self.spool = Spool(database)
        self.runner = Runner(listing, database, languages, Web(timeout=5), folder, 0.01, lambda *_: None)
        self.runner.resume()

    @property
    def health(self):
        return self.runner.health

    def fetch(self, documents=None):
        """Step until the source pauses or has given that many documents, and empty the spool."""
        while self.runner.step() is not None:
            if documents and self.spool.backlog(self.runner.name).ready >= documents:
                break
        batch = self.spool.batch(10**9, 10**9)
        self.spool.remove(batch)
        return [item.document for item in batch]


@pytest.fixture
def crawl(tmp_path, database, configure):
    def start(languages="en-pt", **source):
        configure(source)
        return Crawl(tmp_path, database, LanguagePair(*languages.split("-")))

    return start


@pytest.fixture
def clock(monkeypatch):
    """Call it to move the wall clock forward by some seconds, as a night or a suspended laptop does."""

    real, ahead = time.time, [0]
    monkeypatch.setattr(time, "time", lambda: real() + sum(ahead))
    return ahead.append
