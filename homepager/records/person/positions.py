"""Picks the job title that is a person's own from what the page says of the present."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.names.name import script_of
from homepager.filtering.language.ranks import Rank
from homepager.filtering.page import Page
from homepager.filtering.site import Site
from homepager.records.person.ranks import titles_in
from homepager.records.person.record import Found
from homepager.records.person.statements import Statements
from homepager.records.person.units.departments import unit_in
from homepager.records.person.units.institutions import institution_in

_SHORT_LINE = 100
_SHORT_UNSPACED_LINE = 60
_MENU_ITEM = 25
_YEAR_OF_ENTRY = re.compile(r"\d+ ?级$")
_FIELD = re.compile(r"(?:[A-Z]\w+ ){1,3}")


def find_position(
    site: Site, entry: int, names: list[str], statements: Statements
) -> tuple[Found | None, str]:
    """With the line that states it."""
    page, lexicon = site.pages[entry], site.lexicons[entry]
    title = unicodedata.normalize("NFKC", page.title)
    is_own_title = any(name.replace(" ", "") in title.replace(" ", "") for name in names)
    return _position(
        [
            ("text", [statements.labelled.get("position", "")]),
            ("text", _outside_menus(statements.present, page, lexicon)),
            ("title", [title] if is_own_title else []),
            ("text", [line for line in statements.top[:1] if _is_only_a_title(line, site, entry)]),
        ],
        names,
        lexicon,
    )


def _outside_menus(lines: list[str], page: Page, lexicon: Lexicon) -> Iterator[str]:
    """A job title among links is an item of a menu, unless its place follows it."""
    links = set(page.anchors)
    for n, line in enumerate(lines):
        following = lines[n + 1] if n + 1 < len(lines) else ""
        is_alone = n > 0 and lines[n - 1] not in links and following not in links
        is_item = line in links and len(line) <= _MENU_ITEM and not is_alone
        if not is_item or unit_in(following, lexicon) or institution_in(following, lexicon):
            yield line


def _position(
    places: list[tuple[str, Iterable[str]]], names: list[str], lexicon: Lexicon
) -> tuple[Found | None, str]:
    """A professor may be a director too, so an academic title goes first."""
    other: tuple[Found | None, str] = None, ""
    for source, lines in places:
        for line in lines:
            for title in _own_titles(line, names, lexicon):
                words = line[title.start : title.end]
                # A year of entry is part of the title: 2021级硕士.
                year = _YEAR_OF_ENTRY.search(line, 0, title.start + 1) if words[0] == "级" else None
                found = Found(line[year.start() : title.end] if year else words, source), line
                if words.lower() in lexicon.words("appointments.honours"):
                    continue
                if _is_form_of_address(title, line, names):
                    continue

                if title.role != "support" and words.lower() not in lexicon.words(
                    "appointments.vague"
                ):
                    return found
                # Alone, such a word says little: "Machine Learning Engineer".
                if _FIELD.fullmatch(line[: title.start]) and not line.startswith(tuple(names)):
                    found = Found(line[: title.end], source), line
                other = other if other[0] else found
    return other


def _own_titles(line: str, names: list[str], lexicon: Lexicon) -> Iterator[Rank]:
    """In "Dean and Professor" the second title is whose the first is."""
    end = None
    for title in titles_in(line, lexicon):
        is_joined = end is not None and line[end : title.start] in (" and ", " & ")
        if is_joined or _is_own(title, line, names, lexicon):
            end = title.end
            yield title


def _is_form_of_address(title: Rank, line: str, names: list[str]) -> bool:
    """Teachers of any rank are called "Professor Ruiz"."""
    is_bare = line[title.start : title.end].lower() == "professor"
    return is_bare and line[title.end + 1 :].startswith(tuple(names))


def _is_only_a_title(line: str, site: Site, entry: int) -> bool:
    titles = titles_in(line, site.lexicons[entry])
    is_whole = bool(titles) and (titles[0].start, titles[0].end) == (0, len(line))
    return is_whole and line not in site.pages[entry].anchors


def _is_own(title: Rank, line: str, names: list[str], lexicon: Lexicon) -> bool:
    words = line[title.start : title.end]
    before, after = line[: title.start], line[title.end :]
    if script_of(words) in ("han", "hangul"):
        return (
            len(before + after.partition("。")[0]) <= _SHORT_UNSPACED_LINE
            or line.replace(" ", "").startswith(tuple(name.replace(" ", "") for name in names))
            or bool(lexicon.matcher("phrases.present post").bits(before[-30:]))
            or after.startswith(lexicon.words("appointments.following"))
            or (title.start < 30 and bool(institution_in(before, lexicon)))
        )
    if words in lexicon.plain("names.doubtful") or after[:1] in ("'", "’", ":", "-"):
        return False
    if words in names[0].split() if names else False:
        return line.startswith(words) and not line.startswith(tuple(names))
    if after[1:].startswith(tuple(names)):
        return True
    # "Professor Ito" may be anyone, but "Professeur CNRS" names an employer.
    if re.match(r" [A-Z][^A-Z]", after) and not (
        after.split()[0].lower().rstrip(":") in lexicon.words("appointments.following")
        or (not before and (title.role != "faculty" or " " in words))
        or (not before and institution_in(after[1:], lexicon) == after[1:])
    ):
        return False
    # A biography lists the boards and projects that its subject directs.
    if title.role == "support" and title.start > _SHORT_LINE:
        return False
    if before.rstrip()[-1:] in ",|(-–—:>·•/;" or before.rstrip().endswith(tuple(names)):
        return True
    return bool(_claims_next(lexicon).search(before[-100:])) or _is_qualified(before, after)


def _is_qualified(before: str, after: str) -> bool:
    """As in "Ada Byron Professor of Computing" and "Third-year PhD student", on a line alone."""
    words = before.split()
    is_named = len(words) <= 7 and all(word[0].isupper() or word in ("and", "&") for word in words)
    return len(before + after) <= _SHORT_LINE and (
        is_named or bool(re.fullmatch(r"\w+[- ]year ", before))
    )


@cache
def _claims_next(lexicon: Lexicon) -> re.Pattern[str]:
    claim = lexicon.pattern("phrases.present post", "appointments.leading")
    filler = lexicon.pattern("phrases.before a post", "appointments.now")
    return re.compile(
        rf"\b(?i:{claim}) (?:[^.]* and (?={filler} |$)|(?:[A-Z]\w+ ?){{1,2}}, (?={filler} ))?"
        rf"(?:(?i:{filler} )+(?:\w+[- ]year )?(?:[A-Z][\w.'’-]* |and ){{0,6}}(?:[\w-]+ ){{0,2}})?$"
    )
