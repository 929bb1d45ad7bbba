"""What the latest audit has shown, and whether that still holds."""

from typing import Any, Literal

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, func, select

from homepager.collection.properties import read_property
from homepager.collection.schema import audits, judgments
from homepager.collection.statements import AnyRow

SCOPE = "Recall is relative to the pages crawled: a homepage that was never fetched is not counted."


class Stratum(msgspec.Struct, frozen=True):
    verdict: str
    pages: int
    # The model's mean probability that its pages are homepages.
    probability: float
    judged: int
    wrong: int


class Look(msgspec.Struct, frozen=True):
    judged: int
    precision_low: float
    recall_low: float


class Certificate(msgspec.Struct, frozen=True, kw_only=True):
    """docs/audit.md describes the fields."""

    version: Literal[1] = 1
    certified: bool
    stale: bool = False
    precision_low: float
    recall_low: float
    confidence: float
    target: dict[str, float]
    scope: str = SCOPE
    pages: int
    judged: int
    left_out: int
    waiting: int
    expected: int
    least_homepages: int
    most_false: int
    most_missed: int
    estimated: dict[str, float] | None
    model: str
    number: int
    seed: int
    frozen_at: str
    looks: list[Look]
    strata: list[Stratum]


def latest_audit(connection: Connection) -> AnyRow | None:
    return connection.execute(select(audits).order_by(audits.c.number.desc()).limit(1)).first()


def current_edition(connection: Connection) -> str:
    return read_property(connection, "edition") or "0"


def last_judgment_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(judgments.c.id))) or 0


def read_certificate(connection: Connection) -> Certificate | None:
    audit = latest_audit(connection)
    if audit is None:
        return None
    stored = msgspec.convert(audit.certificate, Certificate)
    stale = audit.edition != current_edition(connection)
    # A judgment that is yet to be counted may overrule one that the bounds rest on.
    holds = not stale and audit.counted_to >= last_judgment_id(connection)
    return replace(stored, stale=stale, certified=stored.certified and holds)


def quality_of(connection: Connection) -> dict[str, Any] | None:
    """None if there has been no audit."""
    certificate = read_certificate(connection)
    names = ("certified", "stale", "precision_low", "recall_low", "judged")
    return {name: getattr(certificate, name) for name in names} if certificate else None
