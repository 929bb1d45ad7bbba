"""An audit's frozen population: its draws, and what has become of its pages."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, case, func, or_, select

from homepager.collection.judgments.history import last_judgment_id, skipped_keys
from homepager.collection.properties import current_edition
from homepager.collection.schema import audit_pages, audits, pages
from homepager.collection.statements import AnyRow, batches, select_among, upsert

IS_JUDGED = (pages.c.decided_by == "person") & ~pages.c.recheck


def read_population(connection: Connection) -> list[AnyRow]:
    """(key, side, rank) of every row of the collection, in the order of the keys."""
    is_sampled = (pages.c.decided_by != "person") & (pages.c.verdict != "uncertain")
    side = case((is_sampled, pages.c.verdict)).label("side")
    query = select(pages.c.key, side, pages.c.rank).where(pages.c.listed).order_by(pages.c.key)
    return list(connection.execute(query))


def open_audit(
    connection: Connection, number: int, design: Any, population: Iterable[Mapping[str, Any]]
) -> None:
    last = last_judgment_id(connection)
    marks = {"edition": current_edition(connection), "began_after": last, "counted_to": last}
    connection.execute(audits.insert().values(number=number, design=design, **marks))
    connection.execute(audit_pages.delete())
    upsert(connection, audit_pages, population)


def save_audit(connection: Connection, number: int, design: Any, certificate: Any) -> None:
    values = {"design": design, "certificate": certificate}
    update = audits.update().where(audits.c.number == number)
    connection.execute(update.values(counted_to=last_judgment_id(connection), **values))


def read_findings(connection: Connection, audit: AnyRow) -> list[AnyRow]:
    """The audit's pages that have been asked for or judged, or whose verdict has moved.

    `finding` is positive, negative, unsure or None.
    """
    twin = pages.alias()
    verdict = func.coalesce(twin.c.verdict, pages.c.verdict)
    is_skipped = pages.c.key.in_(skipped_keys(audit.began_after))
    finding = case((IS_JUDGED, pages.c.verdict), (is_skipped, "unsure"))
    query = (
        select(*audit_pages.c["key", "side", "stratum", "round", "drawn", "asked"])
        .add_columns(finding.label("finding"), verdict.label("verdict"), pages.c.rank)
        .join_from(audit_pages, pages)
        .outerjoin(twin, twin.c.key == pages.c.copy_of)
        .where(or_(audit_pages.c.asked, finding.is_not(None), verdict != audit_pages.c.side))
    )
    return list(connection.execute(query))


def ask_for(connection: Connection, keys: Iterable[str], round: int | None = None) -> None:
    """With `round`, the pages leave the pool before that round's draw."""
    for batch in batches(keys):
        update = audit_pages.update().where(audit_pages.c.key.in_(batch))
        connection.execute(update.values(asked=True, round=round))


def draw(connection: Connection, round: int, side: str, lowest_tickets: Iterable[float]) -> None:
    """Draws from each stratum the pages whose ticket is at least its lowest."""
    pool = audit_pages.update().where(audit_pages.c.side == side, audit_pages.c.round.is_(None))
    for stratum, lowest in enumerate(lowest_tickets):
        chosen = pool.where(audit_pages.c.stratum == stratum, audit_pages.c.ticket >= lowest)
        connection.execute(chosen.values(round=round, drawn=True, asked=True))


def share_among(connection: Connection, keys: Iterable[str]) -> float:
    """The share of the audit's pages that have one of these keys."""
    counted = select(func.count()).select_from(audit_pages)
    found = sum(row[0] for row in select_among(connection, counted, audit_pages.c.key, keys))
    return float(found / (connection.scalar(counted) or 1))


def latest_audit(connection: Connection) -> AnyRow | None:
    return connection.execute(select(audits).order_by(audits.c.number.desc()).limit(1)).first()
