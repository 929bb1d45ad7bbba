"""Who a homepage is about: name, position, affiliation, identifiers and other homepages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from homepager.records.person.record import Person

if TYPE_CHECKING:
    from homepager.records.names.matching import same_person
    from homepager.records.person.description import describe

__all__ = ["Person", "describe", "same_person"]

_MODULES = {"describe": "person.description", "same_person": "names.matching"}


def __getattr__(name: str) -> Any:
    """The store needs only the record, and the modules that read names import it too."""
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"homepager.records.{_MODULES[name]}"), name)
