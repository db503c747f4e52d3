"""The spreadsheet functions of arithmetic and logic, each reduced to the few operations of `Expr`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from math import e, isnan

from xlgain.auditing.cells import Block, Place
from xlgain.core.labels import ERROR_CODES

from .expressions import Expr, Op, apply, constant, core, exact, leaf, same
from .operands import Operand, Scope, Syntax, UntraceableError

Function = Callable[[Scope, list[Syntax]], Operand]


def add(home: Place, *addends: Expr) -> Expr:
    """Return a sum. LOG(a)-LOG(n) becomes LOG(a/n), so that it reads like any other log of a share."""
    kept = [addend for addend in addends if addend.shown is not False]
    if len(kept) == 2 and kept[0].op == "log" and kept[1].op == "negation" and kept[1].args[0].op == "log":
        (top, base), (bottom, other_base) = kept[0].args, kept[1].args[0].args
        if base.value == other_base.value:
            return apply("log", home, apply("quotient", home, top, bottom), base)
    return apply("sum", home, *kept)


def multiply(home: Place, left: Expr, right: Expr) -> Expr:
    """Return a product. A truth value only selects, so it leaves no trace."""
    for test, other in ((left, right), (right, left)):
        if isinstance(test.shown, bool):
            return other if test.shown else test
    return apply("product", home, left, _as_log(left, right))


def _as_log(share: Expr, number: Expr) -> Expr:
    """Return a log that was copied from a calculator, as in 0.4*-1.322, as the log that it is."""
    typed = core(number.args[0] if number.op == "negation" else number)
    share = share.args[0] if share.op == "negation" else share
    if number.value >= 0 or typed.op != "constant" or not 0 < share.value < 1:
        return number
    log = apply("log", number.home, share, exact(number.home, 2))
    if not (number.slack or number.value < -1 or number.place) or not same(
        log.value, number.value, log.slack + number.slack
    ):
        return number
    log.value, log.slack = number.value, log.slack + number.slack
    return log


def negate(home: Place, expr: Expr) -> Expr:
    if expr.op == "negation" and isinstance(expr.args[0].shown, bool):
        return expr.args[0]
    return apply("negation", home, expr)


def is_error(expr: Expr) -> bool:
    return expr.shown in ERROR_CODES if isinstance(expr.shown, str) else isnan(expr.value)


def _mapped(function: Callable[..., Expr]) -> Function:
    """Make a spreadsheet function from one that takes the home cell and single values."""
    return lambda scope, args: scope.each(partial(function, scope.home), *map(scope.operand, args))


def _log(default: float) -> Function:
    return _mapped(lambda home, number, base=None: apply("log", home, number, base or exact(home, default)))


def _rounding(op: Op) -> Function:
    return _mapped(lambda home, number, places=None: apply(op, home, number, places or exact(home, 0)))


def _test(holds: Callable[[Expr], bool]) -> Function:
    return _mapped(lambda home, value: constant(home, holds(value)))


def _numbers(scope: Scope, args: list[Syntax]) -> list[Expr]:
    """Return the arguments' values. A range's text and blanks are skipped, as SUM skips them."""
    items = [item for arg in args for item in scope.array(scope.operand(arg)).items]
    return [item for item in items if isinstance(item.shown, float) or is_error(item) or item.op == "guard"]


def _sum(scope: Scope, args: list[Syntax]) -> Expr:
    total = add(scope.home, *map(_zero_for_text, _numbers(scope, args)))
    if len(args) == 1 and args[0]["node_type"] == "Reference" and isinstance(block := scope.operand(args[0]), Block):
        total.summed = block
    return total


def _zero_for_text(expr: Expr) -> Expr:
    return expr if isinstance(expr.shown, float) or is_error(expr) else exact(expr.home, 0)


def _average(scope: Scope, args: list[Syntax]) -> Expr:
    numbers = _numbers(scope, args)
    return apply("quotient", scope.home, add(scope.home, *numbers), leaf("count", scope.home, float(len(numbers))))


def _sum_of_squares(scope: Scope, args: list[Syntax]) -> Expr:
    home = scope.home
    return add(home, *[apply("power", home, number, exact(home, 2)) for number in _numbers(scope, args)])


def _sum_of_products(scope: Scope, args: list[Syntax]) -> Expr:
    def product(*factors: Expr) -> Expr:
        if any(isinstance(factor.shown, str) and not is_error(factor) for factor in factors):
            return constant(scope.home, False)
        return reduce(partial(multiply, scope.home), factors)

    return add(scope.home, *scope.array(scope.each(product, *map(scope.operand, args))).items)


def _subtotal(scope: Scope, args: list[Syntax]) -> Operand:
    kind = scope.scalar(scope.operand(args[0])).value % 100
    if kind not in (1, 9):
        raise UntraceableError
    return (_sum if kind == 9 else _average)(scope, args[1:])


def _guard(home: Place, working: Expr, fallback: Expr, shown: Expr) -> Expr:
    guard = Expr("guard", home, shown.value, (working, fallback), shown.slack)
    guard.shown = shown.shown
    return guard


def _greatest(scope: Scope, args: list[Syntax]) -> Expr:
    """MAX(0, gain) only keeps rounding noise from showing as a negative number."""
    numbers = _numbers(scope, args)
    greatest = apply("max", scope.home, *numbers)
    if len(numbers) == 2:
        for floor, working in (numbers, numbers[::-1]):
            if floor.op == "constant" and 0 <= floor.value < 1e-6:
                return _guard(scope.home, working, floor, greatest)
    return greatest


def _choose(home: Place, test: Expr, yes: Expr, no: Expr | None = None) -> Expr:
    """Follow IF. Working that is passed over for a constant stays in sight, since it shows what was meant."""
    if isnan(test.value):
        return leaf("opaque", home, "#VALUE!")
    no = no or constant(home, False)
    taken, other = (yes, no) if test.value else (no, yes)
    if taken.op == "constant" and taken.shown is not False and other.args:
        return _guard(home, other, taken, taken)
    return taken


def _if_error(home: Place, working: Expr, fallback: Expr) -> Expr:
    if working.op == "constant" and not is_error(working):
        return _guard(home, fallback, working, working)
    if not is_error(working):
        return working
    return _guard(home, working, fallback, fallback) if fallback.op == "constant" else fallback


def _logic(combine: Callable[[list[float]], bool]) -> Function:
    def function(scope: Scope, args: list[Syntax]) -> Expr:
        values = [item.value for arg in args for item in scope.array(scope.operand(arg)).items]
        return constant(scope.home, "#VALUE!" if any(map(isnan, values)) else combine(values))

    return function


def _let(scope: Scope, args: list[Syntax]) -> Operand:
    for name, value in zip(args[:-1:2], args[1::2], strict=True):
        scope = scope.bound({name["reference"].lower(): scope.operand(value)})
    return scope.operand(args[-1])


_SAME = _mapped(lambda home, value: value)

FUNCTIONS: dict[str, Function] = {
    "LOG": _log(10),
    "LOG10": _log(10),
    "IMLOG10": _log(10),
    "LN": _log(e),
    "IMLN": _log(e),
    "IMLOG2": _log(2),
    "LOG2": _log(2),
    "POWER": _mapped(lambda home, left, right: apply("power", home, left, right)),
    "POW": _mapped(lambda home, left, right: apply("power", home, left, right)),
    "ABS": _mapped(lambda home, number: apply("abs", home, number)),
    "ROUND": _rounding("round"),
    "ROUNDDOWN": _rounding("truncate"),
    "TRUNC": _rounding("truncate"),
    "VALUE": _SAME,
    "N": _SAME,
    "IMREAL": _SAME,
    "SINGLE": _SAME,
    "ARRAYFORMULA": lambda scope, args: scope.operand(args[0]),
    "IMDIV": _mapped(lambda home, left, right: apply("quotient", home, left, right)),
    "IMSUB": _mapped(lambda home, left, right: add(home, left, negate(home, right))),
    "IMSUM": _mapped(add),
    "IMPRODUCT": _mapped(lambda home, *factors: reduce(partial(multiply, home), factors)),
    "PRODUCT": lambda scope, args: reduce(partial(multiply, scope.home), _numbers(scope, args)),
    "SUM": _sum,
    "SUBTOTAL": _subtotal,
    "AVERAGE": _average,
    "SUMSQ": _sum_of_squares,
    "SUMPRODUCT": _sum_of_products,
    "MAX": _greatest,
    "MIN": lambda scope, args: apply("min", scope.home, *_numbers(scope, args)),
    "IF": _mapped(_choose),
    "IFERROR": _mapped(_if_error),
    "ISERROR": _test(is_error),
    "ISERR": _test(is_error),
    "ISBLANK": _test(lambda value: value.is_blank),
    "ISNUMBER": _test(lambda value: isinstance(value.shown, float) and not isnan(value.value)),
    "NOT": _test(lambda value: not value.value),
    "AND": _logic(all),
    "OR": _logic(any),
    "TRUE": lambda scope, args: constant(scope.home, True),
    "FALSE": lambda scope, args: constant(scope.home, False),
    "LET": _let,
}
"""A function called with the wrong number of arguments raises TypeError, and the formula is left untraced."""
