"""A person's position and affiliation, as stated near the top of the page."""

import re

from homepager.classify.person.naming import Found
from homepager.classify.person.vocabulary import ENGLISH_POSITION, JAPANESE_POSITION
from homepager.filtering.site import Site

_LINES_AFTER_NAME = 10
_PROPER = r"(?!(?:The|Department|Professor|Email|Office|I)\b)[A-ZÀ-Þ][\w&'’-]*"
_INSTITUTION = re.compile(
    rf"(?:{_PROPER} ){{0,4}}(?:Universit(?:y|ät|é|à|eit|at)|Universidade?|Institute of Technology)"
    rf"(?: (?:of|de|di|College)(?: the)?(?: {_PROPER}){{1,3}}(?: and Technology)?"
    rf"|(?<!y)(?: {_PROPER}){{1,2}})?"
    r"(?:(?<=of California)(?:,| at)? (?:San |Santa |Los )?[A-Z][a-z]+)?"
    rf"|(?:{_PROPER} ){{1,3}}College(?: London)?(?! of)\b"
    rf"|(?:National|Max Planck) Institute (?:of|for)(?: (?:and )?{_PROPER}){{1,5}}"
    r"|\bUC (?:San |Santa )?[A-Z][a-z]+"
)
_JAPANESE_INSTITUTION = re.compile(
    r"[\u30a1-\u30faー々\u3400-\u9fff]{2,14}?"
    r"(?:大学院大学|大学校?|高等専門学校|研究所|研究機構|天文台)"
)
_BARE = re.compile(r"Universit\w+|Universidade?|Institute of Technology")
_POSITION = re.compile(rf"\b{ENGLISH_POSITION}\b(?!['’])", re.I)
_JAPANESE_POSITION = re.compile(rf"{JAPANESE_POSITION}(?!会|法|紹介|修了)")
_PRESENT = re.compile(
    r"\b(?:I am|I['’]m|is|I work as)(?: currently| now| presently)? (?:an?|the) (?:[\w-]+ ){0,2}?$"
)
_IS_PRESENT = re.compile(r"\b(?:I am|I['’]m|is|I work)\b")
# From here on a page speaks of the past, or of other people.
_ELSEWHERE = re.compile(
    r"\b(?:(?:19|20)\d\d|advis[eo]\w*|supervis\w+|former\w*|previous\w*|prior|before|received"
    r"|obtained|earned|completed|graduated|was|working with|degrees?|education$|news$)\b"
    r"|^(?:Ph\.? ?D|[BM]\.?[AS]c?)\.?(?:,|$| from| in)|(?:19|20)\d\d年|[学職経略]\s?歴|卒業|修了|指導",
    re.I,
)
_SHORT_LINE = 100


def statements_after(names: list[str], opening: list[str]) -> list[str]:
    """The lines from the person's name to the first mention of the past or of someone else."""
    start = next((n for n, line in enumerate(opening) if any(x in line for x in names)), 0)
    statements = []
    for line in opening[start:]:
        # A link splits a sentence into lines.
        if statements and (
            line[0] in ",." or re.search(r"\b(?:at|the|in|of|an?)$", statements[-1][-5:])
        ):
            line = f"{statements.pop()}{'' if line[0] in ',.' else ' '}{line}"
        line = line[:400]
        if elsewhere := _ELSEWHERE.search(line):
            return [*statements, line[: elsewhere.start()]]
        statements.append(line)
        if len(statements) > _LINES_AFTER_NAME:
            break
    return statements


def find_position(statements: list[str]) -> Found | None:
    for line in statements:
        if not line.isascii() and len(line) <= 60 and (match := _JAPANESE_POSITION.search(line)):
            return Found(match[0], "text")
        if match := _POSITION.search(line):
            before, after = line[: match.start()], line[match.end() :]
            leads = not before.strip() or before.rstrip()[-1] in ",|(-–—:"
            # "Professor Ito" may be anyone.
            is_title = match[0].lower() == "professor" and re.match(r" [A-Z]", after)
            if match[0].lower() in ("student", "candidate") or is_title:
                continue
            if leads or _PRESENT.search(before):
                return Found(match[0], "text")
    return None


def find_affiliation(site: Site, entry: int, statements: list[str]) -> Found | None:
    for line in statements:
        if (len(line) <= _SHORT_LINE or _IS_PRESENT.search(line)) and (name := _institution(line)):
            return Found(name, "text")
    if name := _institution(site.pages[entry].title):
        return Found(name, "title")
    graph = site.graph
    directory = int(graph.directory[entry])
    while True:
        upper = int(graph.entry[directory])
        if upper >= 0 and (name := _institution(site.pages[upper].title)):
            return Found(name, "upper page")
        if directory == 0:
            return None
        directory = int(graph.parent[directory])


def _institution(text: str) -> str | None:
    if not text.isascii() and (match := _JAPANESE_INSTITUTION.search(text)):
        return match[0]
    if not any(word in text for word in ("Universi", "Institute", "College", "UC ")):
        return None
    return next((m[0] for m in _INSTITUTION.finditer(text) if not _BARE.fullmatch(m[0])), None)
