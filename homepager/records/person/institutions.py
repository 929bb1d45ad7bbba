"""Finds the name of a university or research institute in a line of text."""

import re
from functools import cache

from homepager.filtering.language.lexicon import Lexicon, any_of
from homepager.filtering.language.text import HAN, HANGUL
from homepager.settings.language import Language

_KEYS = ("institutions.opening", "institutions.closing", "institutions.whole")
# Hiragana are left out, as they are the particles between names.
_UNSPACED = f"ァ-ヺー{HAN}{HANGUL}"
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").search


def institution_in(text: str, lexicon: Lexicon) -> str | None:
    if not text.isascii() and (match := _unspaced_forms(lexicon).search(text)):
        return match[1]
    if lexicon.matcher(*_KEYS).bits(text) and (match := _spaced_forms(lexicon).search(text)):
        return match[0]
    return None


def _listed(lexicon: Lexicon, name: str, *, unspaced: bool = False) -> str:
    words = lexicon.words(f"institutions.{name}")
    return any_of(word for word in words if bool(_IS_UNSPACED(word)) == unspaced)


@cache
def _spaced_forms(lexicon: Lexicon) -> re.Pattern[str]:
    closing, whole, not_proper = (_listed(lexicon, n) for n in ("closing", "whole", "not proper"))
    proper = rf"(?!{not_proper}\b)[A-ZÀ-Þ][\w&'’-]*"
    # A campus follows its university in several ways.
    whole = whole.replace(r",\ ", "(?:,| at| -)? ")
    opened = "|".join(_opened(language, proper) for language in lexicon.languages)
    return re.compile(
        rf"\b(?:{whole}(?![\w-])|(?:{proper} ){{1,4}}{closing}\b(?! of| College| Press)|{opened})"
    )


def _opened(language: Language, proper: str) -> str:
    """Words before "University of" are often a subject's or a person's, unless "at" leads them."""
    before, joining = (any_of(language.words(f"institutions.{n}")) for n in ("before", "joining"))
    openings = language.words("institutions.opening")
    joined = {word for word in openings if word.endswith((" of", " the"))}
    led = rf"(?:(?<=\bat )|(?<=\bat the ))(?:{proper} ){{1,2}}"
    return (
        rf"(?:{led}|{before} ?)?(?:{any_of(joined)}(?: {proper}){{1,3}}"
        rf"|{any_of(set(openings) - joined)}(?: (?:{joining}(?:(?<=['’])| ))?{proper}){{1,5}})"
    )


@cache
def _unspaced_forms(lexicon: Lexicon) -> re.Pattern[str]:
    closing, whole, not_proper = (
        _listed(lexicon, name, unspaced=True) for name in ("closing", "whole", "not proper")
    )
    return re.compile(
        rf"(?:(?<![A-Za-z{_UNSPACED}])|(?={not_proper}))(?:{not_proper}+|(?!{not_proper}))"
        rf"({whole}|[A-Z{_UNSPACED}]{{2,14}}?{closing})"
    )
