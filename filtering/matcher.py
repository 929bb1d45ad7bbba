"""Finds a profile's keywords with one Aho-Corasick pass. Each list has one bit."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ahocorasick_rs import AhoCorasick

from homepager.filtering.language.text import fold
from homepager.settings.profile import Profile

_LATIN = frozenset("abcdefghijklmnopqrstuvwxyz0123456789àáâãäåçèéêëìíîïñòóôõöøùúûüß")
_MOST_CHARACTERS_REMEMBERED = 2_000_000


class Matcher:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._known: dict[str, int] = {}
        self._remembered = 0
        bits: dict[str, int] = {}
        for position, keyword_list in enumerate(profile.lists):
            for keyword in keyword_list.keywords:
                word = fold(" ".join(keyword.split()))
                bits[word] = bits.get(word, 0) | 1 << position
        self._automaton = AhoCorasick([word.rstrip("*") for word in bits])
        # Only an edge that is a Latin letter needs a word boundary.
        self._entries = [(w, mask, w[0] in _LATIN, w[-1] in _LATIN) for w, mask in bits.items()]

    def hits(self, lines: Sequence[str]) -> Iterator[tuple[int, str, int]]:
        """Each occurrence as (line number, folded keyword, bits). No line may hold a newline."""
        text = "\n" + fold("\n".join(lines)) + "\n"
        line, counted = 0, 1
        for number, start, end in self._automaton.find_matches_as_indexes(text, overlapping=True):
            word, mask, opens, closes = self._entries[number]
            if (closes and text[end] in _LATIN) or (opens and text[start - 1] in _LATIN):
                continue
            line += text.count("\n", counted, end)
            counted = end
            yield line, word, mask

    def line_bits(self, lines: Sequence[str]) -> list[int]:
        """Sites repeat their menus, so the bits of recent lines are remembered."""
        if self._remembered > _MOST_CHARACTERS_REMEMBERED:
            self._known, self._remembered = {}, 0
        known = self._known
        new = list(set(lines).difference(known))
        bits = [0] * len(new)
        for line, _, mask in self.hits(new):
            bits[line] |= mask
        known.update(zip(new, bits, strict=True))
        self._remembered += sum(map(len, new))
        return list(map(known.__getitem__, lines))


@lru_cache(maxsize=8)
def matcher_for(profile: Profile) -> Matcher:
    return Matcher(profile)
