"""Which language a page is in."""

import re

import pycld2

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.text import HAN, HANGUL, KANA

_SAMPLE = 3000
_HAN, _KANA, _HANGUL = (re.compile(f"[{letters}]+") for letters in (HAN, KANA, HANGUL))
# From Greek to Khmer.
_OTHER_SCRIPTS, _OTHER_SCRIPT_SHARE = re.compile("[\u0370-\u17ff]+"), 0.2
# The share of a text's characters that makes it East Asian, beside English titles of papers.
_EAST_ASIAN_SHARE = 0.08
# The share of its bytes that another language needs, beside the same.
_OTHER_SHARE = 20
# Japanese of this many kanji has forms that Chinese lacks.
_TELLING_LETTERS = 20
# In a list of names, which CLD2 takes for Danish or Hausa, fewer words are in lower case.
_PROSE_SHARE = 0.25
_HAN_BY_DOMAIN = {"jp": "ja", "cn": "zh", "tw": "zh", "hk": "zh", "mo": "zh", "sg": "zh"}
# CLD2 keeps codes that ISO 639 has since replaced.
_ISO_CODES = {"iw": "he", "jw": "jv"}


def language_of(text: str, declared: str, host: str) -> str:
    """An ISO 639 code by the text, else by the page's own declaration, else `und`."""
    sample = text[:_SAMPLE]
    if not sample.isascii():
        han, kana, hangul = (_count(script, sample) for script in (_HAN, _KANA, _HANGUL))
        if han + kana + hangul > _EAST_ASIAN_SHARE * len(sample):
            if hangul > han + kana:
                return "ko"
            return _han_language(sample, host) or (declared if declared == "zh" else "ja")
    is_latin = sample.isascii() or _count(_OTHER_SCRIPTS, sample) < _OTHER_SCRIPT_SHARE * len(
        sample
    )
    found = _by_spelling(sample, must_guess=not is_latin)
    if found and (found in ("en", declared) or not is_latin or _is_prose(sample)):
        return found
    if declared not in ("", "ja", "zh", "ko") and declared.isalpha() and len(declared) <= 3:
        return declared
    return "en" if re.search("[A-Za-z]", sample) else "und"


def reads_as_chinese(text: str, host: str, chinese: Lexicon) -> bool:
    """For the few Han letters of a page in another language, which are mostly a name."""
    if found := _han_language(text, host):
        return found == "zh"
    surnames = chinese.plain("names.family")
    return any(1 < len(run) < 4 and run[0] in surnames for run in _HAN.findall(text)[:3])


def _han_language(text: str, host: str) -> str | None:
    """Whether its Han letters are `ja` or `zh`, if anything tells."""
    letters = "".join(_HAN.findall(text))
    kana = _count(_KANA, text)

    def missing_from(character_set: str) -> float:
        return letters.encode(character_set, "replace").count(b"?") / max(len(letters), 1)

    # Japan's character set lacks most simplified forms, and the Chinese ones lack Japan's.
    if missing_from("cp932") > max(0.05, 0.2 * kana / max(len(letters), 1)):
        return "zh"
    if kana:
        return "ja"
    if len(letters) >= _TELLING_LETTERS and min(map(missing_from, ("big5", "gb2312"))) < 0.01:
        return "zh"
    return _HAN_BY_DOMAIN.get(host.partition(":")[0].rpartition(".")[2])


def _count(script: re.Pattern[str], text: str) -> int:
    return sum(map(len, script.findall(text)))


def _is_prose(text: str) -> bool:
    words = [word for word in text.split() if word.isalpha()]
    is_english = sum(word in ("and", "the", "of") for word in words) > 0.05 * len(words)
    return not is_english and sum(not word[0].isupper() for word in words) > _PROSE_SHARE * len(
        words
    )


def _by_spelling(text: str, *, must_guess: bool) -> str | None:
    # CLD2 refuses control characters and code points that are not assigned.
    text = text.replace("\n", " ")
    text = text if text.isprintable() else "".join(filter(str.isprintable, text))
    is_reliable, _, ranked = pycld2.detect(text, isPlainText=True, bestEffort=must_guess)
    codes = [
        code.partition("-")[0]
        for place, (_, code, share, _) in enumerate(ranked)
        if share >= _OTHER_SHARE and (is_reliable or not place)
    ]
    # `xx` is a script with no language that CLD2 knows. East Asian ones were counted before.
    named = [_ISO_CODES.get(c, c) for c in codes if c not in ("un", "xx", "ja", "zh", "ko")]
    return min(named, key="en".__eq__, default=None)
