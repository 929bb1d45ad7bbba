"""Finds names written in kanji or kana."""

import re

from homepager.classify.person.vocabulary import JAPANESE_POSITION, NOT_IN_JAPANESE_NAMES

_LETTER = r"[\u3041-\u3096\u30a1-\u30faー々\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff]"
_RUN = re.compile(rf"{_LETTER}+(?:[ ・]{_LETTER}+)*")
_BESIDE_A_NAME = re.compile(
    rf"{JAPANESE_POSITION}|博士|先生|氏名|名前|ようこそ|プロフィール|自己紹介|研究業績"
    r"|の?(?:個人|公式)?(?:ホームページ|ウェブ(?:サイト|ページ)|ページ|サイト).*|(?<=..)の(?=..).*|です$"
)
_KANJI_FIRST = re.compile(r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff]")


def japanese_names_in(text: str) -> list[str]:
    found = []
    for run in _RUN.findall(text):
        for piece in _BESIDE_A_NAME.split(run):
            parts = [p for p in piece.split() if not NOT_IN_JAPANESE_NAMES.search(p)]
            name = " ".join(parts)
            if name and _KANJI_FIRST.match(name) and len(parts) == 2 and len(name) <= 8:
                found.append(name)
    return found
