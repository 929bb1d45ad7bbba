"""Whether a title or heading looks like a person's name. A guess, for the learner to weigh."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from homepager.classify.tokens import PERSON, has_japanese, words

_SEPARATOR = re.compile(r"\s*(?:[|·•»«—–:：｜/]|\s-+\s|\s@\s)\s*")
_AROUND_A_NAME = re.compile(
    r"\(.*?\)|['’]s\b.*|,.*|\b(?:welcome|to|the|of|for|about|home ?page|home|web ?site|web ?page"
    r"|page|www|personal|academic|profile|dr|prof|professor|mr|ms|mrs|ph\.?d|jr)\b\.?|[!\"“”]",
    re.I,
)
_PARTICLES = frozenset({"van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "al"})
_NAME_WORD = re.compile(r"[^\W\d_]+(?:[-'’.][^\W\d_]+)*\.?")
_ORDINARY_ENDING = re.compile(
    r"...(?:tions?|sions?|ments?|ics|ical|ology|ities|ity|ures?|ences?|ances?|ives?|ional|ware"
    r"|[a-z]{2}ings?|ships?|ers|ors|ies|ts|ous|ized|ated|ed)$"
)
_ORDINARY = frozenset(
    """
    a access activity admin advanced algorithms all alumni an analysis and applied archive area
    areas art article at award awards big blog board book books by calendar call campus career case
    category center centre class classes club code college committee computer contact content
    course courses current curriculum cv data database day deep department design digital directory
    download education energy error event example exam faculty fall faq file files final first
    found from gallery general graduate group groups guide health help history homework how image
    in index info institute internal is issue job jobs join key lab laboratory labs language latest
    library life links list login machine main map master media member menu methods model models
    more my network networks new news next no not notes office on online open other our outline
    overview paper past people photo photos plan policy post press privacy problem program programs
    project public quick recent related report research resources resume review schedule school
    search seminar series service services site skills social spring staff student study summer
    support syllabus system systems tag tags talk talks team test theory thesis this tool tools
    topic tutorial undergraduate university untitled us user video vision vitae we web week what
    winter with work works workshop world year you your
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Name:
    # Where it stands: title, heading or site title.
    place: str
    # Its words of two letters or more, in lower case.
    parts: tuple[str, ...]


def title_parts(title: str) -> list[str]:
    title = title if title.isascii() else unicodedata.normalize("NFKC", title)
    return [part for part in _SEPARATOR.split(title) if part]


def name_in(own_title: str, headings: Sequence[str], site_title: str) -> Name | None:
    places = [("title", own_title), *(("heading", text) for text in headings[:2])]
    for place, text in (*places, ("site title", site_title)):
        for part in title_parts(text):
            if parts := name_parts(part):
                return Name(place, parts)
    return None


@lru_cache(maxsize=2**14)
def name_parts(text: str) -> tuple[str, ...]:
    """The words of the name, if the text is little more than one."""
    if len(text) > 70:
        return ()
    if has_japanese(text):
        tokens = words(text)
        if PERSON not in tokens[:3] or len(tokens) > 8 or "研究室" in text:
            return ()
        return tuple(re.findall(r"[a-z]{2,}|[\u3400-\u9fff]{2}", text.lower())[:4]) or (text,)
    found = [word for word in _AROUND_A_NAME.sub(" ", text).split() if word not in _PARTICLES]
    if not 2 <= len(found) <= 4 or not all(map(_could_be_a_name, found)):
        return ()
    return tuple(part for word in found if len(part := word.lower().rstrip(".")) > 1)


def _could_be_a_name(word: str) -> bool:
    if not word[0].isupper() or not _NAME_WORD.fullmatch(word):
        return False
    lower = word.lower()
    return lower not in _ORDINARY and not _ORDINARY_ENDING.search(lower)
