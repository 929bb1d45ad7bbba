"""A category profile: the keyword lists that give a page its bit-vector."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from homepager.errors import HomepagerError
from homepager.settings import limits
from homepager.settings.options import read_toml

BUILT_IN = Path(__file__).parent / "profiles"
DEFAULT_PROFILE = "researcher"

Keyword = Annotated[str, Meta(pattern=r"[^\s*]")]


class KeywordList(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One property, and so one bit. A Latin keyword that ends in `*` matches any ending."""

    name: str
    kind: Literal["personal", "organisation"] = "personal"
    en: tuple[Keyword, ...] = ()
    ja: tuple[Keyword, ...] = ()

    @property
    def keywords(self) -> tuple[str, ...]:
        return self.en + self.ja


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    lists: Annotated[tuple[KeywordList, ...], Meta(min_length=1, max_length=limits.KEYWORD_LISTS)]
    version: Literal[1] = 1

    @property
    def organisation_bits(self) -> int:
        return sum(1 << bit for bit, each in enumerate(self.lists) if each.kind == "organisation")


def load_profile(name_or_path: str = DEFAULT_PROFILE) -> Profile:
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    path = built_in.get(name_or_path, Path(name_or_path))
    if not path.is_file():
        raise HomepagerError(
            f"No profile {path}: give a TOML file or one of {', '.join(built_in)}."
        )
    try:
        return msgspec.convert(read_toml(path), Profile)
    except msgspec.ValidationError as error:
        raise HomepagerError(f"{path} is not a profile: {error}.") from None
