"""The products that are one class's term of an impurity: p·log p, p² or p·(1-p)."""

from __future__ import annotations

from math import e, log2, nan, prod
from typing import Literal, NamedTuple

from xlgain.auditing.tracing.expressions import Expr, core, same
from xlgain.auditing.working import Share

from .products import Product, quotient
from .shares import complement_of, is_same_number, share_from, share_of

BASE_PRECISION = 2e-3
"""People change a log's base with a typed 3.322 or 0.693."""
MOST_BITS = 64
"""A log whose unit is further than this from the bit has no base that anyone means."""
_TYPED_BASE_CHANGES = (log2(10), log2(e))


class Term(NamedTuple):
    form: Literal["log", "square", "cross"]
    share: Share
    """The share inside the log, or the one that is squared."""
    factor: float
    """What multiplies -p·log p, p² or p·(1-p); NaN where a share of 0 hides it."""
    product: Product
    base: float = 2.0
    outside: Share | None = None
    """What stands in front of the log, which should be the share again."""
    is_weighted: bool = False
    """Whether a branch's weight is written in front as well."""


def term_of(product: Product) -> Term | None:
    for index, factor in enumerate(product.above):
        if factor.op == "log":
            return _log_term(product, factor, product.above[:index] + product.above[index + 1 :])
    return _square_term(product) or _cross_term(product)


def _log_term(product: Product, log: Expr, above: tuple[Expr, ...]) -> Term | None:
    number, base = log.args
    if base.value <= 0 or base.value == 1:
        return None
    share, sign = share_of(number), -product.sign
    if share.value > 1 and share.top and share.bottom and share.top.value >= share.bottom.value:
        share, sign = _inverse(number, share), product.sign
    changes = [factor.value for factor in product.below if factor.op == "log"]
    below = tuple(factor for factor in product.below if factor.op != "log")
    bits = 1 / (log2(base.value) * prod(changes) or nan)
    if typed := _typed_base_change(above + below, bits):
        above, below, bits = tuple(f for f in above if f is not typed), tuple(f for f in below if f is not typed), 1.0
    factor = sign * quotient(above, below) / share.value if share.value else nan
    return Term(
        "log", share, factor, product, _base(bits), share_from(above, below) if above else None, _count(above) > 1
    )


def _count(factors: tuple[Expr, ...]) -> int:
    """Count the factors, but for a typed 1 that only turns the sign."""
    return sum(factor.op != "constant" or factor.value != 1 for factor in factors)


def _inverse(number: Expr, share: Share) -> Share:
    """Return the p of log(1/p), or the count's share of log(total/count)."""
    top, bottom = core(number).args
    if top.op == "constant" and top.value == 1:
        return share_of(bottom)
    return Share(1 / share.value, share.slack / share.value**2, None, share.bottom, share.top)


def _typed_base_change(factors: tuple[Expr, ...], bits: float) -> Expr | None:
    """Return the typed factor or divisor that turns a log into bits."""
    if not any(same(bits * change, 1) for change in _TYPED_BASE_CHANGES):
        return None
    typed = (factor for factor in factors if core(factor).op == "constant" and factor.value > 0)
    return next((f for f in typed if min(abs(f.value * bits - 1), abs(bits / f.value - 1)) < BASE_PRECISION), None)


def _base(bits: float) -> float:
    """Return the base in which one bit comes to this much."""
    if not 1 / MOST_BITS < bits < MOST_BITS:
        return nan
    base = float(2 ** (1 / bits))
    return next((usual for usual in (e, float(round(base))) if same(base, usual, BASE_PRECISION)), base)


def _square_term(product: Product) -> Term | None:
    top, above = _without_pair(product.above)
    if top is None:
        return None
    bottom, below = _without_pair(product.below)
    # 0.5*0.5 is more often a weight times a typed impurity.
    if bottom is None and top.op == "constant" and product.above.count(top) < 2:
        return None
    share = share_from([top], [bottom] if bottom else [])
    return (
        None
        if share.value > 1 + share.slack
        else Term("square", share, product.sign * quotient(above, below), product, is_weighted=_count(above) > 0)
    )


def _without_pair(factors: tuple[Expr, ...]) -> tuple[Expr | None, tuple[Expr, ...]]:
    """Return a factor that comes twice, and the other factors."""
    for test in (lambda first, second: first is second, is_same_number):
        for last in range(len(factors) - 1, 0, -1):
            if test(factors[last - 1], factors[last]):
                return factors[last], factors[: last - 1] + factors[last + 1 :]
    return None, factors


def _cross_term(product: Product) -> Term | None:
    for index, factor in enumerate(product.above):
        taken = complement_of(factor)
        if len(taken) == 1:
            share, others = taken[0], product.above[:index] + product.above[index + 1 :]
            if any(same(other.value, number.value) for other in others for number in (share, share.top) if number):
                factor_left = product.sign * quotient(others, product.below) / share.value if share.value else nan
                return Term("cross", share, factor_left, product)
    return None
