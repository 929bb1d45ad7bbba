"""Runs an audit as far as the judgments at hand allow."""

from sqlalchemy import Connection

from homepager.audit.rounds import advance, begin
from homepager.classify.thresholds import Target
from homepager.collection.auditing import share_among
from homepager.collection.certificates import Certificate, latest_audit, read_certificate
from homepager.collection.judgments import Answer, record_judgments
from homepager.collection.statements import AnyRow
from homepager.collection.waiting import asked_by
from homepager.filtering.urls import key_of
from homepager.reclassifying import classify_stale
from homepager.review.sheets import PRECEDENCE, Entry
from homepager.workspace import Workspace

# A file that lists this share of the pages is complete: nobody could judge those that it lacks.
_COMPLETE = 0.9


def begin_or_resume(workspace: Workspace, seed: int | None) -> tuple[Certificate, bool]:
    """Also says whether the audit is new. One in force is never drawn again, whatever the seed."""
    classify_stale(workspace)
    model, options = workspace.model(), workspace.options
    with workspace.database.writing() as connection:
        earlier = read_certificate(connection)
        in_force = earlier if earlier and not earlier.stale else None
        usual = Target(**in_force.target) if in_force else model.target
        target = Target(options.precision or usual.precision, options.recall or usual.recall)
        if in_force:
            return advance(connection, target), False
        return begin(connection, model, target, seed), True


def catch_up(workspace: Workspace) -> Certificate | None:
    """Brings the collection, and any audit in force, up to date with the latest judgments."""
    # Describing a newly found homepage can regroup its site's pages.
    classify_stale(workspace)
    return recount(workspace)


def recount(workspace: Workspace) -> Certificate | None:
    with workspace.database.writing() as connection:
        certificate = read_certificate(connection)
        return advance(connection) if certificate and not certificate.stale else certificate


def answer_from(workspace: Workspace, entries: list[Entry], who: str) -> Certificate:
    """Stores the answers for the pages that the audit asks for, and no others."""
    key = _answer_key(entries)
    while True:
        with workspace.database.writing() as connection:
            answers = _answers_wanted(connection, key)
            record_judgments(connection, answers, who)
            certificate = advance(connection)
        if not answers:
            return certificate
        if not certificate.waiting:
            catch_up(workspace)


def waiting_pages(connection: Connection) -> list[AnyRow]:
    audit = latest_audit(connection)
    return asked_by(audit).first(connection) if audit else []


def _answer_key(entries: list[Entry]) -> dict[str, Answer | None]:
    ranked = sorted(entries, key=lambda entry: (*PRECEDENCE, None).index(entry.answer))
    return {key_of(entry.url): entry.answer for entry in reversed(ranked)}


def _answers_wanted(connection: Connection, key: dict[str, Answer | None]) -> dict[str, Answer]:
    def answer_for(page: AnyRow) -> Answer | None:
        urls = (page.url, *(page.aliases or ()))
        given = {key.get(key_of(url)) for url in urls}
        return next((answer for answer in PRECEDENCE if answer in given), None)

    found = {page.key: answer_for(page) for page in waiting_pages(connection)}
    is_final = None in found.values() and _is_complete(connection, key)
    return {k: answer or "unsure" for k, answer in found.items() if answer or is_final}


def _is_complete(connection: Connection, key: dict[str, Answer | None]) -> bool:
    answered = [page_key for page_key, answer in key.items() if answer]
    return share_among(connection, answered) >= _COMPLETE
