"""Cues: kinds of phrase that tell pages apart. Their words stand in the language files.

A cue has one name in every language, so what one language's pages teach holds for the others.
"""

from functools import lru_cache

from homepager.settings.language import TABLES


@lru_cache(maxsize=2**12)
def cue_names(bits: int) -> tuple[str, ...]:
    return tuple(name for n, name in enumerate(TABLES["cues"]) if bits >> n & 1)
