"""Retrains the collection's model on its judgments, and sorts the pages again."""

from homepager.classify.training.retraining import retrain
from homepager.collection.summary import read_summary
from homepager.stored_sites import judged_in
from homepager.worker.reclassify import classify_stale
from homepager.workspace import Workspace


def retrain_collection(workspace: Workspace) -> str:
    """Returns a sentence on what came of it."""
    before, judged = _uncertain(workspace), judged_in(workspace)
    workspace.adopt(retrain(workspace.model(), judged))
    classify_stale(workspace)
    return (
        f"Retrained on {sum(len(labels) for _, labels in judged):,} judgments. "
        f"Uncertain pages: {before:,} before, {_uncertain(workspace):,} now."
    )


def _uncertain(workspace: Workspace) -> int:
    with workspace.database.reading() as connection:
        return read_summary(connection, 0).totals["uncertain"]
