"""One formula, from its syntax to an `Expr`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

import formualizer

from xlgain.auditing.cells import Block, Place
from xlgain.books.book import Value

from .criteria import COMPARISONS, Criterion, compare
from .expressions import Expr, apply, constant, exact
from .functions import FUNCTIONS, add, is_error, multiply, negate
from .lookups import LOOKUPS
from .operands import Array, Operand, Syntax, UntraceableError
from .references import References

KNOWN_FUNCTIONS = FUNCTIONS | LOOKUPS

_OPERATORS: dict[str, Callable[[Place, Expr, Expr], Expr]] = {
    "*": multiply,
    "/": lambda home, top, bottom: top if top.shown is False else apply("quotient", home, top, bottom),
    "^": partial(apply, "power"),
    "&": lambda home, left, right: constant(home, _spelled(left) + _spelled(right)),
}


class Workbook(Protocol):
    """What a formula needs from the rest of the workbook."""

    references: References

    def use(self, home: Place, place: Place) -> Expr:
        """Return a reference to a cell."""

    def uses(self, home: Place, block: Block) -> Array:
        """Return a reference to each cell of a block."""

    def values(self, block: Block) -> list[Value | None]:
        """Return the values of a block."""

    def matching(self, block: Block, test: Criterion) -> frozenset[int]:
        """Return the positions in a block of the values that pass a test."""

    def spend(self, steps: int) -> None:
        """Account for work on arrays, and give up on the formula when there has been too much."""


DEEPEST_NAME = 3
SHORT_RANGE = 8


def parse(formula: str) -> Syntax:
    try:
        syntax: Syntax = formualizer.parse(formula).to_dict()
    except (formualizer.ParserError, formualizer.TokenizerError) as error:
        raise UntraceableError from error
    return syntax


def function_name(spelling: str) -> str:
    """Return a function's name without the prefix that a file or an add-in gives it."""
    return spelling.upper().rpartition("!")[2].rpartition(".")[2].removeprefix("_XLUDF_").removeprefix("_XLDUDF_")


