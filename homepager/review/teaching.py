"""Retrains the collection's model on its judgments, and sorts the pages again."""

import hashlib

import msgspec
from msgspec.structs import replace

from homepager.classify.model import Model, dump_model, load_model
from homepager.classify.retraining import retrain
from homepager.collection.priors import read_prior, write_prior
from homepager.collection.summary import read_summary
from homepager.judged import judged_in
from homepager.reclassifying import classify_stale
from homepager.workspace import Workspace


def teach(workspace: Workspace) -> str:
    """Returns a sentence on what came of it."""
    before, model = _uncertain(workspace), workspace.model()
    with workspace.database.reading() as connection:
        data = read_prior(connection, _weights_digest(model))
    prior = replace(model, final=load_model(data, "The model's prior").final) if data else model
    judged = judged_in(workspace)
    taught = retrain(prior, judged)
    with workspace.database.writing() as connection:
        write_prior(connection, _weights_digest(taught), dump_model(prior), _weights_digest(model))
    workspace.adopt(taught)
    classify_stale(workspace)
    return (
        f"Retrained on {sum(len(labels) for _, labels in judged):,} judgments. "
        f"Uncertain pages: {before:,} before, {_uncertain(workspace):,} now."
    )


def _uncertain(workspace: Workspace) -> int:
    with workspace.database.reading() as connection:
        return read_summary(connection, 0).totals["uncertain"]


def _weights_digest(model: Model) -> str:
    """Unlike the fingerprint, it outlasts a new target or filter."""
    return hashlib.sha256(msgspec.msgpack.encode(model.final, order="deterministic")).hexdigest()
