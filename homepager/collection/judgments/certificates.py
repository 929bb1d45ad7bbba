"""What the latest audit has shown, and whether that still holds."""

from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from homepager.collection.plain_sql import Reader

SCOPE = "Recall is relative to the pages crawled: a homepage that was never fetched is not counted."

# Plain SQL, because `status` runs without SQLAlchemy.
_LATEST = """
    SELECT CAST(certificate AS TEXT),
        edition = coalesce((SELECT value FROM meta WHERE name = 'edition'), '0'),
        counted_to >= coalesce((SELECT max(id) FROM judgments), 0)
    FROM audits ORDER BY number DESC LIMIT 1
"""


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


def read_certificate(reader: Reader) -> Certificate | None:
    if not (latest := list(reader.exec_driver_sql(_LATEST))):
        return None
    [(text, is_current, is_counted)] = latest
    stored = msgspec.json.decode(text, type=Certificate)
    # A judgment that is yet to be counted may overrule one that the bounds rest on.
    holds = bool(is_current and is_counted)
    return replace(stored, stale=not is_current, certified=stored.certified and holds)


def quality_of(reader: Reader) -> dict[str, Any] | None:
    """None if there has been no audit."""
    certificate = read_certificate(reader)
    names = ("certified", "stale", "precision_low", "recall_low", "judged")
    return {name: getattr(certificate, name) for name in names} if certificate else None
