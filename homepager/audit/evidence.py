"""An upper bound on the wrong verdicts that nobody has seen, valid after every round at once.

A round stakes c on the draw finding nothing. A wrong verdict that is drawn at the rate f multiplies
the evidence by (1 - (1 - f)e^c) / f, and one that is not drawn by e^c. The mean of that is 1, so
for the true number of unseen errors the evidence is a martingale, and by Ville's inequality it
reaches 1/risk in at most that share of audits. A number for which it does is ruled out. Only the
draws are random: stakes, rates and scores may be as bad as they like.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from homepager.classify.stage import Floats

Counts = NDArray[np.int64]

# What a judgment says of a page's frozen verdict.
RIGHT, WRONG, UNSURE = range(3)


@dataclass(frozen=True)
class Side:
    """The accepted or the rejected pages, and what the finished rounds saw of them."""

    # By stratum, the most doubtful first: its pages, and the share that the model thinks wrong.
    sizes: Counts
    doubts: Floats
    # By round, and by round and stratum.
    stakes: Floats
    rates: Floats
    # By round, stratum and finding.
    drawn: Counts
    # Likewise, judged without being drawn, before each round. An extra row holds those since.
    chosen: Counts

    @classmethod
    def unseen(cls, sizes: Counts, doubts: Floats) -> "Side":
        nothing = np.zeros((1, len(sizes), 3), dtype=np.int64)
        return cls(sizes, doubts, np.zeros(0), np.zeros((0, len(sizes))), nothing[:0], nothing)

    def after(self, stake: float, rates: Floats, drawn: Counts) -> "Side":
        return replace(
            self,
            stakes=np.append(self.stakes, stake),
            rates=np.vstack([self.rates, rates]),
            drawn=np.concatenate([self.drawn, drawn[None]]),
            chosen=np.concatenate([self.chosen, np.zeros_like(drawn[None])]),
        )

    @property
    def seen(self) -> Counts:
        """By stratum and finding."""
        return np.asarray(self.drawn.sum(axis=0) + self.chosen.sum(axis=0))

    @property
    def pool(self) -> Counts:
        """The pages of each stratum that nobody has judged."""
        return np.asarray(self.sizes - self.seen.sum(axis=1))


def log_factor_if_drawn(stake: Floats, rate: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(rate > 0, np.log((1 - (1 - rate) * np.exp(stake)) / rate), 0.0)


def log_evidence(side: Side, findings: tuple[int, ...] = (WRONG,)) -> Floats:
    """What the errors that were seen contribute, after each round."""
    drawn, chosen = side.drawn[..., findings].sum(axis=2), side.chosen[:-1, :, findings].sum(axis=2)
    staked_before = np.cumsum(side.stakes) - side.stakes
    factors = np.where(drawn > 0, log_factor_if_drawn(side.stakes[:, None], side.rates), 0.0)
    return np.cumsum((drawn * factors).sum(axis=1) + (drawn + chosen).sum(axis=1) * staked_before)


def most_unseen(side: Side, risk: float, findings: tuple[int, ...] = (WRONG,)) -> int:
    """At most so many of the pages that nobody has judged would get one of these findings."""
    staked = np.cumsum(side.stakes)
    usable = staked > 0
    needed = (math.log(1 / risk) - log_evidence(side, findings))[usable]
    seen = np.cumsum((side.drawn + side.chosen[:-1])[..., findings].sum(axis=(1, 2)))
    seen_since = side.seen[:, findings].sum() - seen[usable]
    bounds = np.ceil(needed / staked[usable]) - 1 - seen_since
    return max(int(bounds.min(initial=side.pool.sum())), 0)
