"""The names that stand where a page says whom it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.names.alphabetic import name_words
from homepager.filtering.language.names.name import Confidence, Name
from homepager.filtering.language.names.reader import read_names
from homepager.filtering.language.text import HAN, fold, plain_words
from homepager.filtering.markup import Markup
from homepager.filtering.page import Page

_HEADINGS = 6
_WEAK_SHARE = 0.6
_SHORT_LINE = 60
_FULL_NAME = r"((?:[A-ZÀ-Þ][\w.'’-]* (?:[a-z]{2,3} )?){1,4}[A-ZÀ-Þ][\w'’-]+)"
# A Chinese biography opens with the name and a comma.
_BIOGRAPHY = re.compile(rf"[{HAN}]{{2,3}}(?=,)")


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    source: str
    weight: float


def find_mentions(
    page: Page, opening: list[str], markup: Markup, lexicon: Lexicon
) -> Iterator[Mention]:
    """Each later name in a place weighs less."""

    def mentions(names: tuple[Name, ...], source: str, weight: float) -> Iterator[Mention]:
        for name in names:
            # In running text, lower case is the rule for everything but names.
            is_weak = name.confidence == Confidence.WEAK or (
                source == "text" and name.text.islower()
            )
            yield Mention(name.text, source, weight * (_WEAK_SHARE if is_weak else 1))

    yield from mentions(read_names(markup.name, lexicon), markup.source, 1.5)
    in_title = read_names(page.title, lexicon)
    yield from mentions(in_title[:1], "title", 2.0)
    yield from mentions(in_title[1:], "title", 1.5)
    weight = 2.0
    for _, heading in page.headings[:_HEADINGS]:
        names = _names_in_heading(page, heading, lexicon)
        yield from mentions(names, "heading", weight)
        weight *= 0.6 if names else 0.9
    weight = 1.5
    for line, following in zip_longest(opening, opening[1:], fillvalue=""):
        if (value := _labelled(line, lexicon)) is not None:
            yield from mentions(read_names(value or following, lexicon), "text", 2.5)
        elif weight > 0.4:
            names = _names_on(line, following, lexicon)
            yield from mentions(names, "text", weight)
            weight *= 0.7 if names else 0.98
    yield from mentions(read_names(page.meta.get("author", ""), lexicon), "meta", 0.5)


def _labelled(line: str, lexicon: Lexicon) -> str | None:
    """What follows a label such as "Name:", if the line has one."""
    label, _, value = line.partition(":")
    is_label = len(label) < 25 and fold(label.partition("(")[0]).strip() in lexicon.words(
        "names.labels"
    )
    return value.strip() if is_label else None


def _names_in_heading(page: Page, heading: str, lexicon: Lexicon) -> tuple[Name, ...]:
    """Only a tag may part the name from a role after it, and then the name is a line."""
    names = read_names(heading, lexicon)
    if heading.count(" ") < 2 or heading in page.lines:
        return names
    first = max((line for line in page.lines if heading.startswith(line)), key=len, default="")
    is_all_name = name_words(lexicon).ordinary.isdisjoint(plain_words(heading[len(first) :]))
    if is_all_name or not (leading := read_names(first, lexicon)):
        return names
    return (*leading, *(name for name in names if not name.text.startswith(first)))


def _names_on(line: str, following: str, lexicon: Lexicon) -> tuple[Name, ...]:
    if lexicon.is_chinese and (opening := _BIOGRAPHY.match(line)):
        return read_names(opening[0], lexicon)
    if len(line) > _SHORT_LINE:
        sentence = _introduction(lexicon).match(line)
        return read_names(sentence[1] or sentence[2], lexicon) if sentence else ()
    if line.isascii() and line.istitle() and " " not in line and following.count(" ") <= 1:
        # A tag between the given name and the surname splits the line.
        return () if read_names(following, lexicon) else read_names(f"{line} {following}", lexicon)
    return read_names(line, lexicon)


@cache
def _introduction(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(
        rf".{{0,20}}?\b(?i:{lexicon.pattern('names.introductions')}) {_FULL_NAME}"
        rf"|{_FULL_NAME}(?:,? {lexicon.pattern('names.verbs')} |, an? )"
    )
