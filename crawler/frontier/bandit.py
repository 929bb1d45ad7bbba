"""Learns, while a site is crawled, which groups of links pay, and picks the next link.

A link's expected pay is the sum of its groups' weights, each of which is known only within some
variance. The next link is the one with the highest upper bound: a linear UCB bandit.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from homepager.crawler.frontier.link_groups import WIDTH

# By group: its weight and that weight's variance.
Learned = Mapping[int, tuple[float, float]]

# Of a group that has not been tried, and of one page's pay.
_VARIANCE, _NOISE = 0.03, 0.07
_OPTIMISM = 1.5
_SHORTLIST = 200
_MOST_REMEMBERED = 500


class Bandit:
    """A *sighting* is one link on one page. Number 0 of the groups is none."""

    def __init__(self, learned: Learned) -> None:
        self._numbers = {group: number for number, group in enumerate(learned, 1)}
        known = np.array([(0.0, 0.0), *learned.values()])
        self._weights, self._variances = known[:, 0].copy(), known[:, 1].copy()
        self._groups = np.zeros((64, WIDTH), dtype=np.int32)
        self._priors, self._is_open = np.zeros(64), np.zeros(64, dtype=np.bool_)
        self._count = self._ranked = self._picks_left = 0
        self._shortlist = np.zeros(0, dtype=np.int64)

    def add(self, groups: Sequence[int], prior: float) -> int:
        """Returns the number of the sighting."""
        numbers = self._numbers
        row = [numbers.setdefault(group, len(numbers) + 1) for group in groups]
        if (lacking := len(numbers) + 1 - len(self._weights)) > 0:
            more = max(lacking, len(self._weights))
            self._weights = np.append(self._weights, np.zeros(more))
            self._variances = np.append(self._variances, np.full(more, _VARIANCE))
        if self._count == len(self._priors):
            self._groups, self._priors = _doubled(self._groups), _doubled(self._priors)
            self._is_open = _doubled(self._is_open)
        sighting, self._count = self._count, self._count + 1
        self._groups[sighting, : len(row)] = row
        self._priors[sighting], self._is_open[sighting] = prior, True
        return sighting

    def close(self, sightings: Sequence[int]) -> None:
        self._is_open[list(sightings)] = False

    def pick(self) -> tuple[int, float] | None:
        """The best open sighting, and its expected pay."""
        rivals = np.append(self._shortlist, np.arange(self._ranked, self._count))
        rivals = rivals[self._is_open[rivals]]
        self._picks_left -= 1
        if self._picks_left < 0 or not rivals.size:
            rivals = np.flatnonzero(self._is_open)
            # Ranking all of a long queue is left for every so many picks.
            self._picks_left = len(rivals) // _SHORTLIST
        if not rivals.size:
            return None
        groups = self._groups[rivals]
        pay = self._priors[rivals] + self._weights[groups].sum(axis=1)
        bounds = pay + _OPTIMISM * np.sqrt(self._variances[groups].sum(axis=1))
        best = int(bounds.argmax())
        kept = (
            np.argpartition(-bounds, _SHORTLIST)[:_SHORTLIST] if len(rivals) > _SHORTLIST else ...
        )
        self._shortlist, self._ranked = np.sort(rivals[kept]), self._count
        return int(rivals[best]), float(pay[best])

    def learn(self, sighting: int, pay: float) -> None:
        """One step of a Kalman filter that keeps no covariances."""
        groups = self._groups[sighting]
        variances = self._variances[groups]
        gains = variances / (variances.sum() + _NOISE)
        surprise = pay - self._priors[sighting] - self._weights[groups].sum()
        self._weights[groups] += gains * surprise
        self._variances[groups] -= gains * variances
        if surprise > 0.5:
            self._picks_left = min(self._picks_left, self._count // (20 * _SHORTLIST))

    def learned(self) -> dict[int, tuple[float, float]]:
        """The groups that are best known, with room for the site to have changed."""
        groups = list(self._numbers)
        best = np.argsort(self._variances[1 : len(groups) + 1], kind="stable")[:_MOST_REMEMBERED]
        weights, variances = self._weights[best + 1], self._variances[best + 1]
        remembered = zip(best.tolist(), weights.tolist(), variances.tolist(), strict=True)
        return {
            groups[n]: (round(weight, 3), round((4 * variance + _VARIANCE) / 5, 4))
            for n, weight, variance in remembered
            if variance < _VARIANCE
        }


def _doubled(array: Any) -> Any:
    return np.concatenate([array, np.zeros_like(array)])
