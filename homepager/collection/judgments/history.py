"""People's judgments."""

import time
from collections.abc import Collection, Mapping
from typing import Any, Literal

from sqlalchemy import Connection, func, select

from homepager.collection.exports.feed import Changes
from homepager.collection.pages.verdicts import update_verdicts
from homepager.collection.schema import judgments, pages, sites
from homepager.collection.statements import AnyRow, AnySelect, select_among, update_each, upsert

Answer = Literal["yes", "no", "unsure", "withdrawn"]

VERSION = ("text_hash", "segment", "start", "length")


def record_judgments(
    connection: Connection,
    answers: Mapping[str, Answer],
    who: str,
    shown: Mapping[str, AnyRow] = {},
) -> None:
    """Answers by page key. `unsure` and `withdrawn` hand the page back to the model.

    `shown` has the versions that were judged, where a crawl may have replaced them since.
    """
    query = select(*pages.c["key", "site", *VERSION], pages.c.person.is_(None).label("bare"))
    found = list(select_among(connection, query, pages.c.key, answers))
    now = time.time()

    def judgment_of(page: AnyRow) -> dict[str, Any]:
        seen = shown.get(page.key, page)
        return {name: getattr(seen, name) for name in VERSION} | {
            "key": page.key,
            "site": page.site,
            "answer": answers[page.key],
            "who": who,
            "at": now,
            "outdated": seen.text_hash != page.text_hash,
        }

    upsert(connection, judgments, map(judgment_of, found))
    # A page that the model rejected has no person fields until its site is classified again.
    undescribed = {page.site for page in found if page.bare and answers[page.key] == "yes"}
    update_each(connection, sites, {site: {"model": None} for site in undescribed})
    _apply(connection, [page.key for page in found])


def undo_judgments(connection: Connection, ids: Collection[int], who: str) -> list[str]:
    """Restores what held before each, unless its page has been judged since. Returns the keys."""
    undone, restored = [], []
    for judgment in select_among(connection, select(judgments), judgments.c.id, ids):
        history = history_of(connection, judgment.key)
        # A restored judgment has a new id, but its old time.
        if (history[-1].at, history[-1].who) == (judgment.at, judgment.who):
            undone.append(judgment.key)
            earlier = {row.key: row for row in history if row.id < judgment.id}
            restored += sorted(earlier.values(), key=lambda row: row.id)
    record_judgments(connection, dict.fromkeys(undone, "withdrawn"), who)
    copies = ({k: v for k, v in row._asdict().items() if k != "id"} for row in restored)
    upsert(connection, judgments, copies)
    _apply(connection, undone)
    return undone


def history_of(connection: Connection, key: str) -> list[AnyRow]:
    """The judgments of a page and of its copies, oldest first."""
    own_hash = select(pages.c.copy_hash).where(pages.c.key == key).scalar_subquery()
    keys = {key, *connection.scalars(select(pages.c.key).where(pages.c.copy_hash == own_hash))}
    found = select_among(connection, select(judgments), judgments.c.key, keys)
    return sorted(found, key=lambda row: row.id)


def ids_after(connection: Connection, last_id: int) -> list[int]:
    return list(connection.scalars(select(judgments.c.id).where(judgments.c.id > last_id)))


def skipped_keys(after: int = 0) -> AnySelect:
    """A subquery: the pages whose latest judgment is `unsure`, and has an id above `after`."""
    later = judgments.alias()
    overruled = select(later.c.id).where(
        later.c.key == judgments.c.key, later.c.id > judgments.c.id
    )
    unsure = select(judgments.c.key).where(judgments.c.answer == "unsure", judgments.c.id > after)
    return unsure.where(~overruled.exists())


def judged_site_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(judgments.c.site).distinct().order_by(judgments.c.site)))


def last_judgment_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(judgments.c.id))) or 0


def _apply(connection: Connection, keys: list[str]) -> None:
    update_verdicts(connection, feed := Changes(connection), keys=keys)
    feed.publish()
