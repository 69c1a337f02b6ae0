"""Backups. Each is a workspace in itself, so restoring one is copying a folder."""

import logging
import shutil
import tempfile
import time
from contextlib import closing
from itertools import count
from pathlib import Path

from nebel.errors import NebelError
from nebel.settings import FILE_NAME as SETTINGS
from nebel.settings import SettingsError, load_settings
from nebel.store.database import Database, copy_database
from nebel.store.journal import FILE_NAME as JOURNAL
from nebel.store.journal import Journal

log = logging.getLogger(__name__)


def take_backup(store: Path, folder: Path) -> Path:
    """Copy the store's workspace to a new folder within `folder`, which has its name only once complete."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
            draft = Path(scratch, "workspace")
            draft.mkdir(store.parent.stat().st_mode & 0o777 | 0o700)
            _copy_settings(store.parent, draft)
            _copy_store(store, draft)
            return draft.rename(_free_name(folder))
    except OSError as error:
        raise NebelError(
            f"No backup was made in {folder}: {error}. Name a writable folder with free space."
        ) from error


def _copy_store(store: Path, draft: Path) -> None:
    # The journal goes first: an answer leaves it only once it is in the store, so one copy or both have it.
    for path in filter(Path.exists, (store.with_name(JOURNAL), store)):
        copy_database(path, draft / path.name)
    with closing(Database(draft / store.name)) as copy:
        Journal(copy).settle()
    (draft / JOURNAL).unlink(missing_ok=True)


def _copy_settings(workspace: Path, draft: Path) -> None:
    """With the seed lists, thesauri and taggers that they name within the workspace."""
    paths = [workspace / SETTINGS]
    try:
        settings = load_settings(workspace)
        paths += map(Path, filter(None, [*settings.seed, *settings.thesauri.values(), settings.models]))
    except SettingsError as error:
        log.warning("The backup lacks any files that the settings name. %s", error)
    for path in paths:
        if workspace in path.parents and ".." not in path.relative_to(workspace).parts and path.exists():
            copy = draft / path.relative_to(workspace)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                shutil.copytree(path, copy, dirs_exist_ok=True)
            else:
                shutil.copy(path, copy)


def _free_name(folder: Path) -> Path:
    stamp = time.strftime("nebel-%Y%m%dT%H%M%SZ", time.gmtime())
    names = (folder / (f"{stamp}-{number}" if number > 1 else stamp) for number in count(1))
    return next(name for name in names if not name.exists())
