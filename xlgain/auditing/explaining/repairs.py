"""The search for what to type instead. Every formula that is offered has been worked out and gives the true value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from math import isnan

from xlgain.auditing.cells import Place
from xlgain.auditing.reading.claims import Claims
from xlgain.auditing.recounting.rawdata import RawTable
from xlgain.auditing.tracing.evaluation import Evaluation, parse
from xlgain.auditing.tracing.expressions import Expr, decimals, layers, same
from xlgain.auditing.tracing.tracer import MALFORMED, Tracer
from xlgain.auditing.working import NOISE
from xlgain.books.references import mover

from .edits import Edit, base_edits, range_edits, ranges_in, sign_edits, square_edits, swap_edits, with_rows

MOST_EDITS = 600
"""For one cell."""
MOST_EDITS_IN_ALL = 12_000
MOST_MODELS = 4
FEWEST_DECIMALS, MOST_DECIMALS = 3, 6
ROUNDED_REPAIR = 0.003
"""A formula that keeps the author's rounding is offered if it comes this near."""

_LAST_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?=\D*$)")


def hides_error(body: Expr) -> bool:
    """Whether a formula shows an error, or a 0 in place of one."""
    if isnan(body.value):
        return True
    return not body.value and any(one.op == "guard" and isnan(one.args[0].value) for one in layers(body))


class Repairs:
    def __init__(self, tracer: Tracer, claims: Claims, right: Iterable[Place]) -> None:
        self._tracer = tracer
        self._cells = tracer.cells
        self._claims = claims
        self._right = [place for place in right if tracer.cells.formula(place) and place in claims.meanings]
        self._budget = MOST_EDITS_IN_ALL

    def works(self, place: Place, formula: str) -> bool:
        """Whether a formula gives a cell's true value, once the cells that it reads are put right."""
        self._budget -= 1
        try:
            scope = Evaluation(self._tracer, place)
            traced = scope.scalar(scope.operand(parse(formula)))
        except MALFORMED:
            return False
        redoing = self._claims.redoing(place)
        result = redoing.of(traced)
        # A formula that reads its own cell is circular.
        if place in redoing.inputs:
            return False
        return same(result.value, self._claims.true[place], NOISE + min(result.slack, ROUNDED_REPAIR))

    def edit(self, place: Place, cells: Iterable[Place], numbers: Iterable[str]) -> Edit | None:
        """Return the one change that mends a formula. `cells` and `numbers` are those that it should read."""
        formula = self._cells.formula(place)
        # Too many changes give 0 for one to be the cause.
        if formula is None or not self._claims.true[place] or hides_error(self._tracer.body(place)):
            return None
        addresses = [self._cells.address(cell, place) for cell in cells if cell != place]
        edits = chain(
            base_edits(formula),
            sign_edits(formula),
            square_edits(formula),
            range_edits(formula),
            swap_edits(formula, addresses, list(numbers)),
        )
        tried = islice(edits, max(0, min(MOST_EDITS, self._budget)))
        return next((edit for edit in tried if self.works(place, edit.formula)), None)

    def has_model(self, place: Place) -> bool:
        return next(self.like_others(place), None) is not None

    def like_others(self, place: Place) -> Iterator[str]:
        """Yield the formulas of the nearest right cells of the same kind, as they would read if copied here."""
        quantity = self._claims.meanings[place].quantity
        models = [
            other
            for other in self._right
            if other.sheet == place.sheet and self._claims.meanings[other].quantity == quantity
        ]
        models.sort(key=lambda other: (not other.is_in_line(place), other.distance(place)))
        for model in models[:MOST_MODELS]:
            yield mover(self._cells.formula(model) or "")(*model.offset(place))

    def recounted(self, place: Place, tables: Iterable[RawTable], others: Iterable[Place]) -> str | None:
        """Return a counting formula over other rows: a whole table's, or those that the counts around it read."""
        formula = self._cells.formula(place) or ""
        blocks = self._tracer.ranges(place)
        spans = [
            (table.block.top + 1, table.block.bottom)
            for table in tables
            if table.block and any(map(table.block.meets, blocks))
        ]
        spans += [(block.top, block.bottom) for other in others for block in self._tracer.ranges(other)]
        candidates = [with_rows(formula, *span) for span in dict.fromkeys(spans)] if ranges_in(formula) else []
        return next((one for one in candidates if self.works(place, one)), None)

    def retyped(self, place: Place) -> str:
        """Return the true value to the decimals that its author keeps, within their line of text if it is in one."""
        true, body = self._claims.true[place], self._tracer.body(place)
        places = min(max(decimals(body.value), FEWEST_DECIMALS), MOST_DECIMALS)
        # Adding 0 turns -0 into 0.
        typed = f"{round(true, places) + 0.0:.12g}"
        text = self._cells.text(place)
        return _LAST_NUMBER.sub(typed, text, count=1) if text and body.op == "stated" else typed
