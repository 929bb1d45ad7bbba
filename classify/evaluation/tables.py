"""The tables that the terminal and the HTML report both show."""

from dataclasses import dataclass

from homepager.classify.evaluation.intervals import Share
from homepager.classify.evaluation.measures import Measures, Mistake

Row = tuple[str | int, ...]


@dataclass(frozen=True)
class Table:
    title: str
    headings: tuple[str, ...]
    rows: list[Row]


def protocol(measures: Measures) -> str:
    pages = f"{measures.pages:,} labelled pages, {measures.positives:,} of them positive"
    how = (
        "TUNED ON THE TEST FOLDS, as in the thesis, so these figures are optimistic."
        if measures.tuned_on_test
        else "Vocabulary, weights, tuning and thresholds saw only the training part of each fold."
    )
    sentences = f"{pages}, with the features {measures.features}.", how, measures.target_shortfall
    return " ".join(filter(None, sentences))


def overall(measures: Measures) -> list[Table]:
    shares = measures.intervals
    target = f"{100 * measures.target_precision:.6g}/{100 * measures.target_recall:.6g}"
    funnel: list[Row] = [
        (step.name, step.pages.count, _percent(step.pages.value), *_cells(step.positives))
        for step in measures.funnel
    ]
    at_target: list[Row] = [
        ("homepages accepted alone", *_cells(shares["accepted_share"])),
        ("precision of positive", *_cells(shares["assured_precision"])),
        ("judgments per 100 homepages", "", f"{measures.judgments_per_100_homepages:.0f}", ""),
        (f"uncertain at {target}", *_cells(shares["uncertain"])),
        ("recall of positive or uncertain", *_cells(shares["assured_recall"])),
    ]
    return [
        Table(
            "Quality",
            ("measure", "pages", "share", "95% interval"),
            [
                *([] if measures.target_shortfall else at_target),
                ("F1", "", _percent(measures.f1), ""),
                ("precision", *_cells(shares["precision"])),
                ("recall", *_cells(shares["recall"])),
                (
                    "tokenised",
                    measures.tokenised,
                    _percent(measures.tokenised / measures.pages),
                    "",
                ),
            ],
        ),
        Table("Funnel", ("step", "pages", "share", "positives", "recall", "95% interval"), funnel),
    ]


def details(measures: Measures, most: int | None = None) -> list[Table]:
    sites: list[Row] = [
        (s.site, s.pages, s.positives, s.uncertain, s.wrongly_accepted, s.missed, _percent(s.f1))
        for s in measures.sites[:most]
    ]
    headings = ("site", "pages", "positives", "uncertain", "wrongly accepted", "missed", "F1")
    tables = [
        Table("Sites, most errors first", headings, sites),
        _mistakes("Worst false positives", measures.worst_false_positives[:most]),
        _mistakes("Worst misses", measures.worst_misses[:most]),
    ]
    return [table for table in tables if table.rows]


def _mistakes(title: str, mistakes: list[Mistake]) -> Table:
    rows: list[Row] = [
        (_percent(m.probability), m.decided_by, m.url, m.title[:80]) for m in mistakes
    ]
    return Table(title, ("probability", "decided by", "URL", "title"), rows)


def _cells(share: Share) -> Row:
    return share.count, _percent(share.value), f"{share.low:.1%} to {share.high:.1%}"


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"
