"""A person's position and affiliation, as stated beside the name."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.names.name import script_of
from homepager.filtering.language.ranks import Rank, ranks_in
from homepager.filtering.language.text import fold
from homepager.filtering.site import Site
from homepager.records.person.institutions import institution_in
from homepager.records.person.record import Found

_LINES_AFTER_NAME = 10
_MENTIONS_FOLLOWED = 3
_SHORT_LINE = 100
_LONGEST_STATEMENT = 300
_SHORT_UNSPACED_LINE = 60

# 级 makes it a student's year of entry.
_YEAR = re.compile(r"\b(?:19|20)\d\d(?![\d级])")
_DEGREE = re.compile(r"(?:ph\.? ?d|[bm]\.?[as]c?)\.?(?:,|$| from| in)", re.I)


def statements_about(names: list[str], opening: list[str], lexicon: Lexicon) -> list[str]:
    """The lines that follow the first few mentions of the name, which may also head a menu."""
    surnames = {name.split()[-1].lower() for name in names}
    mentions = (n for n, line in enumerate(opening) if any(s in line.lower() for s in surnames))
    starts = list(islice(mentions, _MENTIONS_FOLLOWED)) or [0]
    ends = [*starts[1:], len(opening)]
    return [
        statement
        for start, end in zip(starts, ends, strict=True)
        for statement in islice(_until_elsewhere(opening[start:end], lexicon), _LINES_AFTER_NAME)
    ]


def find_position(names: list[str], statements: list[str], lexicon: Lexicon) -> Found | None:
    for line in statements:
        for rank in ranks_in(line, lexicon):
            if _is_own(rank, line, names, lexicon):
                return Found(line[rank.start : rank.end], "text")
    return None


def _is_own(rank: Rank, line: str, names: list[str], lexicon: Lexicon) -> bool:
    before, after = line[: rank.start], line[rank.end :]
    if script_of(line[rank.start : rank.end]) in ("han", "hangul"):
        return len(line) <= _SHORT_UNSPACED_LINE or line.startswith(tuple(names))
    if line[rank.start : rank.end] in lexicon.plain("names.doubtful"):
        return False
    # "Professor Ito" may be anyone, but "Professeur CNRS" names an employer.
    if after[:1] in ("'", "’", ":") or (
        re.match(r" [A-Z][^A-Z]", after) and not after[1:].startswith(tuple(names))
    ):
        return False
    return before.rstrip()[-1:] in ",|(-–—:>" or bool(_claims_next(lexicon).search(before))


@cache
def _claims_next(lexicon: Lexicon) -> re.Pattern[str]:
    claim, filler = (
        lexicon.pattern("phrases.present post"),
        lexicon.pattern("phrases.before a post"),
    )
    return re.compile(rf"\b{claim} (?:(?:{filler} )+(?:[\w-]+ ){{0,2}})?$", re.I)


def find_affiliation(
    site: Site, entry: int, statements: list[str], *, has_position: bool
) -> Found | None:
    lexicon = site.lexicons[entry]
    claim = lexicon.matcher("phrases.present post")
    if name := institution_in(site.pages[entry].title, lexicon):
        return Found(name, "title")
    claims = (line for line in statements if len(line) <= _SHORT_LINE or claim.bits(line))
    titles = (site.pages[upper].title for upper in _entries_above(site, entry))
    places = [("text", claims), ("upper page", titles)]
    # A university that stands beside no position is often the one that gave the degree.
    for source, lines in places if has_position else reversed(places):
        if name := next(filter(None, (institution_in(line, lexicon) for line in lines)), None):
            return Found(name, source)
    return None


def _until_elsewhere(lines: list[str], lexicon: Lexicon) -> Iterator[str]:
    """From there on a page speaks of the past, or of other people."""
    headings = lexicon.words("phrases.past headings")
    for statement in _sentences(lines, lexicon):
        if _DEGREE.match(statement) or fold(statement).rstrip(": ") in (
            *headings,
            *lexicon.words("phrases.past"),
        ):
            return
        ends = [span.start for span in lexicon.matcher("phrases.past").spans(statement)]
        if ends := ends + [year.start() for year in _YEAR.finditer(statement)]:
            yield statement[: min(ends)]
            return
        yield statement


def _sentences(lines: list[str], lexicon: Lexicon) -> Iterator[str]:
    """Joins again what a link inside a sentence has split into lines."""
    unfinished = tuple(f" {word}" for word in lexicon.words("phrases.unfinished"))
    sentence = ""
    for line in lines:
        if line[0] in ",.":
            sentence += line
        elif sentence.endswith(unfinished) or not sentence:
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
