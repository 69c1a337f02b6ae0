"""What the word-sense API answers. Faces import this without loading any stage."""

from dataclasses import dataclass

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Choice:
    translation: str
    probability: float


@dataclass(frozen=True)
class Translation:
    """A word or phrase of a text. One that the lexicon lacks has no choices, and the reason `unknown`."""

    word: str
    start: int  # character offsets in the text as given, end exclusive
    end: int
    lemma: str
    choices: list[Choice]  # best first
    reason: str


@dataclass(frozen=True)
class TrainingReport:
    trained: int  # ambiguous words that got a new model
    examples: int
    models: int  # in the workspace now
