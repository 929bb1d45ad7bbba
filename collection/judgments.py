"""People's judgments."""

import time
from collections.abc import Mapping
from typing import Literal

from sqlalchemy import Connection, select

from homepager.collection.schema import judgments, pages, sites
from homepager.collection.settling import settle
from homepager.collection.statements import select_among, update_each, upsert

Answer = Literal["yes", "no", "unsure", "withdrawn"]

_VERSION = ("key", "site", "text_hash", "segment", "start", "length")


def record_judgments(connection: Connection, answers: Mapping[str, Answer], who: str) -> None:
    """Answers by page key. `unsure` and `withdrawn` hand the page back to the model."""
    query = select(*(pages.c[name] for name in _VERSION), pages.c.person.is_(None).label("bare"))
    found = list(select_among(connection, query, pages.c.key, answers))
    signed = {"who": who, "at": time.time()}
    rows = (dict(zip(_VERSION, p, strict=False), answer=answers[p.key], **signed) for p in found)
    upsert(connection, judgments, rows)
    # A page that the model rejected has no person fields until its site is classified again.
    undescribed = {page.site for page in found if page.bare and answers[page.key] == "yes"}
    update_each(connection, sites, {site: {"model": None} for site in undescribed})
    settle(connection, keys=[page.key for page in found])


def judged_site_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(judgments.c.site).distinct().order_by(judgments.c.site)))
