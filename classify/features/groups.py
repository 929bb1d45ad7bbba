"""The thesis's groups of surrounding pages, G2 to G9 and their unions."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np

from homepager.classify.features.sets import Group
from homepager.filtering.graph import DEEPEST, Indices, Pairs, SiteGraph

MERGED: dict[Group, tuple[Group, ...]] = {
    "GS": ("G2", "G5", "G8"),
    "GL": ("G3", "G6"),
    "GU": ("G4", "G7", "G9"),
    "GO": ("G2", "G3", "G4"),
    "GI": ("G5", "G6", "G7"),
    "GD": ("G8", "G9"),
}
# A page with more in-links than this is in a menu, and those links say nothing about either end.
MENU_IN_LINKS = 30

_LEVELS = ((0, 0), (1, DEEPEST), (-DEEPEST, -1))
_OUT_LINKED = dict(zip(MERGED["GO"], _LEVELS, strict=True))
_IN_LINKING = dict(zip(MERGED["GI"], _LEVELS, strict=True))


def members(graph: SiteGraph, group: Group) -> Pairs:
    """(page, member of its group), distinct and sorted."""
    parts = [_simple_group(graph, part) for part in MERGED.get(group, (group,))]
    codes = np.unique(np.concatenate([p.astype(np.int64) * graph.size + m for p, m in parts]))
    return (codes // graph.size).astype(np.int32), (codes % graph.size).astype(np.int32)


def members_of(pairs: Pairs, pages: Indices) -> Pairs:
    """The sorted pairs of these pages alone, each page given by its position among them."""
    owners, others = pairs
    first, last = np.searchsorted(owners, pages), np.searchsorted(owners, pages, side="right")
    sizes = last - first
    positions = np.repeat(np.arange(len(pages), dtype=np.int32), sizes)
    return positions, others[(last - np.cumsum(sizes))[positions] + np.arange(len(positions))]


def numbered(keys: Iterable[Hashable]) -> Indices:
    """Equal keys get equal numbers, each less than the number of keys."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int32)


def without_menus(graph: SiteGraph) -> SiteGraph:
    kept = (graph.in_degree <= MENU_IN_LINKS)[graph.targets]
    return replace(
        graph, sources=graph.sources[kept], targets=graph.targets[kept], levels=graph.levels[kept]
    )


def _simple_group(graph: SiteGraph, group: Group) -> Pairs:
    if group in _OUT_LINKED:
        return graph.out_linked(*_OUT_LINKED[group])
    if group in _IN_LINKING:
        return graph.in_linking(*_IN_LINKING[group])
    if group == "G8":
        return graph.entries_above(0, 0, with_top=False)
    return graph.entries_above(1, DEEPEST, with_top=False)
