"""Exports of one workspace."""

from pathlib import Path

from nebel.documents import LanguagePair
from nebel.export.contents import Contents
from nebel.export.files import replacing
from nebel.export.spreadsheets import write_entries
from nebel.selection import Selection
from nebel.settings import Settings
from nebel.store.database import Database
from nebel.store.exports import snapshot


class Exporter:
    def __init__(self, database: Database, languages: LanguagePair, settings: Settings) -> None:
        self._database, self._languages, self._settings = database, languages, settings

    def write(self, path: Path | str, selection: Selection | None = None) -> None:
        with snapshot(self._database) as store, replacing([Path(path)]) as (file,):
            write_entries("\t", Contents(store, selection or Selection(), self._languages, False), file)
