"""Page group models, written as in the thesis, and the one-hop propagation of bit-vectors."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from homepager.errors import HomepagerError
from homepager.filtering.graph import DEEPEST, Pairs, SiteGraph, stretches, tally

Bits = NDArray[np.uint32]

NAMED = {
    "SPM": "",
    "C1": "Od@5(0,2),Ou#(1,3),I#(0,3),U#(0,3)",
    "C2": "Od@10(0,2),Ou#(1,3),I#(0,3),U#(0,3)",
    "C3": "Od@20(0,2),Ou#(1,3),I#(0,3),U#(0,3)",
}
_SYNTAX = re.compile(r"(Od|Ou|I|U)(?:@(\d{1,6}))?(#?)\((\d{1,2}),(\d{1,2})\)")


@dataclass(frozen=True)
class Pgm:
    name: str
    relation: str
    nearest: int = 0
    farthest: int = 0
    most_links: int | None = None
    organisation_only: bool = False

    def neighbours(self, graph: SiteGraph) -> Pairs:
        """(page, neighbour) for each neighbour whose bits the page receives."""
        match self.relation:
            case "SSM":
                pages, others = graph.sources, graph.targets
            case "Od":
                pages, others = graph.out_linked(self.nearest, self.farthest)
            case "Ou":
                pages, others = graph.out_linked(-self.farthest, -self.nearest)
            case "I":
                pages, others = graph.in_linking(-self.farthest, -self.nearest)
            case _:
                pages, others = graph.entries_above(self.nearest, self.farthest)
        if self.most_links is None:
            return pages, others
        links_down = tally(graph.out_linked(0, DEEPEST)[0], graph.size)
        few = (links_down <= self.most_links)[pages]
        return pages[few], others[few]


def parse_pgms(text: str) -> tuple[Pgm, ...]:
    """Reads `C2`, `SPM`, `SSM` or a list such as `Od@10(0,2),Ou#(1,3)`."""
    pgms: list[Pgm] = []
    for part in re.split(r",(?![^(]*\))", "".join(text.split())):
        if part.upper() in NAMED:
            pgms += parse_pgms(NAMED[part.upper()]) if NAMED[part.upper()] else ()
        elif part.upper() == "SSM":
            pgms.append(Pgm("SSM", "SSM"))
        elif (match := _SYNTAX.fullmatch(part)) and int(match[4]) <= int(match[5]):
            most_links = int(match[2]) if match[2] else None
            nearest, farthest = int(match[4]), int(match[5])
            pgms.append(Pgm(part, match[1], nearest, farthest, most_links, bool(match[3])))
        else:
            raise HomepagerError(
                f"'{part}' is not a page group model: write SPM, SSM, C1, C2, C3 "
                "or a list such as Od@10(0,2),Ou#(1,3)."
            )
    return tuple(pgms)


def propagate(graph: SiteGraph, own: Bits, pgms: tuple[Pgm, ...], organisation_bits: int) -> Bits:
    """Each page's own bits ORed with its neighbours' own bits."""
    merged = own.copy()
    for pgm in pgms:
        pages, neighbours = pgm.neighbours(graph)
        offered = own & np.uint32(organisation_bits) if pgm.organisation_only else own
        for part in stretches(len(pages)):
            np.bitwise_or.at(merged, pages[part], offered[neighbours[part]])
    return merged
