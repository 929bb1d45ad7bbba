"""Job titles in a line of text, and the role that each stands for."""

from dataclasses import dataclass
from typing import Literal, get_args

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.matcher import Span
from homepager.settings.language import TABLES

Role = Literal["faculty", "research staff", "research student", "other student", "support"]
ROLES: tuple[Role, ...] = get_args(Role)

_BEFORE, _AFTER, _NO_RANK = (
    1 << TABLES["ranks"].index(name) for name in ("before", "after", "not ranks")
)


@dataclass(frozen=True, slots=True)
class Rank:
    """It takes in the words that qualify it, as in "visiting associate professor"."""

    start: int
    end: int
    role: Role


def ranks_in(text: str, lexicon: Lexicon) -> list[Rank]:
    return ranks_among(lexicon.table("ranks").spans(text), text)


def ranks_among(spans: list[Span], text: str) -> list[Rank]:
    """The spans have a bit for each list of the `ranks` table."""
    ranks: list[Rank] = []
    start = None
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        start = span.start if start is None else start
        if ranks and span.bits & _AFTER and text[ranks[-1].end : span.start] in ("", " "):
            ranks[-1] = Rank(ranks[-1].start, span.end, ranks[-1].role)
        elif following and _qualifies(text, span, following):
            continue
        elif not span.bits & _NO_RANK and (role := _role_of(span)):
            ranks.append(Rank(start, span.end, role))
        start = None
    return ranks


def _role_of(span: Span) -> Role | None:
    return next((role for bit, role in enumerate(ROLES) if span.bits >> bit & 1), None)


def _qualifies(text: str, span: Span, following: Span) -> bool:
    """One rank may qualify another, as in "postdoc researcher". In Han letters those are two."""
    gap = text[span.end : following.start]
    if role := _role_of(span):
        is_joined = gap == " " and text[span.start].isascii() and role != "support"
        return bool(_role_of(following)) and (is_joined or (not gap and bool(span.bits & _BEFORE)))
    return gap in ("", " ") and bool(
        span.bits & _BEFORE and (following.bits & _BEFORE or _role_of(following))
    )
