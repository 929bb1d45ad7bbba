"""The words by which a URL says which language its page is in."""

from functools import lru_cache

from homepager.filtering.language.lexicon import any_of
from homepager.settings.language import Language, built_in_languages


@lru_cache(maxsize=8)
def language_marks(languages: tuple[Language, ...]) -> str:
    """A pattern. It is the same for all of a site's pages, so that translations can be paired."""
    files = languages or built_in_languages()
    return any_of(word for each in files for word in (each.code, *each.words("paths.language")))
