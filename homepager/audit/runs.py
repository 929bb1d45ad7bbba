"""Runs an audit as far as the judgments at hand allow."""

from homepager.audit.answers import AnswerKey, answer_waiting
from homepager.audit.rounds import advance, begin
from homepager.classify.thresholds import Target
from homepager.collection.judgments.certificates import Certificate, read_certificate
from homepager.worker.reclassify import classify_stale
from homepager.workspace import Workspace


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


def answer_from(workspace: Workspace, key: AnswerKey, who: str) -> Certificate:
    """Goes on for as long as the key answers what the audit asks."""
    while True:
        with workspace.database.writing() as connection:
            has_answered = answer_waiting(connection, key, who)
            certificate = advance(connection)
        if not has_answered:
            return certificate
        if not certificate.waiting:
            catch_up(workspace)
