"""Table 5.4 of the thesis under its own protocol: the best F1 over c and j on the test folds.

python -m benchmarks.thesis_table
"""

import numpy as np

from benchmarks.labelled import category_samples, parser_for
from homepager.classify.evaluation.measures import f1_of
from homepager.classify.features.sets import feature_set
from homepager.classify.training.folds import split
from homepager.classify.training.svm import Setting
from homepager.classify.training.tuning import held_out_margins

THESIS_MEANS = {
    "baseline": 64.7,
    "o-i-e-1": 70.3,
    "u-1_tag": 66.4,
    "o-i-e-1_tag": 72.9,
    "o-i-e-1_tag_real": 72.2,
}
SETTINGS = [Setting(c, j) for c in (0.001, 0.004, 0.016) for j in (1, 3, 10)]


def best_f1(sample, name):
    """Pooled over the four universities, with each SVM's own threshold of 0."""
    everything = np.full(sample.size, True)
    folds = split(sample, everything)
    margins = held_out_margins(sample, everything, folds, feature_set(name), SETTINGS)
    return max(f1_of(row[sample.scored] > 0, sample.positive[sample.scored]) for row in margins)


def main():
    rows = {name: [] for name in THESIS_MEANS}
    for category, sample in category_samples(parser_for(__doc__).parse_args().corpora / "webkb"):
        for name, row in rows.items():
            row.append(100 * best_f1(sample, name))
            print(f"{category:8} {name:17} F1 {row[-1]:.1f}", flush=True)
    for name, row in rows.items():
        print(f"{'mean':8} {name:17} F1 {np.mean(row):.1f}, thesis {THESIS_MEANS[name]}")


if __name__ == "__main__":
    main()
