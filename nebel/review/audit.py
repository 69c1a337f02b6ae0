"""How precise the machine's beliefs are, going by the verdicts on a random sample of them."""

from dataclasses import dataclass
from math import sqrt

WINDOW = 200  # the latest audit verdicts, which the estimate rests on

_RECENT = 40
_Z = 1.96  # 95%


@dataclass(frozen=True)
class Precision:
    """The accepted share of the latest audit verdicts, with Wilson's 95% interval."""

    judged: int
    accepted: int
    estimate: float
    low: float
    high: float
    warning: str | None


def precision(verdicts: list[bool], threshold: float) -> Precision | None:
    """`verdicts` are the audit's, latest first. `threshold` is the confidence that every belief claims."""
    if not verdicts:
        return None
    judged, accepted = len(verdicts), sum(verdicts)
    middle = (accepted + _Z**2 / 2) / (judged + _Z**2)
    reach = _Z * sqrt(accepted * (judged - accepted) / judged + _Z**2 / 4) / (judged + _Z**2)
    low, high = max(middle - reach, 0), min(middle + reach, 1)
    warning = _fall(verdicts[:_RECENT], verdicts[_RECENT:])
    if not warning and high < threshold:
        warning = f"Precision is below {threshold:.0%}, the confidence that every belief claims."
    return Precision(judged, accepted, accepted / judged, low, high, warning)


def _fall(recent: list[bool], earlier: list[bool]) -> str | None:
    """A two-proportion z-test, so that a run of bad luck raises no alarm."""
    if len(earlier) < _RECENT // 2:
        return None
    now, before = sum(recent) / len(recent), sum(earlier) / len(earlier)
    pooled = sum(recent + earlier) / len(recent + earlier)
    if before - now <= _Z * sqrt(pooled * (1 - pooled) * (1 / len(recent) + 1 / len(earlier))):
        return None
    return f"Precision has fallen from {before:.0%} to {now:.0%} in the last {len(recent)} audit verdicts."
