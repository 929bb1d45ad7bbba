"""Finds a profile's keywords with one Aho-Corasick pass. Each list has one bit."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ahocorasick import Automaton

from homepager.filtering.language.text import fold
from homepager.settings.profile import Profile

_LATIN = frozenset("abcdefghijklmnopqrstuvwxyz0123456789àáâãäåçèéêëìíîïñòóôõöøùúûüß")


class Matcher:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        bits: dict[str, int] = {}
        for position, keyword_list in enumerate(profile.lists):
            for keyword in keyword_list.keywords:
                word = fold(" ".join(keyword.split()))
                bits[word] = bits.get(word, 0) | 1 << position
        self._automaton = Automaton()
        for word, mask in bits.items():
            stem = word.rstrip("*")
            # Only an edge that is a Latin letter needs a word boundary.
            entry = word, mask, len(stem), word[0] in _LATIN, word[-1] in _LATIN
            self._automaton.add_word(stem, (*self._automaton.get(stem, ()), entry))
        self._automaton.make_automaton()

    def hits(self, lines: Sequence[str]) -> Iterator[tuple[int, str, int]]:
        """Each occurrence as (line number, folded keyword, bits). No line may hold a newline."""
        text = "\n" + fold("\n".join(lines)) + "\n"
        line, counted = 0, 1
        # An automaton with no word refuses to search.
        for last, entries in self._automaton.iter(text) if len(self._automaton) else ():
            for word, mask, length, opens, closes in entries:
                if (closes and text[last + 1] in _LATIN) or (
                    opens and text[last - length] in _LATIN
                ):
                    continue
                line += text.count("\n", counted, last)
                counted = last
                yield line, word, mask

    def line_bits(self, lines: Sequence[str]) -> list[int]:
        bits = [0] * len(lines)
        for line, _, mask in self.hits(lines):
            bits[line] |= mask
        return bits


@lru_cache(maxsize=8)
def matcher_for(profile: Profile) -> Matcher:
    return Matcher(profile)
