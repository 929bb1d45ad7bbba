"""Invented collections whose truth is known, audited page by page."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from homepager.audit.bounds import Tally, bounds_of
from homepager.audit.evidence import RIGHT, UNSURE, WRONG, carried_on
from homepager.audit.planner import next_round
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
    # Homepages that score like any other page.
    hidden: float = 0.0
    # The shares of the wrong verdicts, and of the right ones, that nobody can judge.
    wrong_skipped: float = 0.0
    right_skipped: float = 0.0


@dataclass(frozen=True)
class Outcome:
    judged: int
    certified: bool
    # Whether the bound was at most the truth of the export after every round.
    precision_held: bool
    recall_held: bool


WORLDS = {
    "good model": World(5_000, 0.15, 4.0, 4.0),
    "bad model, sure of itself": World(5_000, 0.15, 1.5, 4.5),
    "0.5% base rate": World(50_000, 0.005, 4.5, 4.5),
    "6% of homepages hidden among the lowest scores": World(20_000, 0.15, 5.0, 5.0, hidden=0.06),
}
SKIPPING = {
    "every wrong verdict is skipped": World(20_000, 0.15, 3.0, 4.2, wrong_skipped=1.0),
    "a fifth of the wrong ones, and a few others": World(20_000, 0.15, 3.8, 4.2, 0, 0.2, 0.002),
}


class Collection:
    def __init__(self, world, seed):
        self.world, self.random = world, np.random.default_rng(seed)
        self.is_homepage, self.is_exported, self.is_unsure, self.is_asked = np.zeros(
            (4, world.pages), dtype=bool
        )
        self.chances, self.levels = np.zeros((2, world.pages))
        self.carried = [0.0, 0.0]
        self.replace(np.arange(world.pages), world)

    def replace(self, pages, world):
        random, count = self.random, len(pages)
        self.is_homepage[pages] = is_homepage = random.random(count) < world.base_rate
        shows_it = is_homepage & (random.random(count) >= world.hidden)
        scores = random.normal(world.separation * (shows_it - 0.5))
        self.chances[pages] = chances = expit(logit(world.base_rate) + world.believed * scores)
        self.is_exported[pages] = chances > 0.9
        skipped = np.where((chances > 0.9) != is_homepage, world.wrong_skipped, world.right_skipped)
        self.is_unsure[pages] = random.random(count) < skipped
        self.is_asked[pages], self.levels[pages] = False, 0

    def change(self, share, world=None):
        chosen = np.flatnonzero(self.random.random(self.world.pages) < share)
        self.replace(chosen, world or self.world)

    def freeze(self):
        """The tally, and for each side its pages and their strata."""
        sides, members = [], []
        for n, (on_side, doubts) in enumerate(
            ((self.is_exported, 1 - self.chances), (~self.is_exported, self.chances))
        ):
            pages = np.flatnonzero(on_side & ~self.is_asked)
            strata, side = stratify(doubts[pages], self.levels[pages], self.carried[n])
            sides.append(side)
            members.append((pages, strata))
        skipped = self.is_asked & self.is_unsure
        before = tuple(int((skipped & (self.is_exported == each)).sum()) for each in (True, False))
        confirmed = int((self.is_asked & ~self.is_unsure & self.is_homepage).sum())
        return Tally(*sides, confirmed, skipped_before=before), members

    def audit(self):
        """The first audit, or a renewal."""
        (tally, members), before, held = self.freeze(), self.is_asked.sum(), np.array([True, True])
        while True:
            bounds = bounds_of(tally)
            held &= np.array([bounds.precision, bounds.recall]) <= self.quality()
            if tally.is_refuted:
                self.levels[:], self.carried = 0, [0.0, 0.0]
                tally, members = self.freeze()
            if not (plan := next_round(tally, Target())):
                break
            tally = replace(
                tally,
                accepted=self._draw(tally.accepted, plan.accepted, *members[0]),
                rejected=self._draw(tally.rejected, plan.rejected, *members[1]),
            )
        for n, side in enumerate((tally.accepted, tally.rejected)):
            self.levels[members[n][0]] = side.levels[-1][members[n][1]]
            self.carried[n] = carried_on(side)
        judged = int(self.is_asked.sum() - before)
        return Outcome(judged, bounds_of(tally).meet(Target()), *held.tolist())

    def quality(self):
        found = (self.is_exported & self.is_homepage).sum()
        return found / max(self.is_exported.sum(), 1), found / max(self.is_homepage.sum(), 1)

    def _draw(self, side, step, pages, strata):
        is_drawn = (self.random.random(len(pages)) < step.rates[strata]) & ~self.is_asked[pages]
        pages, strata = pages[is_drawn], strata[is_drawn]
        is_wrong, is_unsure = (
            self.is_exported[pages] != self.is_homepage[pages],
            self.is_unsure[pages],
        )
        drawn = np.zeros((len(side.sizes), 3), dtype=np.int64)
        np.add.at(drawn, (strata, np.where(is_unsure, UNSURE, np.where(is_wrong, WRONG, RIGHT))), 1)
        self.is_asked[pages] = True
        self.is_exported[pages[~is_unsure]] = self.is_homepage[pages[~is_unsure]]
        return side.after(step.stakes, step.rates, drawn)


def audit(world, seed):
    return Collection(world, seed).audit()


def year_of_renewals(world, seed, later=None):
    """The first audit's outcome, and twelve more. `later` is the world of the changed pages."""
    collection = Collection(world, seed)
    outcomes = [collection.audit()]
    for _ in range(12):
        collection.change(0.03, later)
        outcomes.append(collection.audit())
    return outcomes
