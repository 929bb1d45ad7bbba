"""Finds the personal names in a short text, such as a title or a heading."""

import re
import unicodedata
from functools import lru_cache

from homepager.records.names.japanese import japanese_names_in
from homepager.records.names.vocabulary import (
    COMMON_ENDING,
    ENGLISH_POSITION,
    NOT_IN_NAMES,
    PARTICLES,
)

LONGEST_TEXT = 160

# A nickname between two parts of a name.
_NICKNAME = re.compile(r"""(?<=[^\W\d] )[("“][^\W\d_][\w-]*[)"”] (?=[A-Z][a-z]+\b)""")
_SEPARATOR = re.compile(
    r"[^\w\s.,'’‐-]+|\s[-‐]+\s|--+|[\d_\u3040-\u9fff\uac00-\ud7af\uf900-\ufaff々]+|\s(?:at|in)\s"
)
_BEFORE = re.compile(
    r"(?:(?:welcome(?: to)?|the|hi|hello|hey|there|i['’]m|i am|my name is|this is|about|meet"
    r"|(?:(?:personal|academic|official) )?(?:home ?page|web ?(?:page|site)|page|site|profile|cv"
    r"|curriculum vitae)(?: of| for)?|(?:assistant|associate|asst|assoc|emeritus)"
    r"|prof(?:essor)?|dr|mrs?|ms|miss|sir|(?:ir|ing|rer|nat|habil|univ)(?=\.))(?:[.,]+-?\s*|\s+))+",
    re.I,
)
_AFTER = re.compile(
    r"(?:['’]s?(?: .*)?|(?: (?:personal|academic|official|research))?"
    r" (?:home ?page|web ?(?:page|site)|home|cv|profile|online|portfolio)"
    r"|[ ,]+(?:ph\.? ?d|d\.? ?phil|m\.d|m\.? ?sc|b\.? ?sc|dr\.? ?(?:eng|sci)?|mba|mph)\b.*"
    rf"| {ENGLISH_POSITION}\b.*)$",
    re.I,
)
_PART = re.compile(r"[^\W\d_]+(?:(?:['’‐-]|\.-?)[^\W\d_]+)*\.?")
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)*[^\W\d_]\.?")
_ACRONYM = re.compile(r"^AI$|[a-z][A-Z]{2,3}$")
_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III)\.?$")


@lru_cache(maxsize=2**14)
def names_in(text: str) -> tuple[str, ...]:
    """Whatever could be a full name by its form alone, without titles and degrees."""
    if len(text) > LONGEST_TEXT:
        return ()
    if text.isascii():
        return latin_names_in(text)
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    found = (*japanese_names_in(text), *latin_names_in(text))
    return tuple(sorted(found, key=lambda name: text.find(name.split()[0])))


def latin_names_in(text: str) -> tuple[str, ...]:
    if " " not in text:
        return ()
    pieces = _SEPARATOR.split(_NICKNAME.sub("", text))
    return tuple(name for piece in pieces if " " in piece and (name := _latin_name(piece)))


def plain_words(name: str) -> list[str]:
    """Lower case, without accents or punctuation."""
    if not name.isascii():
        decomposed = unicodedata.normalize("NFKD", name)
        name = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return re.findall(r"[^\W\d_]+", re.sub("['’]", "", name.lower()))


def _latin_name(piece: str) -> str | None:
    piece = piece.strip(" ,.-")
    if before := _BEFORE.match(piece):
        piece = piece[before.end() :]
    if piece.partition(" ")[0].lower() in NOT_IN_NAMES:
        return None
    piece = _SUFFIX.sub("", _AFTER.sub("", piece)).strip(" ,.-")
    first, *rest = (part.strip() for part in piece.split(","))
    if " " in first:
        return first if _is_name(first.split()) else None
    # "Surname, Given" is kept as written: the order cannot be told from the comma alone.
    if rest and _is_name([first, *rest[0].split()]):
        return f"{first}, {rest[0]}"
    return None


def _is_name(parts: list[str]) -> bool:
    if not 2 <= len(parts) <= 6 or not all(map(_PART.fullmatch, parts)):
        return False
    spelled = [part for part in parts if not _INITIALS.fullmatch(part)]
    if not spelled or len(spelled) > 5 or (len(spelled) == 1 and parts[-1] != spelled[0]):
        return False
    for part in spelled:
        word = part.lower()
        if _ACRONYM.search(part) or "." in word[3:] or COMMON_ENDING.search(word):
            return False
        if not NOT_IN_NAMES.isdisjoint(plain_words(word)):
            return False
    capitalised = {part[0].isupper() for part in parts if part not in PARTICLES}
    return len(capitalised) == 1 and parts[0] not in ("a", "i", "I")
