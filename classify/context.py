"""The second pass: what the first-pass scores of related pages say about a page.

Only the entry page of a homepage counts, so a better-scoring page above it speaks against a page.
The pages of one template in one folder tend to be of one kind, so they speak for each other.
"""

from dataclasses import dataclass

import numpy as np

from homepager.classify.reading import Reading
from homepager.classify.stage import Floats
from homepager.filtering.graph import Indices, Pairs

COLUMNS = (
    "its own score",
    "siblings' scores",
    "a better entry page above",
    "a better page linking to it",
    "a better page that it links to",
    "a better page with the same name",
)
# Pages that the cascade rejects have no score. Any score below this counts the same as none.
_FLOOR = -0.7


@dataclass(frozen=True)
class Relations:
    """Pages with the same number are siblings, or namesakes."""

    siblings: Indices
    namesakes: Indices
    entries: Pairs
    in_linking: Pairs
    out_linked: Pairs


def relations_in(reading: Reading) -> Relations:
    return Relations(
        reading.siblings,
        reading.namesakes,
        reading.group("GD", True),
        reading.group("GI", True),
        reading.group("GO", True),
    )


def context_table(scores: Floats, relations: Relations | None) -> Floats:
    """A row of COLUMNS for each page; without relations, only the first. Unscored is -inf."""
    own = np.maximum(scores, -10)
    if relations is None:
        return own[:, None]
    lift = np.clip(scores, _FLOOR, 1) - _FLOOR
    siblings, namesakes = relations.siblings, relations.namesakes
    others = np.bincount(siblings)[siblings] - 1
    mean = (np.bincount(siblings, lift)[siblings] - lift) / np.maximum(others, 1)
    pulled = (mean - lift) * others / (others + 3)
    best_namesake = _best((namesakes, np.arange(len(lift), dtype=np.int32)), lift)[namesakes]
    linked = (relations.entries, relations.in_linking, relations.out_linked)
    rivals = [*(_best(pairs, lift) for pairs in linked), best_namesake]
    return np.column_stack([own, pulled, *(np.maximum(best - lift, 0) for best in rivals)])


def _best(pairs: Pairs, values: Floats) -> Floats:
    best = np.zeros(len(values))
    np.maximum.at(best, pairs[0], values[pairs[1]])
    return best
