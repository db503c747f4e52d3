"""Every cell of a workbook as an `Expr`, traced once and on demand."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from math import isnan

from xlgain.auditing.cells import Block, Cells, Place, as_number
from xlgain.books.book import Value
from xlgain.core.labels import ERROR_CODES

from .criteria import Criterion, criterion
from .evaluation import KNOWN_FUNCTIONS, Evaluation, function_name, parse
from .expressions import EXACT, Expr, constant, leaf, reference, same
from .operands import Array, Syntax, UntraceableError
from .prose import may_be_working, written_working
from .references import References

LONGEST_RANGE = 2_000
"""Working never adds up more cells than this; a longer range is data."""
LONGEST_TYPED = 80
"""And past this many, a range without a formula in it is data too."""
DEEPEST = 120
"""Nor does it nest deeper than this. Longer chains are cut, so that no later stage has to recurse far."""
ARRAY_BUDGET = 500_000
"""After this many cells of ranges and arrays in one workbook, only short ranges are still followed."""

LONGEST_PLAIN_COLUMN = 300
"""A column with this many formulas in a row that stand on no log or square belongs to the raw rows."""
LARGEST_WHOLE_SCORE = 6

NOT_CALCULATED = "#N/A"

MALFORMED = (UntraceableError, TypeError, ValueError, IndexError, KeyError, OverflowError, RecursionError)
"""What tracing raises when a function has the wrong number or kind of arguments, or is nested without end."""

MOST_NESTED = 12
"""A longer chain of references is traced from its far end, so that Python's stack stays short."""
FREE_STEPS = 40
"""A range of no more cells than this costs nothing from the budget."""
VALUES_PER_STEP = 4
STATED_ROUNDING = 0.01
FARTHEST_RESULT = 3
"""The result of a line of text stands at most this many cells to its right."""
LARGEST_RESULT = 5

_QUOTED = re.compile(r'"[^"]*"|\'[^\']*\'')
_CALL = re.compile(r"([A-Za-z_][\w.]*)\(")
_COUNT = re.compile(r"=\+?COUNT(A|IFS?)?\((?:[^()]|\([^()]*\))*\)", re.IGNORECASE)
_TALLY = re.compile(r"=(?=.*SUM(PRODUCT)?\(.*[=<>])(?!.*(LOG|LN\(|\bIF\(.*SUM))[^/^]*", re.IGNORECASE)
_EXTREME = re.compile(r"=(MIN|MAX)\(IF\(", re.IGNORECASE)
"""The least or greatest of some raw rows is slow to trace, and no step."""
_CURVE = re.compile(r"LOG|LN\(|\^")
_RANGE = re.compile(r"(?:(?:'[^']+'|\w+)!)?\$?[A-Z]{1,3}\$?\d*:\$?[A-Z]{1,3}\$?\d*")


class _DeferredError(Exception):
    """Unwinds a long chain of references, so that the cell at its end can be traced first."""


