"""The share that a part of a formula stands for, with the count and the total behind it."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan

from xlgain.auditing.tracing.expressions import Expr, core, layers, same
from xlgain.auditing.working import Number, Share

from .products import quotient

LARGEST_NUDGE = 1e-3
"""People add a number below this to a share, to keep its log from being an error."""


def number_of(expr: Expr) -> Number:
    summed = next((layer.summed for layer in layers(expr) if layer.summed), None)
    return Number(abs(expr.value), expr.slack, expr.place, expr.op == "constant", summed)


def share_of(expr: Expr) -> Share:
    """Return a part's value as a share, looking through cells and rounding for the fraction that gives it."""
    place = next((layer.place for layer in layers(expr) if layer.place), None)
    inner = core(expr)
    value = inner.value if isnan(expr.value) or expr.op == "guard" else expr.value
    if inner.op == "quotient" and not _is_smoothed(*inner.args):
        return Share(value, expr.slack, place, *map(number_of, inner.args))
    if inner.op == "sum":
        kept = [arg for arg in inner.args if not _is_nudge(arg)]
        if len(kept) == 1:
            share = share_of(kept[0])
            return share._replace(place=place or share.place)
        if others := complement_of(inner):
            return Share(value, expr.slack, place, *_rest(others))
    return Share(value, expr.slack, place)


def complement_of(expr: Expr) -> list[Share]:
    """Return the shares that a part such as 1-p-q takes from 1."""
    if expr.op != "sum" or not expr.args or expr.args[0].op != "constant" or expr.args[0].value != 1:
        return []
    if any(arg.op != "negation" for arg in expr.args[1:]):
        return []
    taken = [arg.args[0] for arg in expr.args[1:]]
    return [share_of(part) for one in taken for part in (one.args if one.op == "sum" else [one])]


def _rest(others: list[Share]) -> tuple[Number | None, Number | None]:
    """Return the count and the total that are left when some fractions of one total are taken."""
    total = others[0].bottom
    tops = [share.top for share in others if share.top and share.bottom and total and share.bottom.value == total.value]
    if total is None or len(tops) < len(others):
        return None, None
    rest = total.value - sum(top.value for top in tops)
    return Number(rest, sum(top.slack for top in tops), None, total.is_literal), total


def _is_smoothed(top: Expr, bottom: Expr) -> bool:
    """Whether a fraction is Laplace's (count+1)/(total+2), whose parts count no rows."""
    return all(part.op == "sum" and {"ref", "constant"} <= {arg.op for arg in part.args} for part in (top, bottom))


def _is_nudge(expr: Expr) -> bool:
    return isinstance(expr.shown, bool) or (core(expr).op == "constant" and 0 < expr.value < LARGEST_NUDGE)


def share_from(above: Sequence[Expr], below: Sequence[Expr]) -> Share:
    """Return the share that some factors come to."""
    if len(above) > 1:
        above = [factor for factor in above if factor.op != "constant" or factor.value != 1] or above[:1]
    if len(above) == 1 and not below:
        share = share_of(above[0])
        return share._replace(value=abs(share.value))
    value = abs(quotient(tuple(above), tuple(below)))
    slack = sum(value * factor.slack / abs(factor.value) for factor in (*above, *below) if factor.value)
    if len(above) == len(below) == 1:
        return Share(value, slack, None, number_of(above[0]), number_of(below[0]))
    return Share(value, slack)


def is_same_number(first: Expr, second: Expr) -> bool:
    """Whether two factors are one cell, or one calculation written twice."""
    if first.place or second.place:
        return first.place == second.place
    return first.op == second.op and same(first.value, second.value)
