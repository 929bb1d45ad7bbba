"""Finds a profile's keywords with one Aho-Corasick pass. Each list has one bit."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import ahocorasick

from homepager.filtering.text import fold
from homepager.settings.profile import Profile

_LATIN = frozenset("abcdefghijklmnopqrstuvwxyz0123456789àáâãäåçèéêëìíîïñòóôõöøùúûüß")
_MOST_CHARACTERS_REMEMBERED = 2_000_000


class Matcher:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._known: dict[str, int] = {}
        self._remembered = 0
        bits: dict[str, dict[str, int]] = {}
        for position, keyword_list in enumerate(profile.lists):
            for keyword in keyword_list.keywords:
                word = fold(" ".join(keyword.split()))
                forms = bits.setdefault(word.rstrip("*"), {})
                forms[word] = forms.get(word, 0) | 1 << position
        self._automaton = ahocorasick.Automaton()
        for stem, forms in bits.items():
            # Only an edge that is a Latin letter needs a word boundary.
            entries = tuple(
                (word, mask, len(stem) if stem[0] in _LATIN else 0, word[-1] in _LATIN)
                for word, mask in forms.items()
            )
            self._automaton.add_word(stem, entries)
        self._automaton.make_automaton()

    def hits(self, lines: Sequence[str]) -> Iterator[tuple[int, str, int]]:
        """Each occurrence as (line number, folded keyword, bits). No line may hold a newline."""
        if not len(self._automaton):
            return
        text = "\n" + fold("\n".join(lines)) + "\n"
        line, counted = 0, 1
        for end, entries in self._automaton.iter(text):
            for word, mask, back, bounded in entries:
                if (bounded and text[end + 1] in _LATIN) or (back and text[end - back] in _LATIN):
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
