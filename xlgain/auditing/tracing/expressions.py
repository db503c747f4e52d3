"""Arithmetic as a tree in which every part knows its value, its precision and the cell that it was written in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from math import isfinite, isnan, log, nan, trunc
from typing import Literal

from xlgain.auditing.cells import LARGEST, Block, Place, as_number
from xlgain.books.book import Value

Op = Literal[
    "constant",  # typed, in a cell or inside a formula
    "count",  # COUNTIF and its kin
    "opaque",  # a formula that is taken at its saved value
    "ref",  # one use of another cell; its argument, if any, is what that cell holds
    "sum",
    "negation",
    "product",
    "quotient",
    "power",
    "log",  # number, base
    "abs",
    "round",  # number, decimals
    "truncate",
    "guard",  # the working, and what IF or IFERROR shows in its stead
    "stated",  # arithmetic written as text, whose value is the result that the text gives
    "max",
    "min",
]

EXACT = 1e-9
"""Values this close differ only by floating-point noise."""

MOST_SLACK = 0.02
"""No rounding moves a number of ordinary size further than this, however many steps it is carried through."""

_RICH = frozenset(("log", "power", "product"))
_WRAPPERS = frozenset(("ref", "round", "truncate", "guard", "stated"))


class Expr:
    """One part of a formula. Two parts are equal only if they are the same occurrence."""

    __slots__ = (
        "args",
        "curved",
        "depth",
        "home",
        "op",
        "place",
        "rich",
        "shown",
        "slack",
        "source",
        "summed",
        "value",
    )

    def __init__(self, op: Op, home: Place, value: float, args: tuple[Expr, ...] = (), slack: float = 0.0) -> None:
        self.op = op
        self.home = home
        """The cell that it is written in."""
        self.value = value
        """NaN for an error or for text."""
        self.args = args
        self.slack = slack
        """How far the value may be off because something in it was rounded."""
        self.shown: Value | None = value
        """The value as a comparison sees it: text stays text, and a blank is None."""
        self.place: Place | None = None
        """The cell that a reference points to."""
        self.source: object = None
        """The parsed call behind a count."""
        self.summed: Block | None = None
        """The one range that it is the sum of."""
        self.depth = 0
        self.rich = op in _RICH
        """Whether there is more in it than adding and dividing counts."""
        self.curved = op in ("log", "power") or (op == "product" and _is_square(*args))
        """Whether a log or a square is in it, as in every impurity."""
        for arg in args:
            self.rich = self.rich or arg.rich
            self.curved = self.curved or arg.curved
            if arg.depth >= self.depth:
                self.depth = arg.depth + 1

    @property
    def is_blank(self) -> bool:
        return self.shown is None

    @property
    def is_whole(self) -> bool:
        return self.value >= 0 and abs(self.value - round(self.value)) < EXACT


def _is_square(left: Expr, right: Expr) -> bool:
    """Whether a product is p*p or p*(1-p), or the start of a/n*a/n."""
    top = left.args[0] if left.op == "quotient" else left
    return right.value in (left.value, top.value) or abs(left.value + right.value - 1) < EXACT


def decimals(number: float) -> int:
    """Return how many decimals a number was typed with."""
    return 0 if number.is_integer() or not isfinite(number) else -int(Decimal(f"{number:.15g}").as_tuple().exponent)


@lru_cache(maxsize=16384)
def typed_slack(number: float) -> float:
    """Return one unit of the last typed decimal, which covers truncation. Whole numbers are exact; 0.5 is 0.50."""
    return 0.0 if not isfinite(number) or number.is_integer() else 10.0 ** -max(2, decimals(number))


def leaf(op: Op, home: Place, shown: Value | None) -> Expr:
    """Return a part with nothing below it."""
    number = float(shown) if isinstance(shown, bool) else 0.0 if shown is None else as_number(shown)
    expr = Expr(op, home, nan if number is None else number)
    expr.shown = shown
    if op == "constant":
        expr.slack = typed_slack(expr.value)
    return expr


def constant(home: Place, shown: Value | None) -> Expr:
    return leaf("constant", home, shown)


def exact(home: Place, number: float) -> Expr:
    """Return a number that nobody rounded."""
    return Expr("constant", home, float(number))


def reference(home: Place, place: Place, body: Expr) -> Expr:
    """Return a use, in `home`, of the cell at `place`, which holds `body`."""
    expr = Expr("ref", home, body.value, (body,), body.slack)
    expr.shown, expr.place = body.shown, place
    return expr


def _rounded(values: Sequence[float]) -> float:
    scale = 10.0 ** values[1]
    return float(trunc(values[0] * scale + (0.5 if values[0] > 0 else -0.5) * (1 + EXACT)) / scale)


_CALCULATIONS: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": sum,
    "negation": lambda values: -values[0],
    "product": lambda values: values[0] * values[1],
    "quotient": lambda values: values[0] / values[1],
    "power": lambda values: float(values[0] ** values[1]),
    "log": lambda values: log(values[0]) / log(values[1]),
    "abs": lambda values: abs(values[0]),
    "round": _rounded,
    "truncate": lambda values: float(trunc(values[0] * 10.0 ** values[1]) / 10.0 ** values[1]),
    "guard": lambda values: values[1] if isnan(values[0]) else values[0],
    "max": lambda values: nan if any(map(isnan, values)) else max(values),
    "min": lambda values: nan if any(map(isnan, values)) else min(values),
    "ref": lambda values: values[0],
    "stated": lambda values: values[0],
}


def calculate(op: Op, values: Sequence[float]) -> float:
    """Return the result of one operation, or NaN where a spreadsheet shows an error."""
    try:
        value = _CALCULATIONS[op](values)
    except (ArithmeticError, ValueError, TypeError):
        return nan
    return float(value) if abs(value) < LARGEST else nan


def apply(op: Op, home: Place, *args: Expr) -> Expr:
    """Return an operation on other parts, with its value and its slack."""
    values = [arg.value for arg in args]
    value = calculate(op, values)
    if op in ("round", "truncate"):
        unit = calculate("power", (10, -values[1]))
        slack = args[0].slack + (unit if op == "truncate" else unit / 2) if values[1] > 0 else 0.0
    elif not any(arg.slack for arg in args):
        return Expr(op, home, value, args)
    elif op in ("sum", "max", "min"):
        slack = sum([arg.slack for arg in args])
    else:
        slack = sum([_shift(op, values, index, arg.slack, value) for index, arg in enumerate(args) if arg.slack])
    return Expr(op, home, value, args, 0.0 if isnan(slack) else min(slack, MOST_SLACK * max(1.0, abs(value))))


def _shift(op: Op, values: list[float], index: int, slack: float, value: float) -> float:
    """Return how far the result moves when one argument moves by its slack."""
    return abs(calculate(op, [*values[:index], values[index] + slack, *values[index + 1 :]]) - value)


def core(expr: Expr) -> Expr:
    """Return what a part comes to once references, rounding and guards are looked through."""
    while expr.op in _WRAPPERS and expr.args:
        expr = expr.args[0]
    return expr


def layers(expr: Expr) -> Iterator[Expr]:
    """Yield a part and each of the wrappers and cells between it and its core."""
    yield expr
    while expr.op in _WRAPPERS and expr.args:
        expr = expr.args[0]
        yield expr


def own_parts(expr: Expr) -> Iterator[Expr]:
    """Yield the parts written in the same cell, down to and including its references."""
    stack, seen = [expr], {expr}
    while stack:
        part = stack.pop()
        yield part
        if part.op != "ref":
            fresh = [arg for arg in reversed(part.args) if arg not in seen]
            seen.update(fresh)
            stack += fresh


def cells_read(expr: Expr) -> set[Place]:
    """Return the cells that a formula refers to, and those that they only pass on."""
    return {layer.place for part in own_parts(expr) if part.place for layer in layers(part) if layer.place}


def same(first: float, second: float, slack: float = 0.0) -> bool:
    return abs(first - second) <= slack + EXACT
