"""The queued work that a source hands to the store, and gets back."""

from dataclasses import dataclass, field
from typing import Any

Data = dict[str, Any]  # anything that JSON can hold


@dataclass
class Task:
    """A queued piece of work. Changes to it are stored when the step succeeds."""

    key: str
    data: Data = field(default_factory=dict)
    every: float | None = None  # seconds after which it is due again, even if it failed
    unfinished: bool = False  # set this to be handed the task again in the next step
