"""A person's position, affiliation and department, each from the surest place that states it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import dropwhile, zip_longest

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.names.name import script_of
from homepager.filtering.language.ranks import Rank
from homepager.filtering.markup import Markup
from homepager.filtering.page import Page
from homepager.filtering.site import Site
from homepager.records.person.departments import unit_in
from homepager.records.person.institutions import institution_in
from homepager.records.person.ranks import titles_in
from homepager.records.person.record import Found
from homepager.records.person.statements import Statements

_SHORT_LINE = 100
_SHORT_UNSPACED_LINE = 60
_LONGEST_FIELD = 120
_LONGEST_DEPARTMENT = 60
_MENU_ITEM = 25
_NEAR = 12
_HEADER_LINES = 4
_FOOTER_LINES = 12
_PAGES_OF_A_TEMPLATE = 3
_CONTACT_DETAIL = re.compile(r"@|[\[({]at[\])}]|\d[\d ().-]{5,}\d", re.I)
_FIELD = re.compile(r"(?:[A-Z]\w+ ){1,3}")
_ACRONYM = re.compile(r"(?:,| at| -) ([A-Z]{3,7})(?![\w-]| \d)")
_SUBJECT = re.compile(r"[A-Z][a-z]+(?:,? (?:and |& )?[A-Z][a-z]+){0,4}")

# (source, lines)
Places = list[tuple[str, Iterable[str]]]


def find_appointment(
    site: Site, entry: int, names: list[str], statements: Statements, markup: Markup
) -> tuple[Found | None, Found | None, Found | None]:
    """(position, affiliation, department)"""
    page, lexicon = site.pages[entry], site.lexicons[entry]
    title = unicodedata.normalize("NFKC", page.title)
    lines = statements.present
    labelled = statements.labelled
    is_own_title = any(name.replace(" ", "") in title.replace(" ", "") for name in names)
    position, line = _position(
        [
            ("text", [labelled.get("position", "")]),
            ("text", _outside_menus(lines, page, lexicon)),
            ("title", [title] if is_own_title else []),
            ("text", [line for line in statements.top[:1] if _is_only_a_title(line, site, entry)]),
        ],
        names,
        lexicon,
    )
    position = _stated(markup.position, markup) or position

    # What follows the position says where it is held.
    start = lines.index(line) if line in lines else 0
    claim = lexicon.matcher("phrases.present post")
    near = [
        each
        for each in (*lines[start : start + _NEAR if line else None], *lines[:start])
        if len(each) <= _SHORT_LINE or each == line or claim.bits(each)
    ]
    label: Places = [("text", [labelled.get("affiliation", "")])]
    text: Places = [("text", near)]
    above: Places = [("upper page", [site.pages[n].title for n in _entries_above(site, entry)])]
    template: Places = [("template", _template(site, entry))]
    # A university that stands beside no position is often the one that gave the degree.
    rest = text + above if position else above + text
    affiliation = _affiliation([("title", [title]), *label, *rest, *template], lexicon)
    affiliation = affiliation or _acronym_after_unit(near, lexicon)

    employer = _stated(markup.affiliation, markup)
    unit = unit_in(employer.value, lexicon) if employer else None
    if employer and unit:
        whole = institution_in(employer.value, lexicon)
        affiliation = Found(whole, markup.source) if whole else affiliation or employer
    else:
        affiliation = employer or affiliation
    department = (
        _stated(markup.department or (unit.name if unit else ""), markup)
        or _labelled_department(labelled.get("department", ""), lexicon)
        or _department([*label, *text], lexicon)
        or _subject_between(lines[start : start + 3] if line in lines else [], names, lexicon)
        or _department([("title", [title]), *above, *template], lexicon)
    )
    if department and affiliation and department.value == affiliation.value:
        department = None
    return position, affiliation, department


def _stated(value: str, markup: Markup) -> Found | None:
    if not value or len(value) > _LONGEST_FIELD or _CONTACT_DETAIL.search(value):
        return None
    return Found(value.rstrip(",;"), markup.source)


def _outside_menus(lines: list[str], page: Page, lexicon: Lexicon) -> Iterator[str]:
    """A job title that is a link is an item of a menu, unless its place follows it."""
    links = set(page.anchors)
    for line, following in zip_longest(lines, lines[1:], fillvalue=""):
        is_item = line in links and len(line) <= _MENU_ITEM
        if not is_item or unit_in(following, lexicon) or institution_in(following, lexicon):
            yield line


def _position(places: Places, names: list[str], lexicon: Lexicon) -> tuple[Found | None, str]:
    """With its line. A professor may be a director too, so an academic title goes first."""
    other: tuple[Found | None, str] = None, ""
    for source, lines in places:
        for line in lines:
            for title in titles_in(line, lexicon):
                if not _is_own(title, line, names, lexicon):
                    continue
                words = line[title.start : title.end]
                found = Found(words, source), line
                if title.role != "support" and words.lower() not in lexicon.words(
                    "appointments.vague"
                ):
                    return found
                # Alone, such a word says little: "Machine Learning Engineer".
                if _FIELD.fullmatch(line[: title.start]) and not line.startswith(tuple(names)):
                    found = Found(line[: title.end], source), line
                other = other if other[0] else found
    return other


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
        rf"\b(?i:{claim}) (?:[^.]* and (?={filler} ))?"
        rf"(?:(?i:{filler} )+(?:[A-Z][\w.'’-]* |and ){{0,6}}(?:[\w-]+ ){{0,2}})?$"
    )


def _affiliation(places: Places, lexicon: Lexicon) -> Found | None:
    found = (
        Found(name, source)
        for source, lines in places
        for line in lines
        if (name := institution_in(line, lexicon))
    )
    first = next(found, None)
    if first is None or not first.value.isupper():
        return first
    # The page may spell the acronym out further on.
    spelled = (each for each in found if " " in each.value)
    return next((e for e in spelled if "".join(filter(str.isupper, e.value)) == first.value), first)


def _acronym_after_unit(lines: list[str], lexicon: Lexicon) -> Found | None:
    for line in lines:
        unit = unit_in(line, lexicon)
        if unit and (match := _ACRONYM.match(line.partition(unit.name)[2])):
            return Found(match[1], "text")
    return None


def _department(places: Places, lexicon: Lexicon) -> Found | None:
    for source, lines in places:
        units = list(dropwhile(lambda unit: not unit, (unit_in(line, lexicon) for line in lines)))
        if units:
            # An address may run from the faculty down to the department.
            reach = _NEAR if units[0] and units[0].distance > 1 else 3
            return Found(min(filter(None, units[:reach]), key=lambda u: u.distance).name, source)
    return None


def _labelled_department(value: str, lexicon: Lexicon) -> Found | None:
    if unit := unit_in(value, lexicon):
        return Found(unit.name, "text")
    if not 1 < len(value) <= _LONGEST_DEPARTMENT or re.search(r"[\d@]", value):
        return None
    is_other = titles_in(value, lexicon) or institution_in(value, lexicon)
    return None if is_other else Found(value, "text")


def _subject_between(lines: list[str], names: list[str], lexicon: Lexicon) -> Found | None:
    """A bare subject between the position and the university is the department."""
    if len(lines) < 3 or not _SUBJECT.fullmatch(subject := lines[1].rstrip(",")):
        return None
    is_other = (
        len(lines[2]) > _LONGEST_DEPARTMENT
        or any(name in subject for name in names)
        or titles_in(subject, lexicon)
        or institution_in(subject, lexicon)
        or not set(subject.split()).isdisjoint(lexicon.words("departments.ending"))
    )
    return Found(subject, "text") if institution_in(lines[2], lexicon) and not is_other else None


def _template(site: Site, entry: int) -> list[str]:
    """The site's name for itself, its header and its footer. A link there may lead anywhere."""
    page = site.pages[entry]
    footer = (line for line in page.lines[-_FOOTER_LINES:] if line not in page.anchors)
    return [
        page.meta.get("og:site_name", ""),
        *(
            line
            for line in (*page.lines[:_HEADER_LINES], *footer)
            if len(line) <= _SHORT_LINE
            and (site.line_counts[line] > _PAGES_OF_A_TEMPLATE or "©" in line)
        ),
    ]


def _entries_above(site: Site, page: int) -> Iterator[int]:
    """Nearest first."""
    graph = site.graph
    directory = graph.directory[page]
    for _ in range(graph.depth[directory] + 1):
        if graph.entry[directory] not in (-1, page):
            yield int(graph.entry[directory])
        directory = graph.parent[directory]