@dataclass
class Evaluation:
    """The scope of the formula in one cell."""

    workbook: Workbook
    home: Place
    names: dict[str, Operand] = field(default_factory=dict)
    definitions: tuple[str, ...] = ()
    """The defined names being expanded, so that one that refers to itself ends."""

    def operand(self, syntax: Syntax) -> Operand:
        match syntax["node_type"]:
            case "Reference":
                return self.named(syntax["reference"])
            case "Literal":
                value = syntax["value"]
                return constant(self.home, value if isinstance(value, (str, bool)) else float(value))
            case "BinaryOp":
                return self._binary(syntax)
            case "UnaryOp":
                return self._unary(syntax["operator"], self.operand(syntax["operand"]))
            case "Function" if function_name(syntax["name"]) in KNOWN_FUNCTIONS:
                return KNOWN_FUNCTIONS[function_name(syntax["name"])](self, syntax["args"])
            case "Array":
                rows = syntax["rows"]
                return Array([self.scalar(self.operand(item)) for row in rows for item in row], len(rows[0]))
            case "Omitted":
                return exact(self.home, 0)
        raise UntraceableError

    def named(self, text: str) -> Operand:
        if text.lower() in self.names:
            return self.names[text.lower()]
        references = self.workbook.references
        if block := references.block(text, self.home):
            return block
        definition = references.definition(text, self.home)
        if definition is None or definition in self.definitions or len(self.definitions) > DEEPEST_NAME:
            raise UntraceableError
        return replace(self, definitions=(*self.definitions, definition)).operand(parse(definition))

    def bound(self, names: dict[str, Operand]) -> Evaluation:
        return replace(self, names=self.names | names)

    def array(self, operand: Operand) -> Array:
        if isinstance(operand, Block):
            return self.workbook.uses(self.home, operand)
        return operand if isinstance(operand, Array) else Array([operand], 1)

    def scalar(self, operand: Operand) -> Expr:
        single = self._single(operand)
        if not isinstance(single, Expr):
            raise UntraceableError
        return single

    def values(self, operand: Operand) -> list[Value | None]:
        if isinstance(operand, Block):
            return self.workbook.values(operand)
        return [item.shown for item in self.array(operand).items]

    def matching(self, operand: Operand, test: Criterion) -> frozenset[int]:
        if not isinstance(operand, Block):
            raise UntraceableError
        return self.workbook.matching(operand, test)

    def each(self, function: Callable[..., Expr], *operands: Operand) -> Operand:
        singles = [operand if type(operand) is Expr else self._single(operand) for operand in operands]
        if set(map(type, singles)) <= {Expr}:
            return function(*singles)
        arrays = [self.array(single) for single in singles]
        width = max(array.width for array in arrays)
        height = max(len(array.items) // array.width for array in arrays)
        self.workbook.spend(width * height)
        spread = [_spread(array, height, width) for array in arrays]
        return Array([function(*items) for items in zip(*spread, strict=True)], width)

    def _single(self, operand: Operand) -> Operand:
        """Return a block or an array of one as that one value."""
        if isinstance(operand, Block):
            if operand.top == operand.bottom and operand.left == operand.right:
                return self.workbook.use(self.home, operand.corner)
        elif isinstance(operand, Array) and len(operand.items) == 1:
            return operand.items[0]
        return operand

    def _unary(self, sign: str, operand: Operand) -> Operand:
        if sign == "-":
            return self.each(partial(negate, self.home), operand)
        if sign == "%":
            return self.each(lambda number: constant(self.home, number.value / 100), operand)
        if sign in "+@":
            return operand
        raise UntraceableError

    def _binary(self, syntax: Syntax) -> Operand:
        sign = syntax["operator"]
        if sign in "+-":
            return self.each(partial(add, self.home), *self._addends(syntax))
        left, right = self.operand(syntax["left"]), self.operand(syntax["right"])
        if sign in _OPERATORS:
            return self.each(partial(_OPERATORS[sign], self.home), left, right)
        if sign in COMPARISONS:
            return self._compared(sign, left, right)
        if sign == ":" and isinstance(left, Block) and isinstance(right, Block) and left <= right:
            return left._replace(bottom=right.bottom, right=max(left.right, right.right))
        raise UntraceableError

    def _compared(self, sign: str, left: Operand, right: Operand) -> Operand:
        """Compare a long range by its values alone, without a reference to each of its cells."""
        other = self._single(right)
        if not (isinstance(left, Block) and left.height > SHORT_RANGE and isinstance(other, Expr)):
            return self.each(partial(_comparison, self.home, sign), left, other)
        values = self.values(left)
        self.workbook.spend(len(values))
        truths = constant(self.home, False), constant(self.home, True)
        results = {value: truths[compare(sign, value, other.shown)] for value in set(values)}
        return Array([results[value] for value in values], self.workbook.references.used(left).width)

    def _addends(self, syntax: Syntax) -> list[Operand]:
        """Return a chain of + and - as one list, since it is parsed as a tree as deep as it is long."""
        chain = []
        while syntax["node_type"] == "BinaryOp" and syntax["operator"] in "+-":
            chain.append(syntax)
            syntax = syntax["left"]
        rest = [self._unary(link["operator"], self.operand(link["right"])) for link in reversed(chain)]
        return [self.operand(syntax), *rest]


def _spread(array: Array, height: int, width: int) -> list[Expr]:
    """Repeat a single row or column until the array has the given shape."""
    items = array.items if array.width == width else [item for item in array.items for _ in range(width)]
    return items if len(items) == height * width else items * height


def _comparison(home: Place, sign: str, left: Expr, right: Expr) -> Expr:
    return constant(home, "#VALUE!" if is_error(left) or is_error(right) else compare(sign, left.shown, right.shown))


def _spelled(expr: Expr) -> str:
    return f"{expr.shown:.15g}" if isinstance(expr.shown, float) else "" if expr.is_blank else str(expr.shown)
