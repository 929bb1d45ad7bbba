"""Invented collections whose truth is known, as counts. The benchmarks use them too."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from homepager.audit.bounds import Tally, bounds_of
from homepager.audit.evidence import RIGHT, UNSURE, WRONG
from homepager.audit.simulation import simulate
from homepager.audit.strata import stratify
from homepager.classify.thresholds import Target


@dataclass(frozen=True)
class World:
    pages: int
    base_rate: float
    # How many standard deviations part the scores of the two classes, and how many the model
    # believes that there are.
    separation: float
    believed: float
    # Homepages that score like any other page, and pages that nobody can judge.
    hidden: float = 0.0
    unsure: float = 0.0


@dataclass(frozen=True)
class Outcome:
    judged: int
    certified: bool
    # Whether the bound was at most the truth after every round.
    precision_held: bool
    recall_held: bool


WORLDS = {
    "good model": World(5_000, 0.15, 4.0, 4.0),
    "bad model, sure of itself": World(5_000, 0.15, 1.5, 4.5),
    "0.5% base rate": World(50_000, 0.005, 4.5, 4.5),
    "6% of homepages hidden among the lowest scores": World(20_000, 0.15, 5.0, 5.0, hidden=0.06),
    "a little worse than believed, 5% unjudgeable": World(20_000, 0.15, 3.6, 4.2, unsure=0.05),
}


def invent(world, random):
    """The tally once the uncertain pages are judged, each side's truth, and the uncertain count."""
    is_homepage = random.random(world.pages) < world.base_rate
    shows_it = is_homepage & (random.random(world.pages) >= world.hidden)
    scores = random.normal(world.separation * (shows_it - 0.5))
    chances = expit(logit(world.base_rate) + world.believed * scores)
    accepted, rejected = chances > 0.9, chances < 0.2
    is_unsure = random.random(world.pages) < world.unsure
    sides, truths = [], []
    for on_side, doubts, wrong in (
        (accepted, 1 - chances, ~is_homepage),
        (rejected, chances, is_homepage),
    ):
        strata, side = stratify(doubts[on_side])
        findings = np.where(is_unsure, UNSURE, np.where(wrong, WRONG, RIGHT))[on_side]
        truths.append(np.zeros((len(side.sizes), 3), dtype=np.int64))
        np.add.at(truths[-1], (strata, findings), 1)
        sides.append(side)
    uncertain = ~accepted & ~rejected
    confirmed = int((uncertain & is_homepage & ~is_unsure).sum())
    return Tally(*sides, confirmed), tuple(truths), int(uncertain.sum())


def true_quality(tally, truth):
    """Of the collection as the judgments so far have corrected it."""
    accepted, rejected = truth[0] - tally.accepted.seen, truth[1] - tally.rejected.seen
    found = max(tally.known_homepages + accepted[:, RIGHT].sum(), 1)
    return found / (found + accepted[:, WRONG].sum()), found / (found + rejected[:, WRONG].sum())


def audit(world, seed):
    random = np.random.default_rng(seed)
    tally, truth, uncertain = invent(world, random)
    looks = simulate(tally, truth, Target(), random)
    bounds = np.array([(b.precision, b.recall) for b in map(bounds_of, looks)])
    held = (bounds <= np.array([true_quality(look, truth) for look in looks])).all(axis=0)
    judged = uncertain + int(looks[-1].accepted.seen.sum() + looks[-1].rejected.seen.sum())
    return Outcome(judged, bounds_of(looks[-1]).meet(Target()), *held.tolist())