class Tracer:
    """Traces formulas over the saved values. A formula that doesn't give its saved value is left opaque."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.references = References(cells)
        self.bodies: dict[Place, Expr] = {}
        """What each traced cell holds. A cell comes after all that it reads."""
        self._open: set[Place] = set()
        self._nesting = 0
        self._budget = ARRAY_BUDGET
        self._worked: dict[Block, bool] = {}
        self._values: dict[Block, list[Value | None]] = {}
        self._groups: dict[Block, dict[tuple[type, Value | None], list[int]]] = {}
        self._matches: dict[tuple[Block, Criterion], frozenset[int]] = {}
        self._spilled = {
            Place(index, *cell): area for index, sheet in enumerate(cells.sheets) for cell, area in sheet.arrays.items()
        }

    def trace_all(self) -> None:
        """Trace all arithmetic written as text, and every formula that could be a step. Counts wait until read."""
        for place in self.cells.texts(may_be_working):
            if not self.cells.formula(place):
                self._trace_text(place, str(self.cells.value(place)))
        for index, sheet in enumerate(self.cells.sheets):
            plain: Counter[int] = Counter()
            for cell in sorted(sheet.formulas):
                value, column = sheet.values.get(cell), cell[1]
                if (
                    plain[column] > LONGEST_PLAIN_COLUMN and not _CURVE.search(sheet.formulas[cell])
                ) or not _may_be_score(value):
                    continue
                if not _COUNT.fullmatch(sheet.formulas[cell]):
                    plain[column] = 0 if self.body(Place(index, *cell)).curved else plain[column] + 1

    def body(self, place: Place) -> Expr:
        """Return what a cell holds."""
        if body := self.bodies.get(place):
            return body
        waiting = [place]
        while waiting:
            try:
                self._body(waiting[-1])
                self._open.discard(waiting.pop())
            except _DeferredError as deferred:
                self._open.add(waiting[-1])
                waiting.append(deferred.args[0])
        return self.bodies[place]

    def cell(self, place: Place, home: Place | None = None) -> Expr:
        """Return a new reference to a cell, as if it were written in `home`."""
        return reference(home or place, place, self.body(place))

    def call(self, place: Place) -> tuple[Syntax, Evaluation]:
        """Return a cell's parsed formula, and the scope in which to trace its parts."""
        return parse(self.cells.formula(place) or ""), Evaluation(self, place)

    def ranges(self, place: Place) -> list[Block]:
        """Return the ranges that are written in a cell's formula, without parsing it."""
        texts = _RANGE.findall(self.cells.formula(place) or "")
        return [block for text in texts if (block := self.references.block(text, place))]

    def tests(self, count: Expr) -> list[tuple[Block, Criterion]]:
        """Return the ranges and criteria of a COUNTIF or COUNTIFS, or nothing for any other count."""
        try:
            pairs = count.source if isinstance(count.source, list) else self._parsed_tests(count.home)
        except (*MALFORMED, _DeferredError):
            return []
        return [(cells, criterion(test.shown)) for cells, test in pairs if isinstance(cells, Block)]

    def _parsed_tests(self, place: Place) -> list[tuple[object, Expr]]:
        syntax, scope = self.call(place)
        if not function_name(syntax.get("name", "")).startswith("COUNTIF"):
            return []
        operands = [scope.operand(arg) for arg in syntax["args"]]
        return list(zip(operands[::2], map(scope.scalar, operands[1::2]), strict=True))

    def use(self, home: Place, place: Place) -> Expr:
        body = self.bodies.get(place)
        if body is None and place not in self._open:
            if self._nesting > MOST_NESTED and self.cells.formula(place):
                raise _DeferredError(place)
            body = self._body(place)
        if body is None or body.depth > DEEPEST:
            body = leaf("opaque", place, self.cells.value(place))
        return reference(home, place, body)

    def uses(self, home: Place, block: Block) -> Array:
        block = self.references.used(block)
        if block.height * block.width > LONGEST_RANGE:
            raise UntraceableError
        if block.height * block.width > LONGEST_TYPED and not self._has_formulas(block):
            raise UntraceableError
        self.spend(block.height * block.width)
        return Array([self.use(home, place) for place in block.places()], block.width)

    def _has_formulas(self, block: Block) -> bool:
        if block not in self._worked:
            self._worked[block] = any(map(self.cells.formula, block.places()))
        return self._worked[block]

    def values(self, block: Block) -> list[Value | None]:
        if block not in self._values:
            used = self.references.used(block)
            self.spend(used.height * used.width // VALUES_PER_STEP)
            self._values[block] = list(map(self.cells.value, used.places()))
        return self._values[block]

    def matching(self, block: Block, test: Criterion) -> frozenset[int]:
        if block not in self._groups:
            groups = defaultdict(list)
            for index, value in enumerate(self.values(block)):
                groups[type(value), value].append(index)
            self._groups[block] = groups
        if (block, test) not in self._matches:
            self.spend(len(self._groups[block]))
            passing = [rows for (_, value), rows in self._groups[block].items() if test.accepts(value)]
            self._matches[block, test] = frozenset().union(*passing)
        return self._matches[block, test]

    def spend(self, steps: int) -> None:
        if steps > FREE_STEPS:
            if steps > self._budget:
                raise UntraceableError
            self._budget -= steps

    def _body(self, place: Place) -> Expr:
        if place not in self.bodies:
            formula, value = self.cells.formula(place), self.cells.value(place)
            self.bodies[place] = constant(place, value) if formula is None else self._traced(place, formula, value)
        return self.bodies[place]

    def _traced(self, place: Place, formula: str, value: Value | None) -> Expr:
        if place[1:] in self.cells.sheets[place.sheet].unknown:
            return leaf("opaque", place, NOT_CALCULATED)
        bare = _QUOTED.sub("", formula)
        if _COUNT.fullmatch(bare) or self._is_tally(place, bare):
            return leaf("count", place, value)
        opaque = leaf("opaque", place, value)
        is_wording = isinstance(value, str) and len(value) > 1 and value[0] != "#" and isnan(opaque.value)
        if (
            is_wording
            or _EXTREME.match(bare)
            or any(function_name(name) not in KNOWN_FUNCTIONS for name in _CALL.findall(bare))
        ):
            return opaque
        self._open.add(place)
        self._nesting += 1
        try:
            scope = Evaluation(self, place)
            items = scope.array(scope.operand(parse(formula))).items
        except MALFORMED:
            return opaque
        finally:
            self._open.discard(place)
            self._nesting -= 1
        self._spill(place, items)
        if items and items[0].op in ("round", "truncate") and same(items[0].value, opaque.value, 2 * items[0].slack):
            # Spreadsheets differ in how they round a value that ends in a 5.
            items[0].value = items[0].shown = opaque.value
        return items[0] if items and _agrees(items[0], opaque) and items[0].depth <= 2 * DEEPEST else opaque

    def _is_tally(self, place: Place, bare: str) -> bool:
        """Whether a formula counts rows by comparing them, perhaps with weights, rather than adds up other working."""
        if not _TALLY.fullmatch(bare):
            return False
        blocks = self.ranges(place)
        texts = [self.cells.formula(Place(b.sheet, row, b.left)) or "" for b in blocks for row in (b.top, b.top + 1)]
        return not any(re.search(r"LOG|LN\(|[*/^]", text) for text in texts) or (self.cells.count(place) or 0) > 1

    def _spill(self, place: Place, items: list[Expr]) -> None:
        """Give each cell that an array formula fills its own part of the result."""
        if area := self._spilled.get(place):
            for other, item in list(zip(Block(place.sheet, *area).places(), items, strict=False))[1:]:
                if _agrees(item, leaf("opaque", other, self.cells.value(other))):
                    self.bodies.setdefault(other, Expr("sum", other, item.value, (item,), item.slack))

    def _trace_text(self, place: Place, text: str) -> None:
        """Read arithmetic in text as the formula of its result, which may be typed in the next cell."""
        readings = []
        for formula, stated in written_working(text):
            home = place if stated is not None else self._result_beside(place) or place
            if home == place and stated is None:
                return
            try:
                scope = Evaluation(self, home)
                working = scope.scalar(scope.operand(parse(formula)))
            except MALFORMED:
                continue
            shown = constant(home, stated if home == place else self.cells.number(home))
            readings.append(Expr("stated", home, shown.value, (working,), shown.slack))
        for body in sorted(readings, key=lambda body: not same(body.value, body.args[0].value, STATED_ROUNDING))[:1]:
            self.bodies[body.home] = body

    def _result_beside(self, place: Place) -> Place | None:
        cells = (place.moved(0, step) for step in range(1, FARTHEST_RESULT + 1))
        other = next((cell for cell in cells if self.cells.value(cell) not in (None, "=")), None)
        number = self.cells.number(other) if other and not self.cells.formula(other) else None
        return (
            other
            if number is not None and (number in (0, 1) or (number % 1 and abs(number) < LARGEST_RESULT))
            else None
        )


def _may_be_score(value: Value | None) -> bool:
    if isinstance(value, float):
        return abs(value) <= LARGEST_WHOLE_SCORE or not value.is_integer()
    return isinstance(value, str) and (value in ERROR_CODES or len(value) == 1 or as_number(value) is not None)


def _agrees(traced: Expr, saved: Expr) -> bool:
    if isnan(saved.value) or saved.is_blank:
        return isnan(traced.value) or traced.is_blank
    return same(traced.value, saved.value, EXACT * abs(saved.value))
