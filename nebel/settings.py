"""A workspace's `nebel.toml`. Each source checks its own options, in `nebel.collect.registry`."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Strict, ValidationError, ValidationInfo

from nebel.documents import LanguagePair
from nebel.errors import NebelError
from nebel.formats.decoding import decode
from nebel.seed import BUILTIN
from nebel.selection import Selection

FILE_NAME = "nebel.toml"
TEMPLATE = Path(__file__).with_name(FILE_NAME)

_REMEDIES_FOR_TEXT = {
    **dict.fromkeys(["float_type", "int_type", "bool_type"], "Write it without quotation marks."),
    "list_type": "Put it in square brackets.",
}


class SettingsError(NebelError):
    """`nebel.toml` cannot be read, or holds an unknown or ill-typed setting."""


def _in_workspace(path: Path, info: ValidationInfo) -> Path:
    return (info.context or Path()) / path.expanduser()


def _seed_in_workspace(seed: str, info: ValidationInfo) -> str:
    return seed if seed == BUILTIN else str(_in_workspace(Path(seed), info))


def _model_in_workspace(model: str, info: ValidationInfo) -> str:
    folder = _in_workspace(Path(model), info)
    return str(folder) if folder.is_dir() else model


WorkspacePath = Annotated[Path, Strict(False), AfterValidator(_in_workspace)]
Seconds = Annotated[float, Field(ge=0)]


class Section(BaseModel):
    """A table of settings. Nothing is converted, and unknown names are errors."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True)


class Neural(Section):
    enabled: bool = False
    model: Annotated[str, AfterValidator(_model_in_workspace)] = "sentence-transformers/LaBSE"


class Senses(Section):
    wordnet: WorkspacePath | None = None
    pipelines: dict[str, Annotated[str, AfterValidator(_model_in_workspace)]] = {}
    encoder: Annotated[str, AfterValidator(_model_in_workspace)] = (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )
    retrain: bool = True


class Review(Section):
    enabled: bool = True
    host: str = "127.0.0.1"
    port: int = Field(default=8765, ge=0, le=65535)


class Cluster(Section):
    scheduler: str | None = None


class Timing(Section):
    tick: float = Field(default=0.5, gt=0)
    rest: Seconds = 10
    upkeep: Seconds = 5
    retry: Seconds = 2
    timeout: float = Field(default=60, gt=0)
    deadline: float = Field(default=3600, gt=0, le=10**6)
    once_pairs: int = Field(default=200_000, gt=0)
    once_seconds: float = Field(default=600, gt=0)


class NamedExport(Selection, Section):
    path: WorkspacePath
    format: str | None = None


class Settings(Section):
    languages: str | None = None
    seed: list[Annotated[str, AfterValidator(_seed_in_workspace)]] = [BUILTIN]
    threshold: float = Field(default=0.85, gt=0, le=1)
    thesauri: dict[str, WorkspacePath] = {}
    models: WorkspacePath | None = None
    contact: str | None = Field(default=None, pattern=r"^[ -~]+$")
    neural: Neural = Field(default_factory=Neural)
    senses: Senses = Field(default_factory=Senses)
    review: Review = Field(default_factory=Review)
    cluster: Cluster = Field(default_factory=Cluster)
    daemon: Timing = Field(default_factory=Timing)
    exports: list[NamedExport] = []
    sources: list[dict[str, Any]] = [{"kind": "folder"}, {"kind": "tatoeba"}, {"kind": "commons"}]


def load_settings(folder: Path) -> Settings:
    """The workspace's settings, or the defaults if it has no file. Paths come back joined to `folder`."""
    path = folder / FILE_NAME
    try:
        text = decode(path.read_bytes(), ["en"])
    except FileNotFoundError:
        text = ""
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}. Check the file and its permissions.") from error
    try:
        return checked(Settings, tomllib.loads(text), folder)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1].strip()
        raise SettingsError(
            f"{path}: {error}: {line[:100]!r}."
            " Text goes in straight quotes, and a Windows path in single quotes."
        ) from error


def write_default_settings(folder: Path, languages: LanguagePair | str | None) -> None:
    """Write the commented template, unless the workspace already has a file."""
    text = TEMPLATE.read_text(encoding="utf-8").replace("en-pt", str(languages or "en-pt"))
    with suppress(FileExistsError), (folder / FILE_NAME).open("x", encoding="utf-8") as file:
        file.write(text)


SectionT = TypeVar("SectionT", bound=Section)


def checked(section: type[SectionT], table: Mapping[str, Any], folder: Path, place: str = "") -> SectionT:
    """Validate a table of the workspace's file. `place` says which, for the error."""
    try:
        return section.model_validate(table, context=folder)
    except ValidationError as error:
        problems = " ".join(_explain(section, problem) for problem in error.errors())
        raise SettingsError(f"{folder / FILE_NAME}: {place}{problems}") from None


def _explain(section: type[Section], problem: Mapping[str, Any]) -> str:
    name = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "missing":
        return f"The setting `{name}` is missing."
    if problem["type"] != "extra_forbidden":
        cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
        remedy = _REMEDIES_FOR_TEXT.get(problem["type"], "") if isinstance(problem["input"], str) else ""
        return f"`{name or 'settings'}`: {cause}. {remedy}".rstrip()
    *tables, key = problem["loc"]
    if (tables or section is not Settings) and key in Settings.model_fields:
        return f"Unknown setting `{name}`. Move `{key}` above the first line in square brackets."
    for table in (part for part in tables if isinstance(part, str)):
        inner = section.model_fields[table].annotation if table in section.model_fields else None
        inner = next(iter(get_args(inner)), inner)  # the blocks of a list
        section = inner if isinstance(inner, type) and issubclass(inner, Section) else Section
    close = difflib.get_close_matches(key.lower(), section.model_fields, n=1)
    return f"Unknown setting `{name}`. " + (f"Did you mean `{close[0]}`?" if close else "Remove it.")
