"""What the rough filter makes of one page as it arrives, before its neighbours are known."""

import math

import numpy as np

from homepager.filtering.page import Page
from homepager.filtering.rough import RoughFilter, own_keywords, page_clues
from homepager.filtering.urls import names_directory, path_of, target_of
from homepager.settings.profile import Profile

# A typical page's, in the columns of STRUCTURE that need the whole site.
_IN_LINKS, _PAGES_IN_DIRECTORY = math.log10(3), 1.0
# A line on so many pages belongs to the site's template.
_TEMPLATE_PAGES = 4
_MOST_LINES = 5_000
# Alone, and with a URL that says nothing, a homepage gets low odds.
_HOPELESS, _PROMISING = -4.5, -1.0


class FirstLook:
    """For the pages of one site, in the order of their coming."""

    def __init__(self, profile: Profile, rough: RoughFilter, odds: tuple[float, float]) -> None:
        """`odds` are the slope and bias that turn a rough score into log-odds."""
        self._profile, self._weights, self._odds = profile, np.array(rough.weights), odds
        self._counts: dict[str, int] = {}
        self._template: set[str] = set()

    def pay(self, page: Page) -> float:
        """From 0 to 1: how much it looks like a homepage."""
        self._note_lines(page)
        score = self._weighed(page) if self._weights.size else page.bits.bit_count()
        odds = self._odds[0] * score + self._odds[1]
        return round(min(max((odds - _HOPELESS) / (_PROMISING - _HOPELESS), 0), 1), 2)

    def _note_lines(self, page: Page) -> None:
        counts = self._counts
        for line in set(page.lines) - self._template:
            counts[line] = count = counts.get(line, 0) + 1
            if count == _TEMPLATE_PAGES and len(self._template) < _MOST_LINES:
                self._template.add(line)
        if len(counts) > _MOST_LINES:
            counts.clear()

    def _weighed(self, page: Page) -> float:
        """As `evidence` in rough.py has it."""
        text, short, title = own_keywords(page, self._template)
        places = np.array([text, short, title, text | title, page.bits])
        bits = places[:, None] >> np.arange(len(self._profile.lists)) & 1
        depth = min(path_of(page.url).count("/") - 1, 4)
        place = [target_of(page.url) == "/", names_directory(page.url), "?" in page.url, depth]
        lexicon = page.lexicon(self._profile.languages)
        others = [
            *place,
            _IN_LINKS,
            _PAGES_IN_DIRECTORY,
            *page_clues(page, lexicon, self._template),
        ]
        return float(np.append(bits, others) @ self._weights)
