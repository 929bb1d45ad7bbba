"""Whether a short text looks like a person's name. A guess, for the learner to weigh."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from homepager.filtering.language.given_names import COMMON_NAMES
from homepager.filtering.language.words import PERSON, has_japanese, words

_SEPARATOR = re.compile(r"\s*(?:[|·•»«—–:：｜/]|\s-+\s|\s@\s)\s*")
_HONORIFIC = r"dr|prof|professor|mr|ms|mrs|ph\.? ?d|jr"
_AROUND_A_NAME = re.compile(
    r"\(.*?\)|['’]s?(?!\w).*|,.*|(?<![\w-])(?:welcome|to|the|of|for|about|home ?page|home"
    r"|web ?site|web ?page|page|www|personal|academic|profile|hi|hello|assistant|associate"
    rf"|{_HONORIFIC})(?![\w-])\.?|[!\"“”]",
    re.I,
)
_SIGN_OF_A_PERSON = re.compile(rf"(?i:\b(?:{_HONORIFIC})\b)|\w['’]s\b|\w [A-Z]\. [A-Z]")
_JAPANESE_TITLE = re.compile(
    r"(?:特任|特命|名誉|客員)?(?:准?教授|講師|助教|研究員)|博士|の?(?:ホームページ|ページ|サイト)|氏名|名前"
)
_JAPANESE_RUN = re.compile(r"[\u3041-\u30ff\u3400-\u9fff々]+(?: [\u3041-\u30ff\u3400-\u9fff々]+)*")
_SPACED_KANJI_NAME = re.compile(r"[\u3400-\u9fff々]{1,3} [\u3041-\u3096\u3400-\u9fff々]{1,3}")
_JAPANESE_GROUP = re.compile("研究室|研$|ゼミ|グループ|大学|賞")
_ROMAJI = re.compile(r"(?:(?:[kgnhbmr]y?|s[h]?|ch|ts?|[zjdfwy])?[aiueo]n?){2,6}")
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
    # Its words of two letters or more, in lower case.
    parts: tuple[str, ...]
    # Whether more than capital letters speaks for it: a known name, an initial, an honorific.
    sure: bool


def title_parts(title: str) -> list[str]:
    title = title if title.isascii() else unicodedata.normalize("NFKC", title)
    return [part for part in _SEPARATOR.split(title) if part]


def first_name_in(places: Iterable[tuple[str, str]]) -> tuple[str, Name] | None:
    """Of (place, text) in order, the first place with a sure name, else with any."""
    doubtful = None
    for place, text in places:
        for part in title_parts(text[:200]):
            if name := as_name(part):
                if name.sure:
                    return place, name
                doubtful = doubtful or (place, name)
    return doubtful


def is_sure_name(text: str) -> bool:
    return 2 < len(text) < 40 and (name := as_name(text)) is not None and name.sure


@lru_cache(maxsize=2**15)
def as_name(text: str) -> Name | None:
    """The name, if the text is little more than one."""
    if not has_japanese(text):
        return _latin_name(text)
    if _JAPANESE_GROUP.search(text.partition("(")[0][:12]):
        return None
    runs = _JAPANESE_RUN.findall(_JAPANESE_TITLE.sub(",", text))
    names = (name for run in runs[:2] if (name := _japanese_name(run)))
    short = sum(map(len, runs)) < 25
    return (next(names, None) if short else None) or (
        _latin_name(_JAPANESE_RUN.sub(" ", text)) if short else None
    )


def _japanese_name(run: str) -> Name | None:
    letters = run.replace(" ", "")
    if not 2 < len(letters) < 9:
        return None
    tokens = words(letters)
    known, spaced = tokens.count(PERSON), bool(_SPACED_KANJI_NAME.fullmatch(run))
    sure = known == len(tokens) > 1 or (spaced and known > 0)
    if sure or spaced or (PERSON in tokens[:1] and len(letters) < 6):
        return Name((letters[:2], letters[2:]), sure)
    return None


def _latin_name(text: str) -> Name | None:
    if len(text) > 90 or text.isalnum():
        return None
    found = [word for word in _AROUND_A_NAME.sub(" ", text).split() if word not in _PARTICLES]
    if not 2 <= len(found) <= 4 or not all(map(_NAME_WORD.fullmatch, found)):
        return None
    lower = [unaccented(word).rstrip(".") for word in found]
    known = not COMMON_NAMES.isdisjoint((lower[0], lower[-1]))
    if not _ORDINARY.isdisjoint(word for word in lower[:-1] if len(word) > 1):
        return None
    if lower[-1] in _ORDINARY or not (
        all(w[0].isupper() for w in found) or (known and text.islower())
    ):
        return None
    sure = known or bool(_SIGN_OF_A_PERSON.search(text)) or all(map(_ROMAJI.fullmatch, lower))
    if any(map(_ORDINARY_ENDING.search, lower[1:-1] if sure else lower)):
        return None
    parts = tuple(word for word in lower if len(word) > 1)
    return Name(parts, sure) if parts else None


def unaccented(text: str) -> str:
    """In lower case too."""
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
