"""Lower bounds on the precision and recall of the collection as judgments have left it."""

from dataclasses import dataclass

from homepager.audit.evidence import RIGHT, UNSURE, WRONG, Side, most_unseen
from homepager.classify.thresholds import Target

CONFIDENCE = 0.95
# Each bound rests on a count of errors and on the count of homepages, which share its risk.
HOMEPAGES_RISK = 0.001
ERRORS_RISK = 1 - CONFIDENCE - HOMEPAGES_RISK


@dataclass(frozen=True)
class Tally:
    accepted: Side
    rejected: Side
    # Homepages on neither side: uncertain pages, and pages judged before the audit began.
    confirmed: int = 0
    # Uncertain pages that wait for a judgment. Until then each may be a miss.
    undecided: int = 0
    # Unjudged pages of a side whose verdict is no longer the frozen one. Each may be any error.
    displaced: int = 0

    @property
    def known_homepages(self) -> int:
        found = self.accepted.seen[:, RIGHT].sum() + self.rejected.seen[:, WRONG].sum()
        return self.confirmed + int(found)


@dataclass(frozen=True)
class Bounds:
    least_homepages: int
    most_false: int
    most_missed: int

    @property
    def precision(self) -> float:
        return self.least_homepages / max(self.least_homepages + self.most_false, 1)

    @property
    def recall(self) -> float:
        return self.least_homepages / max(self.least_homepages + self.most_missed, 1)

    def meet(self, target: Target) -> bool:
        return self.precision >= target.precision and self.recall >= target.recall


def bounds_of(tally: Tally) -> Bounds:
    accepted, displaced = tally.accepted, tally.displaced
    # A page that nobody could judge is no error, but it must not count as a homepage either.
    doubtful = most_unseen(accepted, HOMEPAGES_RISK, (WRONG, UNSURE))
    trusted = max(int(accepted.pool.sum()) - doubtful - displaced, 0)
    return Bounds(
        tally.known_homepages + trusted,
        most_unseen(accepted, ERRORS_RISK) + displaced,
        most_unseen(tally.rejected, ERRORS_RISK) + displaced + tally.undecided,
    )
