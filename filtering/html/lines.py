"""The text between tags, as tidy lines."""

import unicodedata
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

_BREAK = "\x01"


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else unicodedata.normalize("NFKC", text)).split())


def lines_in(nodes: Iterable[LexborNode]) -> tuple[str, ...]:
    return as_lines(node.text(separator=_BREAK, skip_empty=True) for node in nodes)


def as_lines(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(
        [
            piece if piece.isascii() and "  " not in piece and piece.isprintable() else tidy(piece)
            for piece in map(str.strip, _BREAK.join(texts).split(_BREAK))
            if piece
        ]
    )
