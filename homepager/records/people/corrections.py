"""A person's corrections, laid over what the pages say."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from homepager.filtering.language.lexicon import lexicon_for
from homepager.filtering.language.names.name import script_of
from homepager.records.people.merging import CORRECTED
from homepager.records.people.record import PersonRecord
from homepager.records.person.record import PROFILE_URLS, Person

TEXT_FIELDS = ("name", "name_ja", "name_latin", "position", "affiliation", "department")
FIELDS = (*TEXT_FIELDS, "rank", "former", "ror", *PROFILE_URLS)

_NAME_FIELDS = {"latin": "name_latin", "han": "name_ja"}


def value_of(person: Person | PersonRecord, field: str) -> str | None:
    """As a correction writes it."""
    if field == "former":
        return "true" if person.former else "false"
    return person.identifiers.get(field) if field in PROFILE_URLS else getattr(person, field)


def corrected(person: Person, values: Mapping[str, str | None]) -> Person:
    """None empties a field."""
    if not values:
        return person
    given: dict[str, Any] = _implied(person, values) | dict(values)
    sources = person.sources | dict.fromkeys(given, CORRECTED)
    identifiers = person.identifiers | {s: given.pop(s) for s in PROFILE_URLS if s in given}
    if "former" in given:
        given["former"] = given["former"] == "true"
    emptied = {name for name, value in (given | identifiers).items() if value is None}
    return replace(
        person,
        **given,
        identifiers={service: value for service, value in identifiers.items() if value},
        sources={name: source for name, source in sources.items() if name not in emptied},
    )


def _implied(person: Person, values: Mapping[str, str | None]) -> dict[str, str | None]:
    """What was derived from a wrong value goes with it."""
    from homepager.records.person.ranks import rank_of

    implied: dict[str, str | None] = {}
    if "name" in values:
        name, was = values["name"], person.name
        field = _NAME_FIELDS.get(script_of(name or was or ""), "")
        if field == "name_latin" or (field and person.name_ja):
            implied[field] = name
    if "position" in values:
        position = values["position"]
        implied["rank"] = rank_of(position, lexicon_for((), False)) if position else None
    if "affiliation" in values:
        implied["ror"] = None
    return implied
