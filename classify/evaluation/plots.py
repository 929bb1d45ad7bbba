"""The report's plots, as SVG. They hold no crawled text."""

import io
from dataclasses import dataclass

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from homepager.classify.evaluation.cross_validation import Outcome
from homepager.classify.stage import Floats, Mask
from homepager.classify.thresholds import sweep
from homepager.classify.training.sample import Sample

_BINS = np.linspace(0, 1, 21)
_FILTERS = (
    "The rough filter: homepages kept against pages passed, at each threshold. The filter in use "
    "is drawn beside the page group models (PGMs), which count the keyword lists found on a page "
    "and on some of its neighbours. SPM reads the page alone, and SSM every page that it links to "
    "as well. C1, C2 and C3 add chosen pages above it, and those that it links to below, if it has "
    "at most 5, 10 or 20 such links."
)
_CURVES = (
    "Precision against recall. The dots are the two thresholds of the verdicts. Pages lost before "
    "the last classifier count as misses."
)


@dataclass(frozen=True)
class Plot:
    caption: str
    svg: bytes


def plots(sample: Sample, outcome: Outcome) -> list[Plot]:
    positive = sample.positive[sample.scored]
    by_pgm = {pgm: counts[sample.scored] for pgm, counts in sample.bit_counts.items()}
    drawn = {
        _FILTERS: _filters(by_pgm, outcome, positive),
        _CURVES: _precision_recall(outcome, positive),
        "The uncertain band: pages by probability and verdict.": _band(outcome),
        "Calibration: the share of positives among the pages given each probability.": (
            _calibration(outcome, positive)
        ),
    }
    return [Plot(caption, _svg(axes)) for caption, axes in drawn.items()]


def _filters(by_pgm: dict[str, Floats], outcome: Outcome, positive: Mask) -> Axes:
    axes = _axes("pages passed", "recall")
    for name, scores in (by_pgm | {"in use": outcome.rough_score}).items():
        _, hits, taken = sweep(scores, positive)
        marker = "." if name in by_pgm else ""
        axes.plot(taken / len(positive), hits / positive.sum(), marker=marker, label=name)
    point = outcome.passed.mean(), outcome.passed[positive].mean()
    axes.plot(*point, "k*", markersize=10, label="its threshold")
    axes.set_ylim(0.7, 1.005)
    return axes


def _precision_recall(outcome: Outcome, positive: Mask) -> Axes:
    axes = _axes("recall", "precision")
    curves = {
        "last classifier": np.where(outcome.survived, outcome.probability, -np.inf),
        "rough score alone": outcome.rough_score,
    }
    for name, scores in curves.items():
        _, hits, taken = sweep(scores, positive)
        axes.plot(hits / positive.sum(), hits / taken, label=name)
    for name, chosen in {"positive": outcome.accepted, "with uncertain": outcome.kept}.items():
        if chosen.any():
            axes.plot(chosen[positive].mean(), positive[chosen].mean(), "o", label=name)
    return axes


def _band(outcome: Outcome) -> Axes:
    axes = _axes("probability", "pages", shares=False)
    verdicts = {
        "negative": ~outcome.kept,
        "uncertain": outcome.kept & ~outcome.accepted,
        "positive": outcome.accepted,
    }
    for name, chosen in verdicts.items():
        counts, _ = np.histogram(outcome.probability[chosen], _BINS)
        axes.stairs(counts, _BINS, fill=True, alpha=0.6, label=name)
    axes.set_yscale("symlog")
    return axes


def _calibration(outcome: Outcome, positive: Mask) -> Axes:
    axes = _axes("probability", "positives")
    probability, truth = outcome.probability[outcome.survived], positive[outcome.survived]
    tenth = np.minimum(10 * probability, 9).astype(int)
    bins = [tenth == each for each in np.unique(tenth)]
    axes.plot([0, 1], [0, 1], "k:", label="ideal")
    means = [probability[b].mean() for b in bins], [truth[b].mean() for b in bins]
    axes.plot(*means, marker="o", label="measured")
    return axes


def _axes(across: str, up: str, *, shares: bool = True) -> Axes:
    axes = Figure(figsize=(5.2, 3.8), layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.grid(alpha=0.3)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    if shares:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return axes


def _svg(axes: Axes) -> bytes:
    axes.legend(fontsize="small")
    figure, buffer = axes.get_figure(root=True), io.BytesIO()
    assert figure is not None
    # Without a fixed salt and with a date, equal results would give different files.
    with rc_context({"svg.hashsalt": "homepager"}):
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()
