"""The rough filter: scores each page's propagated bit-vector and picks the candidates."""

from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray

from homepager.filtering.pgm import Bits, parse_pgms, propagate
from homepager.filtering.site import Site
from homepager.settings.profile import Profile


class RoughFilter(msgspec.Struct, frozen=True):
    """The defaults are the thesis's choice."""

    pgm: str = "C2"
    threshold: float = 4


@dataclass(frozen=True)
class RoughScores:
    """One value for each page of the site."""

    scores: NDArray[np.float32]
    passed: NDArray[np.bool_]


def own_bits(site: Site) -> Bits:
    return np.array([page.bits for page in site.pages], dtype=np.uint32)


def rough_scores(site: Site, rough: RoughFilter, profile: Profile) -> RoughScores:
    pgms = parse_pgms(rough.pgm)
    merged = propagate(site.graph, own_bits(site), pgms, profile.organisation_bits)
    scores = np.bitwise_count(merged).astype(np.float32)
    return RoughScores(scores, scores >= rough.threshold)
