"""The impurities that no column speaks for, but a label or the terms before them do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product

from xlgain.auditing.cells import Offset, Place
from xlgain.auditing.recognising.impurities import Impurities, mixes_read
from xlgain.auditing.recognising.sums import Sum
from xlgain.auditing.recognising.terms import Term
from xlgain.auditing.tracing.expressions import Expr
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import DOWN, IMPURITIES, RIGHT, UP, Labels
from xlgain.auditing.working import Mix, Node

from .register import Register
from .typed import LARGEST_IMPURITY

FARTHEST_LABELLED = 4
"""The sum stands right after its terms or, with a label, up to this many cells after."""


def lone_nodes(register: Register) -> Iterator[Node]:
    """Yield the nodes, the surest first. A cell may come again."""
    for place, attempt in register.attempts.items():
        body = register.tracer.body(place)
        is_named = body.op == "stated" or register.labels.hinted.get(place) in IMPURITIES
        if is_named and attempt.is_near_miss:
            yield Node(place, attempt.mixes, attempt.measure, place, body.value, is_worked=True)
    for place, quantity in register.labels.hinted.items():
        if quantity in IMPURITIES and place not in register.nodes:
            body = register.tracer.body(place)
            if mixes := _counts_read(place, register) if body.args else _counts_beside(place, register):
                yield Node(place, mixes, register.measure_named(place), place, body.value, is_assumed=True)
    yield from _typed_totals(register.tracer, register.labels, register.impurities)


def _counts_read(place: Place, register: Register) -> tuple[Mix, ...]:
    """Return the counts and total that a formula reads, if it is no step before or after an impurity."""
    impurities, attempt, body = register.impurities, register.attempts.get(place), register.tracer.body(place)
    is_term = place in impurities.sums and not (attempt and attempt.is_attempt and len(attempt.terms) > 1)
    if is_term or place in impurities.later or place in impurities.steps or not body.rich:
        return ()
    return tuple(mix for mix in mixes_read(body) if mix.kind == "counts" and mix.total)


def _counts_beside(place: Place, register: Register) -> tuple[Mix, ...]:
    """Return the counts of the worked shares that stand right beside a typed number, if that is in no column."""
    cells, value = register.tracer.cells, register.tracer.body(place).value
    is_in_column = any(
        cells.value(other) is not None and not cells.text(other) for other in (place.moved(*UP), place.moved(*DOWN))
    )
    if is_in_column or not 0 < value < LARGEST_IMPURITY or not value % 1:
        return ()
    shares = (run for run in register.runs.near(place) if run.kind == "shares")
    mixes = [mix for run in shares if min(map(place.distance, run.places)) == 1 and (mix := register.runs.mix(run))]
    is_own = len(mixes) == 1 and mixes[0].kind == "counts" and register.run_of.keys().isdisjoint(mixes[0].places)
    return tuple(mixes) if is_own else ()


def _typed_totals(tracer: Tracer, labels: Labels, impurities: Impurities) -> Iterator[Node]:
    """Yield the nodes whose terms no formula adds up, each at the typed number after them."""
    added = {cell for one in impurities.sums.values() for term in one.terms for cell in term.product.path}
    terms = {
        place: one.terms[0]
        for place, one in impurities.sums.items()
        if len(one.terms) == 1
        and one.terms[0].form == "log"
        and not _adds_cells(tracer.body(place))
        and place not in added
    }
    for first, stride in product(terms, (DOWN, RIGHT)):
        cells = [] if first.along(stride, -1) in terms else _line(first, stride, terms)
        whole = Sum(tuple(terms[cell] for cell in cells))
        if len(cells) > 1 and whole.is_sound and (place := _total(cells[-1], stride, tracer, labels)):
            yield Node(place, whole.mixes, whole.measure, place, tracer.body(place).value, is_assumed=True)


def _adds_cells(body: Expr) -> bool:
    return body.op == "sum" and len(body.args) > 1


def _line(place: Place, stride: Offset, terms: Mapping[Place, Term]) -> list[Place]:
    cells = []
    while place in terms:
        cells.append(place)
        place = place.moved(*stride)
    return cells


def _total(last: Place, stride: Offset, tracer: Tracer, labels: Labels) -> Place | None:
    cells = tracer.cells
    after = [last.along(stride, step) for step in range(1, FARTHEST_LABELLED + 1)]
    place = next((place for place in after if cells.number(place) is not None), None)
    if place is None or cells.formula(place) or cells.count(place) is not None:
        return None
    is_next = place == after[0] and cells.number(place.moved(*stride)) is None and not labels.quantity(place)
    return place if is_next or labels.quantity(place) in IMPURITIES else None
