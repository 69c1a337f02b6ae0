"""The small tables in `data/` that say how languages differ."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load_table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("nebel.text") / "data" / f"{name}.toml").read_text(encoding="utf-8"))
