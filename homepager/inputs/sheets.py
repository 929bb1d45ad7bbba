"""Judgments that come in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass

from homepager.collection.database import Database
from homepager.collection.exports.rows import find_page
from homepager.collection.judgments.history import Answer, record_judgments
from homepager.collection.pages.verdicts import VERDICT_OF
from homepager.collection.statements import AnyRow
from homepager.inputs.labels import GIVING_UP, labels_in
from homepager.inputs.tables import UrlTable

# Where the spellings or copies of one page disagree, the earlier of these holds.
PRECEDENCE: tuple[Answer, ...] = ("yes", "no", "unsure")


@dataclass(frozen=True)
class SheetRow:
    url: str
    line: int
    # None where the label is blank.
    answer: Answer | None


@dataclass(frozen=True)
class Imported:
    stored: int
    unchanged: int
    undecided: int
    unknown: list[SheetRow]


def read_sheet(table: UrlTable) -> list[SheetRow]:
    entries = []
    for label in labels_in(table):
        answer: Answer | None = "unsure" if label.word in GIVING_UP else None
        if label.positive is not None:
            answer = "yes" if label.positive else "no"
        entries.append(SheetRow(label.url, label.line, answer))
    return entries


def import_sheet(database: Database, entries: list[SheetRow], who: str) -> Imported:
    """A row that says neither yes nor no never erases a judgment."""
    with database.reading() as connection:
        found = [(entry, find_page(connection, entry.url)) for entry in entries]
    chosen: dict[str, tuple[AnyRow, Answer]] = {}
    for answer in PRECEDENCE:
        for entry, page in found:
            if page and entry.answer == answer:
                chosen.setdefault(page.copy_of or page.key, (page, answer))
    news = {key: answer for key, (page, answer) in chosen.items() if _is_news(page, answer)}
    with database.writing() as connection:
        record_judgments(connection, news, who)
    decided = [key for key, (_, answer) in chosen.items() if answer != "unsure"]
    stored = sum(key in news for key in decided)
    undecided = sum(bool(page) and entry.answer not in VERDICT_OF for entry, page in found)
    return Imported(stored, len(decided) - stored, undecided, [e for e, page in found if not page])


def _is_news(page: AnyRow, answer: Answer) -> bool:
    if page.decided_by != "person":
        return True
    return answer != "unsure" and (page.recheck or page.verdict != VERDICT_OF[answer])


def blank_sheet(urls: Iterable[str]) -> str:
    """A URL begins with its scheme, and quotes keep it whole, so none is read as a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows([("url", "label"), *((u, "") for u in urls)])
    return text.getvalue().rstrip()
