"""Finds names written in kanji or kana."""

import re
from itertools import groupby

from homepager.filtering.language.words import PERSON, words
from homepager.records.names.vocabulary import JAPANESE_POSITION, NOT_IN_JAPANESE_NAMES

_KANJI = r"々\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_LETTERS = rf"[\u3041-\u3096\u30a1-\u30faー{_KANJI}]+"
_RUN = re.compile(rf"{_LETTERS}(?:[ ・]{_LETTERS})*")
_FORMER_SURNAME = re.compile(rf"(?<=[{_KANJI}]) ?\([{_KANJI}]{{1,3}}\) ?(?=[{_KANJI}]{{1,3}}\b)")
_BESIDE_A_NAME = re.compile(
    rf"{JAPANESE_POSITION}|博士|先生|氏名|名前|ようこそ|プロフィール|自己紹介|研究業績|です$"
    r"|の?(?:個人|公式)?(?:ホームページ|ウェブ(?:サイト|ページ)|ページ|サイト|ホーム).*"
    rf"|(?<=..)の(?=[{_KANJI}]|$).*"
)
# A surname in kanji, then a given name in any one script.
_NATIVE = re.compile(
    rf"[{_KANJI}][{_KANJI}ヶケノ]{{0,3}} ?(?:[{_KANJI}]{{1,4}}|[ぁ-ゖァ-ヺー]{{2,4}}[{_KANJI}]?)"
)
_HIRAGANA = re.compile("[ぁ-ゖ]+")
_PARTICLE = re.compile("[にをへ]|とは|など|から|まで|あり$|なし|する|です|こちら")
_FOREIGN = re.compile(r"[ァ-ヺー]{2,12}(?:[ ・][ァ-ヺー]{1,12}){1,2}")


def japanese_names_in(text: str) -> list[str]:
    found: list[str] = []
    for run in _RUN.findall(_FORMER_SURNAME.sub(" ", text)):
        for piece in _BESIDE_A_NAME.split(run):
            for is_other, parts in groupby(piece.split(), key=_is_no_name):
                if not is_other:
                    found += _first_name(list(parts))
    return found


def _is_no_name(part: str) -> bool:
    return bool(NOT_IN_JAPANESE_NAMES.search(part))


def _first_name(parts: list[str]) -> list[str]:
    """A reading or a role may stand beside the name, and its letters may be spaced out."""
    if len(parts) > 2 and all(len(part) == 1 for part in parts):
        parts = ["".join(parts)]
    pairs = (" ".join(parts[n : n + 2]) for n in range(len(parts) - 1))
    return [name for name in (*pairs, *parts) if _is_name(name)][:1]


def _is_name(text: str) -> bool:
    if _FOREIGN.fullmatch(text):
        return PERSON in words(text) if "・" in text else set(words(text)) == {PERSON}
    if not _NATIVE.fullmatch(text):
        return False
    tokens = words(text)
    is_named = PERSON in tokens
    # Rare names fall apart into single kanji, so only longer words speak against a name.
    common = [token for token in tokens if token != PERSON and len(token) > 1]
    if " " in text:
        surname, given = text.split()
        if _HIRAGANA.fullmatch(given):
            return not _PARTICLE.match(given) and (is_named or len(surname) == 2)
        fits = len(surname) <= 3 and len(given) <= 3 and len(text) > 3
        return len(common) <= 1 and (is_named or (fits and given not in common))
    # 研 after a surname is short for 研究室.
    if len(tokens) < 2 or text.endswith("研"):
        return False
    # Many surnames are known to the dictionary only as places.
    return is_named and (not common or (common == tokens[:1] and len(text) <= 5))
