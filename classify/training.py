"""Labelled sites to a model."""

from dataclasses import dataclass, field

import numpy as np
from threadpoolctl import threadpool_limits

from homepager.classify.feature_sets import FeatureSet, feature_set
from homepager.classify.filter_training import train_filter
from homepager.classify.folds import require_hosts, split
from homepager.classify.held_out import HeldOut, parse_filter
from homepager.classify.model import Model, aim_at
from homepager.classify.sample import Sample
from homepager.classify.stage import Mask, pack
from homepager.classify.support import require_labels
from homepager.classify.thresholds import Target
from homepager.classify.tuning import Tuning, train_stage


@dataclass(frozen=True)
class Recipe:
    features: FeatureSet = field(default_factory=lambda: feature_set("extended"))
    # The features of the cascade's cheap stage, or None for no cascade.
    screen: FeatureSet | None = field(default_factory=lambda: feature_set("outline"))
    tuning: Tuning = "offset"
    filter: str = "learned"
    target: Target = field(default_factory=Target)


def train_model(sample: Sample, recipe: Recipe, among: Mask | None = None) -> Model:
    """Learns from the pages in `among` alone. `require_support` says if the target is borne out."""
    among = np.full(sample.size, True) if among is None else among
    scored, target = among & sample.scored, recipe.target
    require_labels(sample.positive[scored], target)
    require_hosts(sample, among)
    folds = split(sample, among)
    with threadpool_limits(1):
        learned, rough_scores = train_filter(sample, among, folds)
        rough = parse_filter(recipe.filter, learned)
        screen, screen_odds = None, [np.zeros(scored.sum())]
        if recipe.screen:
            screen, screen_odds = train_stage(sample, among, folds, recipe.screen, "offset", target)
        final, odds = train_stage(sample, among, folds, recipe.features, recipe.tuning, target)
        by_pgm = {pgm: pack(counts[scored]) for pgm, counts in sample.bit_counts.items()}
        held_out = HeldOut(
            pack(sample.positive[scored]),
            by_pgm | {"learned": pack(rough_scores)},
            pack(screen_odds[0]),
            tuple(map(pack, odds)),
        )
        aim = aim_at(held_out, rough, target)
    profile = sample.profile
    return Model(profile, rough, target, aim, screen, final, learned, profile, held_out)
