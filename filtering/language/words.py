"""Text to words. Japanese runs go to fugashi, and everything else is split at word boundaries."""

import re
import threading
from functools import lru_cache
from typing import Any

from homepager.filtering.language.text import fold

PERSON = "<person>"

_JAPANESE_LETTERS = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff々"
# fugashi crashes on very long input and stops at a NUL, so it only sees bounded runs of letters.
_PIECE = re.compile(rf"([{_JAPANESE_LETTERS}]{{1,200}})|([^\W_{_JAPANESE_LETTERS}]{{1,30}})")
_WORD = re.compile(r"[^\W_]{1,30}")
_JAPANESE = re.compile(f"[{_JAPANESE_LETTERS}]")
_ASCII_WORDS = str.maketrans(
    {chr(code): "0" if chr(code).isdigit() else " " for code in range(128)}
    | {letter: letter for letter in "abcdefghijklmnopqrstuvwxyz"}
)
_of_thread = threading.local()
_DIGIT = re.compile(r"\d")


def words(text: str) -> list[str]:
    """Every word in order, with each digit as 0 and each Japanese personal name as PERSON."""
    return _split(text, nouns_only=False)


def thesis_words(text: str) -> list[str]:
    """As `words`, but of Japanese only unknown words and the nouns that are not names."""
    return _split(text, nouns_only=True)


def _split(text: str, *, nouns_only: bool) -> list[str]:
    text = fold(text)
    if text.isascii():
        return text.translate(_ASCII_WORDS).split()
    text = _DIGIT.sub("0", text)
    if not _JAPANESE.search(text):
        return _WORD.findall(text)
    found: list[str] = []
    for japanese, other in _PIECE.findall(text):
        if other:
            found.append(other)
        else:
            found += _analyse(japanese)[nouns_only]
    return found


def has_japanese(text: str) -> bool:
    return not text.isascii() and bool(_JAPANESE.search(text))


@lru_cache(maxsize=2**15)
def _analyse(run: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """All the run's words, and its nouns. The cache makes a site's repeated lines cost once."""
    every, nouns = [], []
    for node in _tagger()(run):
        word, part_of_speech = node.surface, node.feature_raw
        if part_of_speech.startswith("名詞,固有名詞,人名"):
            every.append(PERSON)
            continue
        every.append(word)
        if node.is_unk or part_of_speech.startswith("名詞"):
            nouns.append(word)
    return tuple(every), tuple(nouns)


def _tagger() -> Any:
    """A tagger's next call overwrites its last result, so each thread has its own."""
    if not hasattr(_of_thread, "tagger"):
        _of_thread.tagger = _new_tagger()
    return _of_thread.tagger


def _new_tagger() -> Any:
    import fugashi
    import unidic_lite

    # Named outright, since fugashi would prefer the full UniDic if that were installed too.
    folder = unidic_lite.DICDIR
    return fugashi.GenericTagger(f'-r "{folder}/mecabrc" -d "{folder}"')
