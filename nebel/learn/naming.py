"""Which documents a person means by a name."""

import os
from pathlib import Path

from nebel.collect.files import survey
from nebel.collect.walking import absolute
from nebel.documents import LanguagePair
from nebel.errors import NebelError


def documents_meant(names: list[str], documents: list[tuple[str, str]], languages: LanguagePair) -> list[str]:
    """`documents` are names with origins. Raises unless every name means something, and one thing only."""
    return sorted({meant for name in names for meant in _meant(name, documents, languages)})


def _meant(name: str, documents: list[tuple[str, str]], languages: LanguagePair) -> list[str]:
    def within(*places: str) -> list[str]:
        starts = tuple(place.rstrip("/") + mark for place in places for mark in ("#", "/", os.sep))
        return [known for known, _ in documents if known in places or known.startswith(starts)]

    if not name.strip():
        raise NebelError("The name of the document or source is empty.")
    path = absolute(Path(name))
    if meant := [known for known, origin in documents if origin == name] or within(name, str(path)):
        return meant
    # A pair goes by its translation's name, and the original means it too: `x.en.srt`, or `en/x.srt`.
    for folder in list(path.parents)[:2] if path.is_file() else ():
        learnt = {Path(known.partition("#")[0]) for known in within(str(folder))}
        findings = survey([path, *(file for file in learnt if file.is_file())], languages)
        if meant := within(*(finding.name for finding in findings if path in finding.paths)):
            return meant
    files = {known.partition("#")[0] for known, _ in documents}
    endings = sorted(file for file in files if file.endswith(("/" + name, os.sep + name)))
    if len(endings) == 1:
        return within(*endings)
    if endings:
        raise NebelError(f"{name!r} could mean {endings[0]} or {endings[1]}. Give more of the path.")
    raise NebelError(f"No document or source is named {name!r}. `nebel status --documents` lists them.")
