"""The model that the review page's retraining starts from."""

from sqlalchemy import Connection, select

from homepager.collection.schema import priors
from homepager.collection.statements import upsert


def read_prior(connection: Connection, outcome: str) -> bytes | None:
    data: bytes | None = connection.scalar(select(priors.c.data).where(priors.c.outcome == outcome))
    return data


def write_prior(connection: Connection, outcome: str, data: bytes, in_use: str) -> None:
    """The prior of the weights `in_use` is kept, in case the new ones are never adopted."""
    connection.execute(priors.delete().where(priors.c.outcome != in_use))
    upsert(connection, priors, [{"outcome": outcome, "data": data}])
