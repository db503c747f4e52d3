"""The typed numbers that could be a result of the working."""

from __future__ import annotations

from xlgain.auditing.cells import Place, as_number
from xlgain.auditing.tracing.expressions import Expr, core, own_parts
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import Labels
from xlgain.books.book import Value

LARGEST_IMPURITY = 6.0
"""The entropy of 64 equal classes."""
LARGEST_TYPED_SHEET = 50_000
"""A sheet with more cells than this is searched only where it has labels."""


def typed_numbers(tracer: Tracer, labels: Labels) -> list[Place]:
    """Return the cells that could be a score and give nothing of where it comes from, labelled ones first.

    An unlabelled whole number is left out, since so many counts are 0 or 1.
    """
    places = list(labels.hinted)
    for index, sheet in enumerate(tracer.cells.sheets):
        if len(sheet.values) <= LARGEST_TYPED_SHEET:
            decimals = set(filter(_is_decimal, set(sheet.values.values())))
            cells = [cell for cell, value in sheet.values.items() if value in decimals and cell not in sheet.formulas]
            places += [Place(index, *cell) for cell in sorted(cells)]
    places += [place for place, body in tracer.bodies.items() if adds_typed(body)]
    return [place for place in dict.fromkeys(places) if _could_be_result(tracer.body(place))]


def adds_typed(body: Expr) -> bool:
    """Whether a formula only adds up typed decimals, such as terms from a calculator."""
    if body.op not in ("sum", "negation") or body.rich or not body.slack:
        return False
    parts = [part for part in own_parts(body) if part.op not in ("sum", "negation")]
    return len(parts) > 1 and all(part.op == "ref" and part.args[0].op == "constant" for part in parts)


def _could_be_result(body: Expr) -> bool:
    is_bare = body.op != "ref" and core(body).op in ("constant", "opaque")
    return 0 <= body.value < LARGEST_IMPURITY and (is_bare or adds_typed(body))


def _is_decimal(value: Value) -> bool:
    number = as_number(value)
    return number is not None and 0 < number < LARGEST_IMPURITY and not number.is_integer()
