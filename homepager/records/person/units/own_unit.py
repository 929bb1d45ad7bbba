"""Picks, among the units that are named near a position, the one in which it is held."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, zip_longest

from homepager.filtering.language.lexicon import Lexicon
from homepager.records.person.ranks import rank_of, titles_in
from homepager.records.person.record import Found
from homepager.records.person.units.departments import Unit, has_subject, unit_in
from homepager.records.person.units.institutions import are_different, institution_in

_LONGEST_DEPARTMENT = 60
_SUBJECT = re.compile(r"[A-Z][a-z]+(?:,? (?:and |& )?[A-Z][a-z]+){0,4}")
_ENDED = re.compile(r"\d{4}[^\s,。]{0,4} ?[-–—~〜至]+ ?(?:19|20)\d\d[\d.]*[^,.。;]*$")
_GOES_ON = re.compile(r" (?:and|&)(?: [A-Z][a-z]+){1,3},?")
_NAME_FOLLOWS = re.compile(r", [A-Z][a-z]+ [A-Z][a-z]+ [A-Z]")

# (source, lines)
Places = list[tuple[str, Iterable[str]]]


def of_the_post(
    lines: list[str], position: Found | None, affiliation: str, lexicon: Lexicon
) -> Iterator[str]:
    """Without the lines that give the unit of another post, and with broken names mended."""
    for line, following in zip_longest(lines, lines[1:], fillvalue=""):
        if unit := unit_in(line, lexicon):
            before, _, after = line.partition(unit.name)
            if _ENDED.search(before) or (
                position
                and not (affiliation and affiliation in line)
                and _is_another_post(before, position.value, lexicon)
            ):
                continue
            if _GOES_ON.fullmatch(f"{after} {following}") and has_subject(following, lexicon):
                line = line if unit_in(following, lexicon) else f"{line} {following}"
        yield line


def _is_another_post(text: str, position: str, lexicon: Lexicon) -> bool:
    posts = [text[t.start : t.end] for t in titles_in(text, lexicon) if t.role == "faculty"]
    if not posts or (rank := rank_of(position, lexicon)) is None:
        return False
    return position not in text and rank not in (rank_of(post, lexicon) for post in posts)


def first_department(
    places: Places, affiliation: str, beside: list[str], lexicon: Lexicon
) -> Found | None:
    """`beside` has the lines next to the position."""
    for source, lines in places:
        found = (_own_unit(line, affiliation, line in beside, lexicon) for line in lines)
        units = list(dropwhile(lambda unit: not unit, found))
        if units:
            # An address may run from the faculty down to the department.
            reach = None if units[0] and units[0].distance > 1 else 3
            return Found(min(filter(None, units[:reach]), key=lambda u: u.distance).name, source)
    return None


def _own_unit(line: str, affiliation: str, is_beside: bool, lexicon: Lexicon) -> Unit | None:
    unit = unit_in(line, lexicon)
    if not unit or f"{unit.name} ({affiliation})" in line:
        return None
    named = institution_in(line, lexicon)
    if named == unit.name:
        return unit if is_beside else None
    if named and affiliation not in line and are_different(named, affiliation, lexicon):
        return None
    # A centre may be an employer in its own right, or a second tie.
    is_beside = is_beside and not _NAME_FOLLOWS.match(line.partition(unit.name)[2])
    return unit if unit.distance < 2 or named or is_beside else None


def labelled_department(value: str, lexicon: Lexicon) -> Found | None:
    if unit := unit_in(value, lexicon):
        return Found(unit.name, "text")
    if not 1 < len(value) <= _LONGEST_DEPARTMENT or re.search(r"[\d@]", value):
        return None
    is_other = (
        titles_in(value, lexicon)
        or institution_in(value, lexicon)
        or value in lexicon.words("departments.generic")
        or lexicon.table("cues").covering(value)
    )
    return None if is_other else Found(value, "text")


def subject_between(lines: list[str], names: list[str], lexicon: Lexicon) -> Found | None:
    """A bare subject between the position and the university is the department."""
    items = lines[0].split(", ") if lines else []
    if len(items) >= 3 and titles_in(items[0], lexicon) and institution_in(items[2], lexicon):
        lines = items
    if len(lines) < 3 or not _SUBJECT.fullmatch(subject := lines[1].rstrip(",")):
        return None
    is_other = (
        len(lines[2]) > _LONGEST_DEPARTMENT
        or not has_subject(subject, lexicon)
        or any(name in subject for name in names)
        or titles_in(subject, lexicon)
        or institution_in(subject, lexicon)
        or not set(subject.split()).isdisjoint(lexicon.words("departments.ending"))
    )
    return Found(subject, "text") if institution_in(lines[2], lexicon) and not is_other else None
