"""Finds the name of a department, school or institute of a university in a line of text."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from homepager.filtering.language.lexicon import Lexicon, keys_of
from homepager.records.person.institutions import UNSPACED, in_script, institution_in
from homepager.records.person.ranks import titles_in

_KEYS = keys_of("departments")[:4]
_CAPITALIZED_END = re.compile(r"\b[A-Z][\w.]* $")
_PARENT = re.compile(r"^(\S+ \S+ .+) (?:of the|de la) .+")


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    # 0 for a department, 1 for a faculty or school, and 2 for a centre, which may stand alone.
    distance: int


@lru_cache(maxsize=2**12)
def unit_in(text: str, lexicon: Lexicon) -> Unit | None:
    if text.isascii() and not lexicon.matcher(*_KEYS).bits(text):
        return None
    if institution := institution_in(text, lexicon):
        text = text.replace(institution, "|")
    if not text.isascii() and (unit := _unspaced_unit(text, lexicon)):
        return unit
    for is_wider in (False, True):
        for match in _spaced_forms(lexicon, is_wider).finditer(text):
            name = _without_parent(match[0], text[match.end() :], lexicon)
            is_listed = name in lexicon.words("departments.not departments", "departments.generic")
            # A building may be named for a centre, and its director works elsewhere.
            before = text[max(match.start() - 25, 0) : match.start()]
            is_other = is_wider and lexicon.matcher("departments.not after").bits(before)
            if is_listed or is_other or institution_in(name, lexicon) == name:
                continue
            unit = _unit(name, lexicon, is_wider=is_wider)
            # "Institute of Kyoto" may be the end of a longer name.
            if unit.distance < 2 or not _CAPITALIZED_END.search(before):
                return unit
    return None


def _without_parent(name: str, after: str, lexicon: Lexicon) -> str:
    """As in "Department of Tides of the Ada Byron" before "School"."""
    if after[1:].startswith(lexicon.words("departments.ending")):
        return _PARENT.sub(r"\1", name)
    return name


def _unit(name: str, lexicon: Lexicon, *, is_wider: bool) -> Unit:
    return Unit(name, 1 + lexicon.matcher("departments.centres").bits(name) if is_wider else 0)


def _unspaced_unit(text: str, lexicon: Lexicon) -> Unit | None:
    """With no spaces, a name ends only where the letters do, or where a job title begins."""
    for title in reversed(titles_in(text, lexicon)):
        if text[title.start] >= "\u3000":
            text = f"{text[: title.start]}|{text[title.end :]}"
    others = lexicon.words("departments.not departments")
    units = [
        _unit(match[1], lexicon, is_wider=match[2] is None)
        for match in _unspaced_forms(lexicon).finditer(text)
        if not match[1].endswith(others)
        and match[1] not in lexicon.words("departments.generic")
        and not text.startswith(":", match.end())
        # An institute is a part of a university only if it follows the university's name.
        and (text[: match.start()].rstrip().endswith("|") or not institution_in(match[1], lexicon))
    ]
    return min(units, key=lambda unit: unit.distance, default=None)


@cache
def _spaced_forms(lexicon: Lexicon, is_wider: bool) -> re.Pattern[str]:
    wider = "wider " if is_wider else ""
    opening, closing, joining, ending = (
        in_script(lexicon, f"departments.{name}")
        for name in (f"{wider}opening", f"{wider}closing", "joining", "ending")
    )
    gap = "(?:(?<=['’])| )"
    proper = rf"(?!{ending}\b)[A-ZÀ-Þ][\w'’-]*"
    # An acronym after the first word is mostly the university's.
    later = rf"(?![A-Z]{{3}}){proper}"
    words = rf"{proper}(?: (?:{joining}{gap})?{later}){{0,7}}"
    # A comma is inside the name only if an "and" closes the list.
    listed = rf"(?:(?:, {later}(?: {later})?){{1,3}},? (?:and|&)(?: the)?(?: {later}){{1,3}})?"
    small = rf"(?!{lexicon.pattern('phrases.unfinished', 'departments.joining')}\b)[a-zà-ÿ-]{{4,}}"
    in_lower_case = rf"{small}(?:(?:, {small})+ and {small}|(?: (?:et |and )?{small}){{0,2}})"
    in_lower_case += r"(?=$|[,.(]| \(| de l| à | at )"
    named = rf"(?:(?:^|(?<=the ))(?:{proper}(?<!-) ){{1,3}})?" if is_wider else ""
    closed = rf"{proper}(?: (?:(?:and|&) )?{proper}){{0,3}} {closing}(?![\w:-]| of| for)"
    closed += rf"(?! {later})"
    return re.compile(rf"\b(?:{named}{opening}{gap}(?:{words}{listed}|{in_lower_case})|{closed})")


@cache
def _unspaced_forms(lexicon: Lexicon) -> re.Pattern[str]:
    closing, wider, leading = (
        in_script(lexicon, key, unspaced=True)
        for key in ("departments.closing", "departments.wider closing", "institutions.not proper")
    )
    letter = f"[A-Z{UNSPACED}]"
    longest = 14 if lexicon.is_chinese else 24
    return re.compile(
        rf"(?<!{letter})(?<![^|]の)(?:大学院|{leading})?({letter}(?:{letter}|・){{0,{longest}}}"
        rf"(?:({closing})|{wider}))(?:(?!{letter})|(?={letter}{{2,10}}(?:コース|分野|研究室)))"
    )
