"""Who a homepage is about: name, position, affiliation, identifiers and other homepages."""

from homepager.records.names.matching import same_person
from homepager.records.person.description import describe
from homepager.records.person.record import Person

__all__ = ["Person", "describe", "same_person"]
