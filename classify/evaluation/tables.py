"""The tables that the terminal and the HTML report both show."""

from dataclasses import dataclass

from homepager.classify.evaluation.intervals import Share
from homepager.classify.evaluation.measures import Measures, Mistake

Row = tuple[str | int, ...]

_MEASURES = ("measure", "pages", "of", "share", "95% interval")


@dataclass(frozen=True)
class Table:
    title: str
    headings: tuple[str, ...]
    rows: list[Row]
    # How to read it.
    note: str


def protocol(measures: Measures) -> str:
    pages = f"{measures.pages:,} labelled pages, {measures.positives:,} of them homepages"
    how = (
        "TUNED ON THE TEST FOLDS, as in the thesis, so these figures are optimistic."
        if measures.tuned_on_test
        else "Vocabulary, weights, tuning and thresholds saw only the training part of each fold."
    )
    sentences = f"{pages}, with the features {measures.features}.", how, measures.target_shortfall
    return " ".join(filter(None, sentences))


def overall(measures: Measures) -> list[Table]:
    verdicts = [] if measures.target_shortfall else [_verdicts(measures)]
    return [*verdicts, _single_threshold(measures), _funnel(measures)]


def details(measures: Measures, most: int | None = None) -> list[Table]:
    precision, recall = measures.intervals["precision"], measures.intervals["recall"]
    accepted, kept = measures.intervals["assured_precision"], measures.intervals["assured_recall"]
    tables = [
        _sites(measures, most),
        _mistakes(
            "Worst false positives at the single threshold",
            measures.worst_false_positives[:most],
            f"{_wrong(precision):,} other pages that the single threshold takes for homepages. "
            f"The verdicts, whose thresholds differ, wrongly accept {_wrong(accepted):,}.",
        ),
        _mistakes(
            "Worst misses at the single threshold",
            measures.worst_misses[:most],
            f"{_wrong(recall):,} homepages that the single threshold takes for other pages. "
            f"The verdicts, whose thresholds differ, miss {_wrong(kept):,}.",
        ),
    ]
    return [table for table in tables if table.rows]


def _verdicts(measures: Measures) -> Table:
    shares = measures.intervals
    precision = f"{100 * measures.target_precision:.6g}"
    recall = f"{100 * measures.target_recall:.6g}"
    rows = [
        ("homepages accepted alone", *_cells(shares["accepted_share"])),
        ("precision of positive", *_cells(shares["assured_precision"])),
        ("recall of positive or uncertain", *_cells(shares["assured_recall"])),
        (f"uncertain at {precision}/{recall}", *_cells(shares["uncertain"])),
    ]
    note = (
        "Two thresholds sort the pages, as in a collection: positive, uncertain for a person to "
        f"judge, or negative. They aim at {precision}/{recall}: {precision}% of the positive pages "
        f"are homepages (precision), and {recall}% of the homepages are positive or uncertain "
        f"(recall). That leaves {measures.judgments_per_100_homepages:.0f} judgments per 100 "
        "homepages."
    )
    return Table("Quality of the verdicts", _MEASURES, rows, note)


def _single_threshold(measures: Measures) -> Table:
    rows = [(name, *_cells(measures.intervals[name])) for name in ("precision", "recall")]
    note = (
        "For comparing classifiers: one threshold makes every page a yes or a no, and none is "
        "uncertain. F1 is the harmonic mean of that precision and recall."
    )
    f1 = ("F1", "", "", _percent(measures.f1), "")
    return Table("Quality at a single threshold", _MEASURES, [*rows, f1], note)


def _funnel(measures: Measures) -> Table:
    rows = [
        (step.name, *_cells(step.pages)[:3], *_cells(step.positives)) for step in measures.funnel
    ]
    headings = ("step", "pages", "of", "share", "homepages", "of", "recall", "95% interval")
    note = (
        "What each step leaves. The rough filter looks for keywords, and the cascade is a quick "
        f"first classifier. The whole text was tokenised for {measures.tokenised:,} of "
        f"{measures.pages:,} pages."
    )
    return Table("Funnel", headings, rows, note)


def _sites(measures: Measures, most: int | None) -> Table:
    rows: list[Row] = [
        (s.site, s.pages, s.positives, s.uncertain, s.wrongly_accepted, s.missed, _percent(s.f1))
        for s in measures.sites[:most]
    ]
    headings = ("site", "pages", "homepages", "uncertain", "wrongly accepted", "missed", "F1")
    accepted, kept = measures.intervals["assured_precision"], measures.intervals["assured_recall"]
    note = (
        f"{len(rows):,} of {len(measures.sites):,} sites. In all, the verdicts wrongly accept "
        f"{_wrong(accepted):,} of {accepted.of:,} positive pages, and miss {_wrong(kept):,} of "
        f"{kept.of:,} homepages. F1 is at the single threshold."
    )
    return Table("Sites, most errors first", headings, rows, note)


def _mistakes(title: str, mistakes: list[Mistake], among: str) -> Table:
    rows: list[Row] = [
        (_percent(m.probability), m.decided_by, m.url, m.title[:80]) for m in mistakes
    ]
    headings = ("probability", "decided by", "URL", "title")
    return Table(title, headings, rows, f"{len(rows):,} of the {among}")


def _wrong(share: Share) -> int:
    return share.of - share.count


def _cells(share: Share) -> Row:
    return share.count, share.of, _percent(share.value), f"{share.low:.1%} to {share.high:.1%}"


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"
