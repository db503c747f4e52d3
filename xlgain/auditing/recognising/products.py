"""A formula multiplied out into a sum of products, so that brackets, signs and cells in between no longer matter."""

from __future__ import annotations

from collections.abc import Container
from math import nan, prod
from typing import NamedTuple

from xlgain.auditing.cells import Place
from xlgain.auditing.tracing.expressions import Expr

MOST_PRODUCTS = 3_000
"""A formula that multiplies out to more than this is left in one piece."""

DEEPEST_PLAIN = 10
"""A product with no log or square in it, and more steps under it than this, is no part of a tree's working."""

_TRANSPARENT = frozenset(("round", "truncate", "guard", "stated"))


class Product(NamedTuple):
    sign: float
    above: tuple[Expr, ...]
    below: tuple[Expr, ...] = ()
    path: tuple[Place, ...] = ()
    """The cells that it came through, outermost first."""
    bracket: tuple[Expr, ...] = ()
    """The factors that stood outside the bracket that it was in."""

    @property
    def value(self) -> float:
        return self.sign * quotient(self.above, self.below)


def quotient(above: tuple[Expr, ...], below: tuple[Expr, ...]) -> float:
    divisor = prod([factor.value for factor in below])
    return prod([factor.value for factor in above]) / divisor if divisor else nan


class Expansion:
    """Multiplies formulas out, down to plain numbers, logs and the cells in `stops`.

    A cell must be in `stops` before any formula that reads it is multiplied out.
    """

    def __init__(self, stops: Container[Place]) -> None:
        self._stops = stops
        self._bodies: dict[Expr, list[Product]] = {}
        self._stopped: dict[Expr, bool] = {}

    def of(self, body: Expr) -> list[Product]:
        """Return the products that a cell's content adds up."""
        if body not in self._bodies:
            products = self._products(body, is_factor=False)
            self._bodies[body] = products if len(products) <= MOST_PRODUCTS else [Product(1.0, (body,))]
        return self._bodies[body]

    def _products(self, expr: Expr, is_factor: bool) -> list[Product]:
        op, args = expr.op, expr.args
        if op == "ref":
            if expr.place and expr.place not in self._stops and self.is_working(args[0]):
                return [Product(s, a, b, (expr.place, *path), c) for s, a, b, path, c in self.of(args[0])]
        elif op == "negation":
            return _negated(self._products(args[0], is_factor))
        elif op == "sum":
            # A plain total, or 1-p, is one number to those who multiply by it.
            if not is_factor or expr.rich or self.is_working(expr):
                return [product for arg in args for product in self._products(arg, is_factor=False)]
        elif op in ("product", "quotient", "power"):
            return self._multiplied(expr)
        elif op in _TRANSPARENT:
            return self._products(args[0], is_factor)
        elif op == "abs":
            inner = self._products(args[0], is_factor)
            return _negated(inner) if args[0].value < 0 else inner
        return [Product(1.0, (expr,))]

    def _multiplied(self, expr: Expr) -> list[Product]:
        left, right = expr.args
        if expr.op == "power":
            if right.value != 2:
                return [Product(1.0, (expr,))]
            base = self._single(left)
            return [Product(1.0, base.above * 2, base.below * 2)]
        lefts = self._products(left, is_factor=True)
        if expr.op == "quotient":
            divisor = self._single(right)
            rights = [Product(divisor.sign, divisor.below, divisor.above)]
        else:
            rights = self._products(right, is_factor=True)
        if len(lefts) * len(rights) > MOST_PRODUCTS:
            return [Product(1.0, (expr,))]
        return [_times(a, b, len(lefts) > 1, len(rights) > 1) for a in lefts for b in rights]

    def _single(self, expr: Expr) -> Product:
        products = self._products(expr, is_factor=True)
        return products[0] if len(products) == 1 else Product(1.0, (expr,))

    def is_working(self, expr: Expr) -> bool:
        """Whether a part stands on an impurity, or multiplies a few numbers as if it did."""
        if expr.curved or (expr.rich and expr.depth <= DEEPEST_PLAIN) or expr.place in self._stops:
            return True
        if not expr.args or not self._stops:
            return False
        if expr not in self._stopped:
            self._stopped[expr] = any(map(self.is_working, expr.args))
        return self._stopped[expr]


def _negated(products: list[Product]) -> list[Product]:
    return [Product(-sign, above, below, path, bracket) for sign, above, below, path, bracket in products]


def _times(left: Product, right: Product, left_is_sum: bool, right_is_sum: bool) -> Product:
    bracket = left.bracket + right.bracket
    if left_is_sum:
        bracket += right.above + right.below
    if right_is_sum:
        bracket += left.above + left.below
    above, below = left.above + right.above, left.below + right.below
    return Product(left.sign * right.sign, above, below, left.path + right.path, bracket)
