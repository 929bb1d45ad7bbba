"""The three labelled corpora, as the classifier's benchmarks split them."""

import argparse
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.fold_models import sites_of
from homepager.classify.sample import Sample
from homepager.corpus import load_corpus, page_labels
from homepager.settings.profile import load_profile

NAMES = ("webkb", "modern-en", "modern-ja")
CATEGORIES = ("course", "faculty", "project", "student")


def parser_for(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--corpora", type=Path, default=Path("../shared/corpora"), metavar="DIR")
    return parser


@cache
def corpus_at(folder):
    return load_corpus(folder, load_profile())


def sample_of(*folders):
    return Sample([site for each in folders for site in sites_of(corpus_at(each))], load_profile())


def category_samples(webkb):
    """WebKB with each category in turn as the positive class."""
    corpus = corpus_at(webkb)
    labels = [each for each in page_labels(corpus) if each]
    for category in CATEGORIES:
        sites = [
            replace(site, labels={n: row.columns["label"] == category for n, row in rows.items()})
            for site, rows in zip(sites_of(corpus), labels, strict=True)
        ]
        yield category, Sample(sites, load_profile())
