"""Which kinds of source exist, and which of them a workspace lists."""

from dataclasses import dataclass
from importlib.metadata import entry_points
from itertools import count
from pathlib import Path
from pkgutil import resolve_name

from nebel.collect.source import Source, SourceOptions
from nebel.settings import FILE_NAME, Settings, SettingsError, checked

ENTRY_POINTS = "nebel.sources"
BUILT_IN = {
    "commons": "nebel.collect.commons:CommonsSource",
    "folder": "nebel.collect.folder:FolderSource",
    "lyrics": "nebel.collect.lyrics:LyricsSource",
    "opensubtitles": "nebel.collect.opensubtitles:OpenSubtitlesSource",
    "opus": "nebel.collect.opus:OpusSource",
    "site": "nebel.collect.site:SiteSource",
    "tatoeba": "nebel.collect.tatoeba:TatoebaSource",
}


@dataclass(frozen=True)
class Listing:
    """One checked `[[sources]]` block."""

    name: str
    kind: type[Source]
    options: SourceOptions

    @property
    def is_local(self) -> bool:
        """The user's own files come before the crawl, and are not rationed."""
        return self.options.kind == "folder"


def listed_sources(settings: Settings, folder: Path) -> list[Listing]:
    """The sources of the workspace in `folder`. Raises SettingsError for a block that is wrong."""
    kinds = {point.name: point.value for point in entry_points(group=ENTRY_POINTS)} | BUILT_IN
    listings: dict[str, Listing] = {}
    for number, block in enumerate(settings.sources, 1):
        place = f"[[sources]] block {number}: "
        where = f"{folder / FILE_NAME}: {place}"
        kind = _load(str(block.get("kind", "")).lower(), kinds, where)
        options = checked(kind.Options, block | {"kind": block["kind"].lower()}, folder, place)
        name = options.name or _unused(options.default_name(), listings)
        if name in listings:
            raise SettingsError(f"{where}Another source is called {name}. Give this one another `name`.")
        listings[name] = Listing(name, kind, options)
    return list(listings.values())


def _load(kind: str, kinds: dict[str, str], where: str) -> type[Source]:
    if kind not in kinds:
        problem = f"Unknown kind `{kind}`" if kind else "The setting `kind` is missing"
        raise SettingsError(f"{where}{problem}. Use one of: {', '.join(sorted(kinds))}.")
    try:
        return resolve_name(kinds[kind])
    except (ImportError, AttributeError) as error:
        raise SettingsError(f"{where}`{kind}` cannot be loaded ({error}). Reinstall its package.") from error


def _unused(name: str, taken: dict[str, Listing]) -> str:
    choices = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(choice for choice in choices if choice not in taken)
