"""Makes records of the people whom an earlier release stored only as pages. No id changes."""

import msgspec
from sqlalchemy import Connection, select

from homepager.collection.people.ids import remember_owners
from homepager.collection.people.records import renew_records
from homepager.collection.schema import pages, persons
from homepager.collection.statements import batches, select_among
from homepager.records.people.joining import Homepage
from homepager.records.person.record import Person

_PAGES = select(*pages.c["key", "site", "person_id", "person_fields"])


def make_records(connection: Connection) -> None:
    for ids in batches(connection.scalars(select(persons.c.person_id)).all()):
        owned = (
            (r.person_id, Homepage(r.key, r.site, (), "", "", None, msgspec.convert(r[3], Person)))
            for r in select_among(connection, _PAGES, pages.c.person_id, ids)
        )
        remember_owners(connection, owned)
        renew_records(connection, ids)
