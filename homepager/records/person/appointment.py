"""A person's position and affiliation, as stated beside the name."""

import re
from collections.abc import Iterator
from itertools import islice

from homepager.filtering.site import Site
from homepager.records.names.vocabulary import ENGLISH_POSITION, JAPANESE_POSITION
from homepager.records.person.institutions import institution_in
from homepager.records.person.record import Found

_LINES_AFTER_NAME = 10
_MENTIONS_FOLLOWED = 3
_SHORT_LINE = 100
_LONGEST_STATEMENT = 300

_POSITION_HINT = re.compile(
    r"prof|lect|research|scientist|fellow|instr|doc|stud|cand|investig|reader"
)
# The British rank is not in ENGLISH_POSITION, because Reader is also a surname.
_POSITION = re.compile(rf"\b(?:{ENGLISH_POSITION}|(?-i:Reader)(?=,| in | at |$))\b(?!['’])", re.I)
_JAPANESE_POSITION = re.compile(rf"{JAPANESE_POSITION}(?![会法紹修の])")
_CLAIM = re.compile(r"\b(?:I am|I['’]m|is|I work as)\b")
_CLAIMS_NEXT = re.compile(
    rf"{_CLAIM.pattern}(?: currently| now| presently)? (?:an?|the) (?:[\w-]+ ){{0,2}}$"
)
_UNFINISHED = (" at", " the", " in", " of", " a", " an", " by", " with")
# From here on a page speaks of the past, or of other people.
_ELSEWHERE = re.compile(
    r"\b(?:(?:19|20)\d\d(?!\d)|advis|supervis|former|previous|prior\b|before|received|obtained"
    r"|earned|completed|graduat(?:ed|ing|e of)|studied|hold(?:s|ing)? (?:an?|cert)|gave\b|was\b"
    r"|ha(?:s|ve) an? (?:ph\.? ?d|[bm]\.?[as]|bachelor|master)|visiting from|work(?:ing)? with"
    r"|degree|education:?$|news$)"
    r"|^(?:ph\.? ?d|[bm]\.?[as]c?)\.?(?:,|$| from| in)|[学職経略] ?歴|卒業|修了|指導|出身"
)


def statements_about(names: list[str], opening: list[str]) -> list[str]:
    """The lines that follow the first few mentions of the name, which may also head a menu."""
    surnames = {name.split()[-1].lower() for name in names}
    mentions = (n for n, line in enumerate(opening) if any(s in line.lower() for s in surnames))
    starts = list(islice(mentions, _MENTIONS_FOLLOWED)) or [0]
    ends = [*starts[1:], len(opening)]
    return [
        statement
        for start, end in zip(starts, ends, strict=True)
        for statement in islice(_until_elsewhere(opening[start:end]), _LINES_AFTER_NAME)
    ]


def find_position(names: list[str], statements: list[str]) -> Found | None:
    for line in statements:
        if not line.isascii() and len(line) <= 60 and (match := _JAPANESE_POSITION.search(line)):
            return Found(match[0], "text")
        if not _POSITION_HINT.search(line.lower()) or not (match := _POSITION.search(line)):
            continue
        before, after = line[: match.start()], line[match.end() :]
        if match[0].lower() in ("student", "candidate"):
            continue
        # "Professor Ito" may be anyone.
        if re.match(r" [A-Z]", after) and not after[1:].startswith(tuple(names)):
            continue
        if before.rstrip()[-1:] in ",|(-–—:>" or _CLAIMS_NEXT.search(before):
            return Found(match[0], "text")
    return None


def find_affiliation(
    site: Site, entry: int, statements: list[str], *, has_position: bool
) -> Found | None:
    if name := institution_in(site.pages[entry].title):
        return Found(name, "title")
    claims = (line for line in statements if len(line) <= _SHORT_LINE or _CLAIM.search(line))
    titles = (site.pages[upper].title for upper in _entries_above(site, entry))
    places = [("text", claims), ("upper page", titles)]
    # A university that stands beside no position is often the one that gave the degree.
    for source, lines in places if has_position else reversed(places):
        if name := next(filter(None, map(institution_in, lines)), None):
            return Found(name, source)
    return None


def _until_elsewhere(lines: list[str]) -> Iterator[str]:
    for statement in _sentences(lines):
        if elsewhere := _ELSEWHERE.search(statement.lower()):
            yield statement[: elsewhere.start()]
            return
        yield statement


def _sentences(lines: list[str]) -> Iterator[str]:
    """Joins again what a link inside a sentence has split into lines."""
    sentence = ""
    for line in lines:
        if line[0] in ",.":
            sentence += line
        elif sentence.endswith(_UNFINISHED) or not sentence:
            sentence = f"{sentence} {line}".lstrip()
        else:
            yield sentence[:_LONGEST_STATEMENT]
            sentence = line
    yield sentence[:_LONGEST_STATEMENT]


def _entries_above(site: Site, page: int) -> Iterator[int]:
    """Nearest first."""
    graph = site.graph
    directory = graph.directory[page]
    for _ in range(graph.depth[directory] + 1):
        if graph.entry[directory] not in (-1, page):
            yield int(graph.entry[directory])
        directory = graph.parent[directory]
