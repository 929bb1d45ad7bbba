"""Chooses each round: the cheapest way to the target is planned, and one step of it is taken.

Doubtful strata get high rates, because an error found there costs little evidence. Where the plan
gives a stratum the rate 1, the band that people judge in full has widened over it.
"""

import math
from dataclasses import dataclass

import numpy as np

from homepager.audit.bounds import ERRORS_RISK, Tally, bounds_of
from homepager.audit.evidence import (
    UNSURE,
    Side,
    log_evidence,
    log_factor_if_drawn,
    most_unseen,
)
from homepager.audit.strata import error_rates
from homepager.classify.stage import Floats
from homepager.classify.thresholds import Target

_STEPS, _SMALLEST_STEP = 5, 25
# A stratum's effort is -log(1 - rate). It must exceed the stake, and is tried at these multiples.
_MULTIPLES = np.geomspace(1.05, 3_000, 36)
_STAKES = np.geomspace(0.02, 200, 28)
_FULL_EFFORT = 3.0


@dataclass(frozen=True)
class Draw:
    """Each page of a stratum is drawn at its rate, independently of all others."""

    stake: float
    rates: Floats


@dataclass(frozen=True)
class Round:
    accepted: Draw
    rejected: Draw


def next_round(tally: Tally, target: Target, hoped_for: float = 0.0) -> Round | None:
    """None when judging more cannot help. `hoped_for` homepages are among the undecided pages."""
    bounds = bounds_of(tally)
    if bounds.meet(target):
        return None
    sides = (tally.accepted, target.precision), (tally.rejected, target.recall)
    likely = _likely_homepages(tally, target) + hoped_for
    for homepages in (likely, bounds.least_homepages):
        steps = [_step(side, int(homepages * (1 - goal) / goal - 1e-9)) for side, goal in sides]
        if any(step.rates.any() for step in steps):
            return Round(*steps)
    return None


def _likely_homepages(tally: Tally, target: Target) -> float:
    """About what the least number of homepages will be when the audit ends."""
    accepted = tally.accepted
    unsure = accepted.drawn[..., UNSURE].sum() / max(accepted.drawn.sum(), 1)
    trusted = accepted.pool.sum() * max(1 - 2 * (1 - target.precision + unsure), 0)
    return max(tally.known_homepages + float(trusted), bounds_of(tally).least_homepages)


def _step(side: Side, allowed: int) -> Draw:
    pool = side.pool
    if most_unseen(side, ERRORS_RISK) <= allowed:
        return Draw(0.0, np.zeros(len(pool)))
    stake, efforts = _cheapest_plan(side, allowed)
    cost = float(pool @ -np.expm1(-efforts))
    share = min(max(1 / _STEPS, _SMALLEST_STEP / max(cost, 1)), 1.0)
    rates = -np.expm1(-efforts * share)
    return Draw(stake * share, rates)


def _cheapest_plan(side: Side, allowed: int) -> tuple[float, Floats]:
    """The stake and efforts that rule out `allowed + 1` errors, if errors come as expected."""
    pool, staked = side.pool, side.stakes.sum()
    earned = (allowed + 1) * staked + log_evidence(side)[-1:].sum()
    lacking = math.log(1 / ERRORS_RISK) - earned
    errors = pool * error_rates(side)

    # Axes: stake, stratum, effort.
    stakes = np.minimum(_STAKES * max(lacking, 0.1) / (allowed + 1), _FULL_EFFORT)[:, None, None]
    efforts = np.where(stakes * _MULTIPLES < _FULL_EFFORT, stakes * _MULTIPLES, np.inf)
    efforts[..., -1] = np.inf
    rates = -np.expm1(-efforts)
    costs: Floats = rates * pool[:, None]
    gains = errors[:, None] * rates * (staked + log_factor_if_drawn(stakes, rates))
    wanted = lacking - (allowed + 1) * stakes.ravel()

    def best_at(log_prices: Floats) -> tuple[Floats, Floats, Floats]:
        """Each stratum's effort when a unit of evidence is worth so many judgments."""
        choice = (costs - np.exp(log_prices)[:, None, None] * gains).argmin(axis=2)[..., None]
        effort, cost, gain = (np.take_along_axis(a, choice, 2)[..., 0] for a in tables)
        return effort, cost.sum(axis=1), gain.sum(axis=1)

    tables: list[Floats] = [np.broadcast_to(efforts, costs.shape), costs, gains]
    low, high = np.full(len(wanted), -4.0), np.full(len(wanted), 20.0)
    for _ in range(10):
        middle = (low + high) / 2
        enough = best_at(middle)[2] >= wanted
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    effort, cost, gain = best_at(high)
    best = int(np.where(gain >= wanted, cost, np.inf).argmin())
    if gain[best] < wanted[best]:
        return 0.0, np.full(len(pool), np.inf)
    return float(stakes[best, 0, 0]), effort[best]
