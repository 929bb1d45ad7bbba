"""How far the collection has come: its latest audit, edition and judgment."""

from sqlalchemy import Connection, func, select

from homepager.collection.properties import read_property
from homepager.collection.schema import audits, judgments
from homepager.collection.statements import AnyRow


def latest_audit(connection: Connection) -> AnyRow | None:
    return connection.execute(select(audits).order_by(audits.c.number.desc()).limit(1)).first()


def current_edition(connection: Connection) -> str:
    return read_property(connection, "edition") or "0"


def last_judgment_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(judgments.c.id))) or 0
