"""A share with its exact binomial interval."""

from dataclasses import dataclass

from scipy.special import betaincinv

from homepager.classify.stage import Mask

_TAIL = 0.025


@dataclass(frozen=True)
class Share:
    """`low` and `high` are Clopper and Pearson's 95% interval. A share of nothing has no value."""

    count: int
    of: int
    value: float | None
    low: float
    high: float


def share(hits: Mask) -> Share:
    count, total = int(hits.sum()), len(hits)
    low = float(betaincinv(count, total - count + 1, _TAIL)) if count else 0.0
    high = float(betaincinv(count + 1, total - count, 1 - _TAIL)) if count < total else 1.0
    return Share(count, total, count / total if total else None, low, high)
