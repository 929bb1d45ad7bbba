"""An audit's course: freeze the verdicts, then count and draw until the target is certified."""

import secrets
from collections.abc import Sequence

import msgspec
from msgspec.structs import asdict
from sqlalchemy import Connection

from homepager.audit.bounds import CONFIDENCE, bounds_of
from homepager.audit.design import SIDES, Design, freeze
from homepager.audit.evidence import WRONG
from homepager.audit.planner import Round, next_round
from homepager.audit.simulation import forecast
from homepager.audit.tally import Count, count
from homepager.classify.model import Model
from homepager.classify.thresholds import Target
from homepager.collection.judgments import audits
from homepager.collection.judgments.audits import latest_audit
from homepager.collection.judgments.certificates import Certificate, Look, Stratum, read_certificate
from homepager.collection.statements import AnyRow
from homepager.collection.summary import unknown_languages
from homepager.errors import HomepagerError


def begin(connection: Connection, model: Model, target: Target, seed: int | None) -> Certificate:
    """Replaces any earlier audit. The judgments made for that one count as known."""
    population = audits.read_population(connection)
    if not population:
        raise HomepagerError("The collection has no pages to audit.")
    earlier = latest_audit(connection)
    number = earlier.number + 1 if earlier else 1
    seed = secrets.randbits(32) if seed is None else seed
    estimated = None if unknown_languages(connection) else model.estimate
    design, rows = freeze(population, model, estimated, target, seed, number)
    audits.open_audit(connection, number, msgspec.to_builtins(design), rows)
    return advance(connection)


def advance(connection: Connection, target: Target | None = None) -> Certificate:
    """Counts the judgments. If none is wanted and the target is not met, draws another round.

    The bounds hold at every look at once, so the target may change on the way.
    """
    audit = latest_audit(connection)
    assert audit
    design = msgspec.convert(audit.design, Design)
    if target and target != design.target:
        design.target, design.expected = target, None
    rows = audits.read_findings(connection, audit)
    # Judging an entry page can free its members, or take others in.
    audits.ask_for(connection, [row.key for row in rows if not (row.asked or row.finding)])
    now = count(design, rows)
    if design.expected is None:
        sampled = forecast(now.tally, design.target, now.hoped_for)
        design.expected = now.judged + now.left_out + now.tally.undecided + sampled
    if not now.waiting:
        _note_look(design, now)
    # The first draw is mixed with the uncertain pages, so that nobody can tell which is which.
    may_draw = not now.waiting or audit.certificate is None
    if may_draw and (plan := next_round(now.tally, design.target, now.hoped_for)):
        _draw(connection, design, plan, rows)
        now = count(design, audits.read_findings(connection, audit))
    stored = map(msgspec.to_builtins, (design, _certificate(audit.number, design, now)))
    audits.save_audit(connection, audit.number, *stored)
    certificate = read_certificate(connection)
    assert certificate
    return certificate


def _note_look(design: Design, now: Count) -> None:
    bounds = bounds_of(now.tally)
    design.looks[max(design.rounds - 1, 0) :] = [Look(now.judged, bounds.precision, bounds.recall)]


def _draw(connection: Connection, design: Design, plan: Round, rows: Sequence[AnyRow]) -> None:
    round = design.rounds
    judged_unasked = [row.key for row in rows if row.side and row.finding and row.round is None]
    audits.ask_for(connection, judged_unasked, round)
    for name, step in zip(SIDES, (plan.accepted, plan.rejected), strict=True):
        side = design.sides[name]
        side.stakes.append(step.stake)
        side.rates.append(step.rates.tolist())
        audits.draw(connection, round, name, side.lowest_tickets)


def _certificate(number: int, design: Design, now: Count) -> Certificate:
    bounds = bounds_of(now.tally)
    strata = [
        Stratum(name, int(size), float(chance), int(seen.sum()), int(seen[WRONG]))
        for name, side, chances in (
            ("positive", now.tally.accepted, 1 - now.tally.accepted.doubts),
            ("negative", now.tally.rejected, now.tally.rejected.doubts),
        )
        for size, chance, seen in zip(side.sizes, chances, side.seen, strict=True)
    ]
    return Certificate(
        certified=bounds.meet(design.target),
        precision_low=bounds.precision,
        recall_low=bounds.recall,
        confidence=CONFIDENCE,
        target=asdict(design.target),
        pages=design.pages,
        judged=now.judged,
        left_out=now.left_out,
        waiting=now.waiting,
        expected=design.expected or 0,
        least_homepages=bounds.least_homepages,
        most_false=bounds.most_false,
        most_missed=bounds.most_missed,
        estimated=asdict(design.estimated) if design.estimated else None,
        model=design.model,
        number=number,
        seed=design.seed,
        frozen_at=design.frozen_at,
        looks=design.looks,
        strata=strata,
    )
