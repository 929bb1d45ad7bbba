"""What an audit fixes before it sees a judgment: its strata, and each round's stakes and rates."""

import time
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import msgspec
import numpy as np

from homepager.audit.strata import stratify
from homepager.classify.model import Estimate, Model
from homepager.classify.thresholds import Target
from homepager.collection.exports.rows import timestamp
from homepager.collection.judgments.certificates import Look
from homepager.collection.statements import AnyRow

SIDES = ("positive", "negative")


class SideDesign(msgspec.Struct):
    sizes: list[int]
    doubts: list[float]
    stakes: list[float] = []
    rates: list[list[float]] = []

    @property
    def lowest_tickets(self) -> list[float]:
        """The tickets that stay in the pool are uniform below these, so rounds are independent."""
        return [float(share) for share in np.prod(1 - np.array(self.rates), axis=0)]


class Design(msgspec.Struct, kw_only=True):
    version: Literal[1] = 1
    seed: int
    frozen_at: str
    model: str
    estimated: Estimate | None
    target: Target
    pages: int
    sides: dict[str, SideDesign]
    # The judgments that the whole audit was expected to take, once that has been forecast.
    expected: int | None = None
    # The bounds after each finished round.
    looks: list[Look] = []

    @property
    def rounds(self) -> int:
        return len(self.sides["positive"].stakes)


def freeze(
    population: Sequence[AnyRow],
    model: Model,
    estimated: Estimate | None,
    target: Target,
    seed: int,
    number: int,
) -> tuple[Design, Iterator[dict[str, Any]]]:
    """The design, and the rows of `audit_pages`."""
    ranks = np.array([rank for _, _, rank in population])
    strata, sides = np.zeros(len(population), dtype=np.int64), {}
    for name, doubts in zip(SIDES, (1 - ranks, ranks), strict=True):
        on_side = np.array([side == name for _, side, _ in population], dtype=np.bool_)
        strata[on_side], found = stratify(doubts[on_side])
        sides[name] = SideDesign(found.sizes.tolist(), found.doubts.tolist())
    # With the number, a seed that is used again draws independently of the earlier audit.
    tickets, turns = np.random.default_rng([seed, number]).random((2, len(population))).tolist()
    rows = (
        {"key": k, "side": side, "stratum": s, "ticket": ticket, "turn": turn, "asked": not side}
        for (k, side, _), s, ticket, turn in zip(
            population, strata.tolist(), tickets, turns, strict=True
        )
    )
    design = Design(
        seed=seed,
        frozen_at=timestamp(time.time()),
        model=model.fingerprint,
        estimated=estimated,
        target=target,
        pages=len(population),
        sides=sides,
    )
    return design, rows
