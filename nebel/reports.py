"""What the learner reports back."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Outcome:
    """What became of one document."""

    name: str
    origin: str
    status: Literal["learnt", "known", "set aside"]
    sentence_pairs: int = 0
    reason: str = ""  # why it was set aside
    notes: tuple[str, ...] = ()  # what was skipped within it


@dataclass
class CycleReport:
    outcomes: list[Outcome] = field(default_factory=list)  # one per document, in the order given
    promoted: int = 0
    demoted: int = 0
    reread: int = 0  # old documents read again
    replaced: list[str] = field(default_factory=list)  # edited files, whose old text was taken back
    promoted_by_origin: dict[str, int] = field(default_factory=dict)
