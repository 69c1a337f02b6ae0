"""A logistic regression over named features, saved as JSON. The scripts in tools/ fit it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from nebel.arrays import Floats
from nebel.errors import UsageError

BIAS = ""


@dataclass(frozen=True, eq=False)
class LinearModel:
    classes: list[str]
    rows: dict[str, int]
    """Each feature's row of `weights`. Every example has the feature `BIAS`."""
    weights: Floats

    def probabilities(self, examples: Sequence[Sequence[str]]) -> Floats:
        """A row for each example, and a column for each class."""
        rows: list[int] = []
        starts = []
        for features in examples:
            starts.append(len(rows))
            rows.append(self.rows[BIAS])
            rows += [self.rows[feature] for feature in features if feature in self.rows]
        scores = np.add.reduceat(self.weights[rows], np.array(starts, np.intp))
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def save(self, path: Path) -> None:
        weights = dict(zip(self.rows, self.weights.round(2).tolist(), strict=True))
        text = json.dumps(
            {"classes": self.classes, "weights": weights}, ensure_ascii=False, separators=(",", ":")
        )
        path.write_text(text.replace('],"', '],\n"') + "\n", encoding="utf-8")


@lru_cache(maxsize=8)
def load_linear(path: Path) -> LinearModel:
    try:
        saved = json.loads(path.read_bytes())
        rows = {feature: row for row, feature in enumerate(saved["weights"])}
        return LinearModel(saved["classes"], rows, np.array(list(saved["weights"].values()), np.float64))
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is not a model ({error}). Train it again; see docs/analysis.md.") from error
