"""What a collection's judgments have taught about its own sites and templates."""

from collections.abc import Mapping

import numpy as np

from homepager.classify.features.site_view import SiteView
from homepager.classify.second_pass import kind_of_page
from homepager.classify.stage import Floats
from homepager.filtering.page import template_of

# For each term of `offset_terms`, how far judgments may move its weight, in log-odds squared.
PRIOR_VARIANCES = (0.5, 1.0, 4.0, 8.0)

_MOST_ODDS = 4


def offset_terms(view: SiteView, number: int, odds: float) -> list[tuple[str, float]]:
    """(name, value): the site, how sharply its scores divide, the template, and its like pages."""
    site, folder = view.site, view.site.keys[number].rpartition("/")[0]
    template = f"{folder or site.name} {template_of(site.pages[number].layout)}"
    return [
        (site.name, 1.0),
        (f"{site.name} odds", min(max(odds, -_MOST_ODDS), _MOST_ODDS)),
        (template, 1.0),
        (f"{template} {kind_of_page(view, number)}", 1.0),
    ]


def offsets_of(view: SiteView, odds: Floats, weights: Mapping[str, float]) -> Floats:
    """What to add to each page's log-odds."""
    offsets = np.zeros(len(odds))
    for n in np.flatnonzero(np.isfinite(odds)).tolist() if view.site.name in weights else ():
        offsets[n] = sum(weights.get(k, 0) * value for k, value in offset_terms(view, n, odds[n]))
    return offsets
