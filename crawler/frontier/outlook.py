"""How a visit's yield is falling, and how many homepages it may still hold."""

from collections.abc import Sequence

import msgspec

RECENT_PAGES = 100
# The likeliest links have gone first, so the recent yield is projected no further than this.
_MOST_WINDOWS = 3


class Outlook(msgspec.Struct, frozen=True):
    requests: int
    # Links that wait. More may turn up.
    waiting: int
    # Likely homepages: in all, and for each of the latest pages.
    found: int
    recent_yield: float
    seconds_left: int


def share_left(pays: Sequence[float], waiting: int) -> float:
    """A cautious estimate of the share of the site's homepages that is still to be fetched."""
    if len(pays) < RECENT_PAGES:
        return 1.0
    window = len(pays) // 2
    # The 1 stands for what a run of duds cannot rule out, and a link may lead to more than itself.
    left = (sum(pays[-window:]) + 1) * min(2 * waiting / window, _MOST_WINDOWS)
    return left / (left + sum(pays)) if waiting else 0.0
