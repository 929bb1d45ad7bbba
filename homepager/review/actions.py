"""What the judging view asks of the server: pages to judge, and answers stored or undone."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import msgspec
from jinja2 import Environment
from msgspec import Meta
from sqlalchemy import Connection

from homepager.collection.judgments import review_queue
from homepager.collection.judgments.audits import latest_audit
from homepager.collection.judgments.history import (
    ids_after,
    last_judgment_id,
    record_judgments,
    undo_judgments,
)
from homepager.collection.search import pages_at
from homepager.collection.statements import AnyRow
from homepager.errors import HomepagerError
from homepager.filtering.language.text import one_line
from homepager.filtering.matcher import matcher_for
from homepager.review.background import Background
from homepager.review.cards import card_of
from homepager.workspace import Workspace

_MOST_ALIKE = 100

Key = Annotated[str, Meta(max_length=4_000, pattern=r"\A[^\x00]*\Z")]
Keys = Annotated[list[Key], Meta(max_length=2 * _MOST_ALIKE)]
Id = Annotated[int, Meta(ge=0, le=2**62)]


class Tab(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    # One browser tab.
    reviewer: Annotated[str, Meta(pattern=r"\A\w{1,64}\Z")]


class Next(Tab):
    # The pages that it still holds. Its other claims end.
    held: Keys = []
    more: Annotated[int, Meta(ge=0, le=5)] = 0
    # Counting the pages left costs more than all the rest, so a tab asks only now and then.
    count: bool = True


class Alike(Tab):
    page: Key


class Signed(Tab):
    who: Annotated[str, Meta(max_length=100)]


class Judge(Signed):
    # The text hash of each page as it was shown.
    pages: Annotated[dict[Key, Key], Meta(max_length=_MOST_ALIKE)]
    answer: Literal["yes", "no", "unsure"]


class Undo(Signed):
    ids: Annotated[list[Id], Meta(max_length=_MOST_ALIKE)]


class Actions:
    def __init__(
        self, workspace: Workspace, templates: Environment, background: Background
    ) -> None:
        self._workspace, self._database = workspace, workspace.database
        self._templates, self._background = templates, background

    def next(self, asked: Next) -> dict[str, Any]:
        # Read first: a round that is drawn in between must not look like the end.
        task = self._background.task
        with self._database.writing() as connection:
            queue = review_queue.current_queue(connection)
            kept = queue.open_to(asked.reviewer).among(connection, asked.held)
            review_queue.release(
                connection, review_queue.claimed(connection, asked.reviewer).keys() - kept
            )
            found = queue.open_to(asked.reviewer, asked.held).first(connection, asked.more)
            review_queue.claim(connection, asked.reviewer, found)
        with self._database.reading() as connection:
            left = queue.size(connection) if asked.count or len(found) < asked.more else None
            cards = self._cards(connection, found, queue)
            has_audit = review_queue.audit_queue(connection) is not None
        progress = {"left": left, "audit": queue.is_audit, "has_audit": has_audit, "task": task}
        return progress | {"cards": cards, "kept": sorted(kept), "news": self._background.news}

    def card(self, key: str) -> str:
        with self._database.reading() as connection:
            queue = review_queue.current_queue(connection)
            return self._cards(connection, [_page(connection, key)], queue)[0]

    def alike(self, asked: Alike) -> dict[str, Any]:
        with self._database.writing() as connection:
            page, queue = _page(connection, asked.page), review_queue.current_queue(connection)
            found = queue.like(page).open_to(asked.reviewer).first(connection, _MOST_ALIKE)
            review_queue.claim(connection, asked.reviewer, found)
        template = self._templates.get_template("alike.html")
        return {"list": template.render(site=page.site, pages=found, blind=queue.is_audit)}

    def judge(self, asked: Judge) -> dict[str, Any]:
        with self._database.writing() as connection:
            claims, shown = review_queue.claimed(connection, asked.reviewer), {}
            for key, version in asked.pages.items():
                known = [_page(connection, key), *filter(None, [claims.get(key)])]
                if not (same := [each for each in known if each.text_hash == version]):
                    raise HomepagerError("The page has just changed: look at it again.")
                shown[key] = same[0]
            last = last_judgment_id(connection)
            record_judgments(connection, dict.fromkeys(shown, asked.answer), _name(asked), shown)
            review_queue.release(connection, shown)
            ids = ids_after(connection, last)
        self._follow_up()
        return {"ids": ids}

    def undo(self, asked: Undo) -> dict[str, Any]:
        with self._database.writing() as connection:
            keys = undo_judgments(connection, asked.ids, _name(asked))
            review_queue.claim(connection, asked.reviewer, pages_at(connection, keys).values())
        self._follow_up()
        return {"pages": keys}

    def retrain(self, _: Tab) -> dict[str, Any]:
        self._background.request("retrain")
        return {}

    def leave(self, asked: Tab) -> dict[str, Any]:
        with self._database.writing() as connection:
            review_queue.release(connection, review_queue.claimed(connection, asked.reviewer))
        self._background.request("count")
        return {}

    def _follow_up(self) -> None:
        """In mid-round, counting would show nothing new."""
        with self._database.reading() as connection:
            audit = latest_audit(connection)
            is_drawing = review_queue.current_queue(connection).is_audit
        if not (audit and is_drawing) or audit.certificate["certified"]:
            self._background.request("count")

    def _cards(
        self, connection: Connection, found: Sequence[AnyRow], queue: review_queue.Queue
    ) -> list[str]:
        segments, matcher = self._workspace.segments, matcher_for(self._workspace.model().profile)
        cards = (card_of(connection, page, queue, segments, matcher) for page in found)
        return [self._templates.get_template("card.html").render(card=card) for card in cards]


def _page(connection: Connection, key: str) -> AnyRow:
    if key not in (found := pages_at(connection, [key])):
        raise HomepagerError("That page is not in the collection.")
    return found[key]


def _name(asked: Signed) -> str:
    if not (name := one_line(asked.who)):
        raise HomepagerError("Type your name at the top first: it is stored with each judgment.")
    return name
