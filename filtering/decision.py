"""What classifying says about a page. The classifier makes these and the collection keeps them."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["positive", "uncertain", "negative"]
Decider = Literal["filter", "cascade", "model", "person"]


@dataclass(frozen=True, slots=True)
class Decision:
    verdict: Verdict
    decided_by: Decider
    rough_score: float
    # Calibrated; None if the last classifier never saw the page.
    probability: float | None
    # Any stage's best guess at the probability. It orders all pages, rejected ones included.
    rank: float
