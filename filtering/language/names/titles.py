"""Takes greetings, honorifics, ranks and letters from around a name in an alphabet."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.text import unaccented
from homepager.filtering.matcher import Matcher

_LISTS = (
    ("names.before",),
    ("names.honorifics",),
    ("ranks.faculty", "ranks.research staff", "ranks.research student"),
    ("ranks.before",),
    ("names.letters",),
    ("names.after",),
    ("names.between",),
)
GREETING, HONORIFIC, RANK, QUALIFIER, LETTERS, AFTER, BETWEEN = (1 << n for n in range(len(_LISTS)))

_PUNCTUATION = " .,-"
_POSSESSIVE = re.compile(r"['’][sS]?(?: .*|$)")
# Such as "rer." and "techn.", after an honorific.
_FIELD_OF_A_DEGREE = re.compile(r"(?:[ .-]+[a-z]{2,6}(?=\.))+")
# Such as FREng. A family name in capitals has no small letters.
_MIXED_LETTERS = re.compile(r"(?: [A-Z]{2,5}[a-z]{1,4})+$")
# Only for these is nameparser loaded: an abbreviation or rank before a name, or capitals after it.
_MAY_HAVE_MORE = re.compile(
    r"(?:[A-Z][a-z]{1,4}\.|Lord|Lady|Baroness|Reverend|Rabbi) .+ ."
    r"|\S*[a-z]\S* .*[a-z].* [A-Z]\w*[A-Z]"
)


@cache
def title_matcher(lexicon: Lexicon) -> Matcher:
    return Matcher(lexicon.words(*keys) for keys in _LISTS)


def without_titles(text: str, lexicon: Lexicon) -> Iterator[tuple[str, bool]]:
    """What may be a name, and whether the words beside it were those that a person has."""
    spans = title_matcher(lexicon).spans(text)
    start, is_titled = 0, False
    for number, span in enumerate(spans):
        if span.start < start:
            continue
        following = spans[number + 1] if number + 1 < len(spans) else None
        is_joined = following is not None and not text[span.end : following.start].strip()
        qualifies = (
            span.bits & QUALIFIER
            and is_joined
            and following
            and following.bits & (RANK | QUALIFIER | HONORIFIC)
        )
        if not text[start : span.start].strip(_PUNCTUATION):
            if span.bits & (HONORIFIC | RANK) and not _is_part_of_a_word(text, span.end):
                field = _FIELD_OF_A_DEGREE.match(
                    text, span.end - 1 if text[span.end - 1] == "." else span.end
                )
                start, is_titled = field.end() if field else span.end, True
            elif qualifies or (span.bits & GREETING and not is_titled):
                start = span.end
        elif (
            text[span.start : span.end].lower() in lexicon.plain("names.doubtful")
            and " " not in text[start : span.start].strip()
        ):
            continue
        elif span.bits & BETWEEN:
            yield from _bare(text[start : span.start], is_titled, lexicon)
            start, is_titled = span.end, False
        elif text[span.start - 1] in " ," and (
            qualifies
            or span.bits & (RANK | LETTERS | HONORIFIC)
            or (span.bits & AFTER and (is_joined or not text[span.end :].strip(_PUNCTUATION)))
        ):
            is_titled |= bool(span.bits & (LETTERS | HONORIFIC))
            yield from _bare(text[start : span.start], is_titled, lexicon)
            return
    yield from _bare(text[start:], is_titled, lexicon)


def _is_part_of_a_word(text: str, end: int) -> bool:
    return text[end : end + 1] in ("'", "’")


def _bare(text: str, is_titled: bool, lexicon: Lexicon) -> Iterator[tuple[str, bool]]:
    bare = _POSSESSIVE.sub("", text)
    is_titled |= bare != text
    bare = bare.lstrip(_PUNCTUATION).rstrip(" ,-")
    # The dot of a last initial stays.
    bare = bare if bare[-3:-2] in (" ", ".") else bare.rstrip(_PUNCTUATION)
    if bare.count(" ") > 1:
        bare = _MIXED_LETTERS.sub("", bare)
        # MA after Chinese syllables is a family name, and no degree.
        words = unaccented(bare).split()
        asked = words if len(words[-1]) == 2 else words[-1:]
        if _MAY_HAVE_MORE.match(bare) and lexicon.plain("names.family").isdisjoint(asked):
            bare = _parsed(bare)
    if " " in bare:
        yield bare, is_titled


@lru_cache(maxsize=2**12)
def _parsed(text: str) -> str:
    """nameparser knows a thousand honours and forms of address that no language file lists."""
    from nameparser import Role, parse

    head, comma, rest = text.partition(",")
    kept = [
        token.span
        for token in parse(head).tokens
        if token.span and token.role not in (Role.TITLE, Role.SUFFIX)
    ]
    return head[kept[0].start : kept[-1].end] + comma + rest if len(kept) > 1 else text
