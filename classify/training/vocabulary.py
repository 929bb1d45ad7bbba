"""Which terms a model keeps. Only the training pages have a say."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import xlogy

from homepager.classify.features.sets import Source
from homepager.classify.stage import Floats, Mask, Vocabulary, pack
from homepager.classify.training.sample import Sample
from homepager.filtering.graph import Indices

# A term from fewer hosts would not generalise, and might be somebody's private detail.
LEAST_HOSTS = 3
MOST_TERMS = 60_000

_PLAIN_LEAST_PAGES = 5
_PLAIN_WORDS = 2000
_TAGGED_SHARE = 0.01


def choose_vocabulary(sample: Sample, source: Source, training: Mask) -> tuple[Vocabulary, Indices]:
    """The vocabulary, and its terms' columns in the sample."""
    found = sample.terms(source)
    presence = found.presence
    positives, negatives = training & sample.positive, training & ~sample.positive
    in_positives, in_negatives = positives @ presence, negatives @ presence
    pages = in_positives + in_negatives
    rows = np.flatnonzero(training)
    shape = (sample.host.max() + 1, sample.size)
    of_host = csr_matrix((np.ones(len(rows)), (sample.host[rows], rows)), shape=shape)
    hosts = np.bincount((of_host @ presence).indices, minlength=len(pages))

    eligible = hosts >= LEAST_HOSTS
    merit, most = hosts.astype(np.float64), MOST_TERMS
    if source == "plain text":
        eligible &= pages >= _PLAIN_LEAST_PAGES
        merit = mutual_information(in_positives, in_negatives, positives.sum(), negatives.sum())
        most = _PLAIN_WORDS
    elif source == "tagged text":
        common_in_positives = in_positives >= _TAGGED_SHARE * positives.sum()
        eligible &= common_in_positives | (in_negatives >= _TAGGED_SHARE * negatives.sum())
    candidates = np.flatnonzero(eligible)
    columns = np.sort(candidates[np.argsort(-merit[candidates], kind="stable")[:most]])
    idf = 1 + np.log(len(rows) / pages[columns])
    terms = tuple(found.terms[column] for column in columns.tolist())
    return Vocabulary(terms, pack(idf)), columns.astype(np.int32)


def mutual_information(
    in_positives: Floats, in_negatives: Floats, positives: int, negatives: int
) -> Floats:
    """Between the class and each term's presence, in nats."""
    total = positives + negatives
    present = in_positives + in_negatives
    cells = (in_positives, in_negatives, positives - in_positives, negatives - in_negatives)
    joint = sum(xlogy(cell, cell / total) for cell in cells)
    margins = sum(xlogy(n, n / total) for n in (present, total - present, positives, negatives))
    return np.asarray((joint - margins) / total)
