"""Who a homepage is about: name, position, affiliation, identifiers and other homepages."""

from homepager.classify.person.describing import describe
from homepager.classify.person.matching import same_person
from homepager.classify.person.record import Person

__all__ = ["Person", "describe", "same_person"]
