"""What the crawler looks at to tell a directory of people, for its form and for its scripts."""

import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import unquote

from homepager.filtering.page import Page
from homepager.filtering.urls import path_of

LEAST_PEOPLE = 3
# Of a heading or a button. A longer one is a sentence.
LONGEST_LABEL = 40

_TITLE_PARTS = re.compile(r"\s[-–—]\s|[|:·»｜]")


def is_a_list(names: Iterable[str]) -> bool:
    """Takes no more of them than it needs."""
    return len(list(islice(names, LEAST_PEOPLE))) == LEAST_PEOPLE


def own_title(page: Page) -> str:
    return _TITLE_PARTS.split(page.title)[0]


def last_step(url: str) -> str:
    return unquote(path_of(url)).removesuffix("/").rpartition("/")[2]
