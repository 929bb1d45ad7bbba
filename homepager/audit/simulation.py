"""Whole audits on counts alone: for the forecast, and for checking the bounds against a truth."""

from dataclasses import replace

import numpy as np

from homepager.audit.bounds import Tally
from homepager.audit.evidence import Counts, Side
from homepager.audit.planner import Draw, next_round
from homepager.audit.strata import error_rates
from homepager.classify.thresholds import Target

_FORECAST_RUNS = 9


def simulate(
    tally: Tally, truth: tuple[Counts, Counts], target: Target, random: np.random.Generator
) -> list[Tally]:
    """The tally after each round. `truth` counts each side's pages by stratum and finding."""
    tallies = [tally]
    while plan := next_round(tally, target):
        tally = replace(
            tally,
            accepted=_draw(tally.accepted, plan.accepted, truth[0], random),
            rejected=_draw(tally.rejected, plan.rejected, truth[1], random),
        )
        tallies.append(tally)
    return tallies


def forecast(tally: Tally, target: Target, hoped_for: float) -> int:
    """About how many more pages of the two sides must be judged, if errors come as expected."""
    random = np.random.default_rng(0)
    tally = replace(tally, confirmed=tally.confirmed + round(hoped_for), undecided=0, displaced=0)
    left = []
    for _ in range(_FORECAST_RUNS):
        truth = _imagine(tally.accepted, random), _imagine(tally.rejected, random)
        left.append(_unjudged(simulate(tally, truth, target, random)[-1]))
    return _unjudged(tally) - int(np.median(left))


def _unjudged(tally: Tally) -> int:
    return int(tally.accepted.pool.sum() + tally.rejected.pool.sum())


def _draw(side: Side, step: Draw, truth: Counts, random: np.random.Generator) -> Side:
    drawn = random.binomial(truth - side.seen, step.rates[:, None])
    return side.after(step.stakes, step.rates, drawn)


def _imagine(side: Side, random: np.random.Generator) -> Counts:
    wrong = random.binomial(side.pool, error_rates(side))
    return side.seen + np.column_stack([side.pool - wrong, wrong, np.zeros_like(wrong)])
