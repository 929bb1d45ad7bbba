"""The second pass: what the first-pass scores of related pages say about a page.

Only the entry page of a homepage counts, so a better-scoring page above it speaks against a page.
The pages of one template in one folder tend to be of one kind, so they speak for each other.
"""

from dataclasses import dataclass

import numpy as np

from homepager.classify.features.site_view import SiteView
from homepager.classify.stage import Floats, Stage
from homepager.filtering.graph import Indices, Pairs

COLUMNS = (
    "its own score",
    "siblings' scores",
    "its translations' scores",
    "a better entry page above",
    "a better page linking to it",
    "a better page that it links to",
    "a better page with the same name",
)
# Pages that the cascade rejects have no score. Any score below this counts the same as none.
_FLOOR = -0.7


@dataclass(frozen=True)
class Relations:
    """Pages with the same number are siblings, namesakes, or translations."""

    siblings: Indices
    namesakes: Indices
    twins: Indices
    entries: Pairs
    in_linking: Pairs
    out_linked: Pairs


def relations_in(view: SiteView) -> Relations:
    return Relations(
        view.siblings,
        view.namesakes,
        view.twins,
        view.group("GD", True),
        view.group("GI", True),
        view.group("GO", True),
    )


def is_calibrated(stage: Stage) -> bool:
    """Whether each classifier has a weight for each column of its table, and a bias."""
    columns = len(COLUMNS) if stage.features.second_pass else 1
    return all(len(each.calibration) == columns + 1 for each in stage.classifiers)


def context_table(scores: Floats, relations: Relations | None) -> Floats:
    """A row of COLUMNS for each page; without relations, only the first. Unscored is -inf."""
    own = np.maximum(scores, -10)
    if relations is None:
        return own[:, None]
    lift = np.clip(scores, _FLOOR, 1) - _FLOOR
    # A translation is no rival: a page is as good as the best of its twins.
    as_twin = _best_alike(relations.twins, lift)
    linked = (relations.entries, relations.in_linking, relations.out_linked)
    rivals = [*(_best(pairs, lift) for pairs in linked), _best_alike(relations.namesakes, lift)]
    pulls = _pull(relations.siblings, lift, 3), _pull(relations.twins, lift, 0.001)
    return np.column_stack([own, *pulls, *(np.maximum(best - as_twin, 0) for best in rivals)])


def _pull(kinds: Indices, values: Floats, half_at: float) -> Floats:
    """The way to the mean of the others of a page's kind, halved if they are `half_at` many."""
    others = np.bincount(kinds)[kinds] - 1
    gap = np.bincount(kinds, values)[kinds] - values - others * values
    return np.asarray(gap / (others + half_at))


def _best_alike(kinds: Indices, values: Floats) -> Floats:
    return _best((kinds, np.arange(len(values), dtype=np.int32)), values)[kinds]


def _best(pairs: Pairs, values: Floats) -> Floats:
    best = np.zeros(len(values))
    np.maximum.at(best, pairs[0], values[pairs[1]])
    return best
