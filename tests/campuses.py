"""Invented campuses on which few pages are homepages, and the URLs do not say which."""

import random
from dataclasses import dataclass
from itertools import count

from tests.web import profile, word

_SECTIONS = ("News", "Events", "Courses", "Publications", "About us", "Contact", "Facilities")


@dataclass(frozen=True)
class Shape:
    # How people are listed: by `department`, by `laboratory`, or in one paged `directory`.
    lists: str = "department"
    # Whether headings and link texts are words that no language file has. Names are not shown.
    is_wordless: bool = False
    has_folders: bool = False
    # Whether articles lead on to others, so that a dud still gives new links.
    has_related: bool = False
    share: float = 0.05


SHAPES = {
    "departments": Shape(),
    "no known words": Shape(is_wordless=True),
    "paged directory": Shape("directory", has_related=True, share=0.03),
    "wordless directory": Shape("directory", is_wordless=True, share=0.02),
    "laboratories": Shape("laboratory", has_related=True, share=0.04),
    "wordless laboratories, in folders": Shape("laboratory", True, True, True, 0.03),
}


class Campus:
    """`routes` is for a server, and `homepages` are the paths of the people."""

    def __init__(self, shape, size=3_000, seed=0):
        self.shape, self.routes, self.homepages = shape, {}, set()
        self._random, self._seed = random.Random(seed), seed
        self._ids = iter(self._random.sample(range(10_000, 999_999), 2 * size + 100))
        self._people = count(1_000 * seed)
        people, units = round(size * shape.share), max(size // 250, 2)
        self._articles = max((size - people - 45 * units) // (units + 2), 20) * 9 // 10
        departments = [self._department(people // units) for _ in range(units)]
        faculties = [
            self._list(self._title(f"Faculty of {word(n)}"), departments[n::3]) for n in range(3)
        ]
        top = [self._list(self._label("Faculties"), faculties), *self._sections(2 * self._articles)]
        if shape.lists == "directory":
            pages = self._paged(self._label("People"), self._staff(people), 10)
            top.append(self._list(self._label("Services"), self._mixed([pages, *self._leaves(6)])))
        self.routes["/"] = self._page("Larkfield University", self._mixed(top))

    def _department(self, people):
        parts, lists = self._sections(self._articles), self.shape.lists
        if lists == "department":
            parts.append(self._list(self._label("Staff"), self._staff(people)))
        elif lists == "laboratory":
            labs = [self._laboratory(len(range(n, people, 2))) for n in range(2)]
            parts.append(self._list(self._label("Research"), labs))
        return self._list(self._title(f"Department of {self._word()}"), self._mixed(parts))

    def _laboratory(self, people):
        parts = [self._list(self._label("Members"), self._staff(people)), *self._leaves(3)]
        return self._list(self._title(f"{self._word()} laboratory"), self._mixed(parts))

    def _sections(self, articles):
        shares = 0.5, 0.2, 0.2, 0.1
        archives = (
            self._paged(self._label(name), self._stories(name, int(articles * share)), 12)
            for name, share in zip(_SECTIONS, shares, strict=False)
        )
        return [*archives, *(self._list(self._label(name), []) for name in _SECTIONS[4:])]

    def _stories(self, kind, number):
        stories, related = [], []
        for n in range(number):
            length = self._random.randint(2, 3 if kind == "Courses" else 8)
            title = " ".join(self._word() for _ in range(length)).capitalize()
            story = self._list(title, related, kind)
            related = [story] if self.shape.has_related and n % 3 == 0 else []
            stories += [] if related and n + 1 < number else [story]
        return stories

    def _leaves(self, number):
        return [self._list(self._word().title(), []) for _ in range(number)]

    def _staff(self, people):
        found = []
        for number in (next(self._people) for _ in range(people)):
            self.routes[path := self._path("Staff")] = profile(number)
            self.homepages.add(path)
            hidden = f"{self._word()} {self._word()}"
            found.append(
                (path, hidden if self.shape.is_wordless else f"Miriam {word(number).title()}")
            )
        return found

    def _paged(self, title, items, each):
        onward = []
        for first in reversed(range(0, max(len(items), 1), each)):
            path, _ = self._list(title, [*items[first : first + each], *onward])
            onward = [(path, self._label("Next"))]
        return path, title

    def _list(self, title, items, kind="Pages"):
        self.routes[path := self._path(kind)] = self._page(title, items)
        return path, title

    def _page(self, title, items):
        text = f"The {self._word()} seminar met in the hall, and {self._word()} was on show."
        links = "".join(f'<li><a href="{path}">{label}</a>' for path, label in items)
        menu = '<nav><a href="/">Home</a></nav>'
        return f"<title>{title}</title>{menu}<h1>{title}</h1><p>{text}<ul>{links}</ul>"

    def _path(self, kind):
        folder = word(f"{kind}{self._seed}") if self.shape.has_folders else "node"
        return f"/{folder}/{next(self._ids)}"

    def _mixed(self, items):
        return self._random.sample(items, len(items))

    def _word(self):
        return word(self._random.random())

    def _label(self, text):
        return word(f"{text}{self._seed}").title() if self.shape.is_wordless else text

    def _title(self, text):
        return " ".join(map(self._label, text.split()))
