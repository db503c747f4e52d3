"""Cells that call xlgain's own functions. The arithmetic can't slip there, but the ranges can."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import isnan

from xlgain import mistakes
from xlgain.auditing.cells import Block, Place, as_number, key_of
from xlgain.auditing.findings import Explanation, Proof, Quantity
from xlgain.auditing.tracing.evaluation import function_name
from xlgain.auditing.tracing.expressions import EXACT, same
from xlgain.auditing.tracing.tracer import MALFORMED, Tracer
from xlgain.auditing.verify import Claim, Reading
from xlgain.auditing.words import LEFT, UP, Labels
from xlgain.auditing.working import GINI, Measure, Mix, Node, Number
from xlgain.books.address import MAX_ROWS, a1
from xlgain.core import functions
from xlgain.core.errors import InputError
from xlgain.core.ranges import Range, class_counts, option

_QUANTITIES: dict[str, Quantity] = {
    "ENTROPY": "entropy",
    "GINI": "gini",
    "INFOGAIN": "gain",
    "GINIGAIN": "gain",
    "SPLITINFO": "split_info",
    "GAINRATIO": "gain_ratio",
}
_CALLS = re.compile(rf"({'|'.join(_QUANTITIES)})\(", re.IGNORECASE)
_TOTAL = re.compile(r"total|sum|jumlah|toplam|gesamt|razem|tổng|всего|итог|合计|合計|总|합계|\ball\b", re.IGNORECASE)
VALUES_PER_STEP = 20
FEWEST_UNDER_HEADING = 5
FEWEST_UNDER_TITLE = 10
"""A range with something written over it has to be this long for its first cell to be taken for a heading."""
ROWS_PER_RARE_VALUE = 8
"""A column in which more values than one in this many come only once is of names, and its first is no odder."""
LARGEST_COUNTS = 2_000
MOST_ROWS_CUT = 600_000
"""Thresholds times rows. Past this, only some of the thresholds are tried."""
TIE_DECIMALS = 12
MOST_CODES = 20
FEWEST_MEASURED = 8
"""A column with fewer distinct numbers than this may well be codes."""

Argument = Block | float | str | bool | None


@dataclass(frozen=True)
class Call:
    place: Place
    name: str
    arguments: tuple[Argument, ...]


class Calls:
    def __init__(self, tracer: Tracer, labels: Labels) -> None:
        self._tracer = tracer
        self._labels = labels
        self._cells = tracer.cells
        self._calls = list(self._find())
        self._slips = {call.place: slip for call in self._calls if (slip := self._slip(call))}

    def _find(self) -> Iterator[Call]:
        for index, sheet in enumerate(self._cells.sheets):
            text = "".join(sheet.formulas.values()).upper()
            for cell, formula in sheet.formulas.items() if any(name in text for name in _QUANTITIES) else ():
                if _CALLS.search(formula) and (call := self._read(Place(index, *cell))):
                    yield call

    def _read(self, place: Place) -> Call | None:
        try:
            syntax, scope = self._tracer.call(place)
            name = function_name(syntax.get("name", ""))
            operands = [None if arg["node_type"] == "Omitted" else scope.operand(arg) for arg in syntax["args"]]
            arguments = [o if o is None or isinstance(o, Block) else scope.scalar(o).shown for o in operands]
            for block in (argument for argument in arguments if isinstance(argument, Block)):
                self._tracer.spend(len(self._tracer.values(block)) // VALUES_PER_STEP)
        except MALFORMED:
            return None
        is_ours = name in _QUANTITIES and 0 < len(arguments) <= (2 if name == "GINI" else 3)
        return Call(place, name, tuple(arguments)) if is_ours and isinstance(arguments[0], Block) else None

    def _range(self, argument: Argument) -> object:
        if not isinstance(argument, Block):
            return argument
        width, values = self._tracer.references.used(argument).width, self._tracer.values(argument)
        rows = [values[start : start + width] for start in range(0, len(values), width)]
        return Range(rows, whole_column=argument.height == MAX_ROWS)

    def _value(self, call: Call) -> float | None:
        try:
            return functions.MEASURES[call.name](*map(self._range, call.arguments))
        except InputError:
            return None

    def nodes(self) -> dict[Place, Node]:
        """Return the impurities that the calls give, so that formulas which stand on them can be read."""
        nodes = {}
        for call in self._calls:
            meant = self._meant(call)
            if call.name in ("ENTROPY", "GINI") and self._is_ours(call) and self._value(meant) is not None:
                values, kind, base = (*map(self._range, meant.arguments), None, None)[:3]
                assert isinstance(values, Range)
                mix = Mix("counts", tuple(map(Number, class_counts(values, option(kind, "kind")))))
                measure = GINI if call.name == "GINI" else Measure("entropy", as_number(option(base, "base")) or 2.0)
                shown = self._tracer.body(call.place).value
                nodes[call.place] = Node(call.place, (mix,), measure, call.place, shown, is_worked=True)
        return nodes

    def _meant(self, call: Call) -> Call:
        return self._slips[call.place][2] if call.place in self._slips else call

    def _is_ours(self, call: Call) -> bool:
        """Whether a cell shows what xlgain's function gives, since a macro of the same name may differ."""
        found, value = self._tracer.body(call.place).value, self._value(call)
        return isnan(found) if value is None else same(found, value)

    def claims(self) -> Iterator[Claim]:
        for call in self._calls:
            meant = self._meant(call)
            value = self._value(meant) if self._is_ours(call) else None
            ranges = tuple(self._cells.range_name(one) for one in meant.arguments if isinstance(one, Block))
            readings = () if value is None else (Reading(value, Proof((), True, "stated", ranges)),)
            found = self._tracer.body(call.place).value
            yield Claim(call.place, _QUANTITIES[call.name], found, readings, EXACT, EXACT, is_faulty=meant is not call)

    def explanations(self) -> dict[Place, Explanation]:
        found = {}
        for call in self._calls:
            if not self._is_ours(call):
                message = f"It doesn't show what xlgain's {call.name} gives; recalculate the sheet."
                found[call.place] = Explanation(message)
            elif call.place in self._slips:
                slip, message, meant = self._slips[call.place]
                found[call.place] = Explanation(message, slip.name, self._text(meant))
            elif self._value(call) is None:
                found[call.place] = Explanation("Its ranges give an error.")
        return found

    def _text(self, call: Call) -> str:
        def spelled(argument: Argument) -> str:
            if isinstance(argument, Block):
                first = self._cells.address(Place(argument.sheet, argument.top, argument.left), call.place)
                return f"{first}:{a1(argument.bottom, argument.right)}"
            return f'"{argument}"' if isinstance(argument, str) else "" if argument is None else f"{argument:g}"

        return f"={call.name}({','.join(map(spelled, call.arguments))})"

    def _slip(self, call: Call) -> tuple[mistakes.Slip, str, Call] | None:
        """Return what is wrong with a call's ranges, and the call that was meant."""
        blocks = [
            argument
            for argument in call.arguments[:2]
            if isinstance(argument, Block) and argument.height * argument.width > 1
        ]
        if blocks and all(block.width == 1 and self._has_heading(block) for block in blocks):
            arguments = [
                a._replace(top=a.top + 1) if a in blocks and isinstance(a, Block) else a for a in call.arguments
            ]
            heading = self._cells.value(Place(*blocks[-1][:3]))
            message = f"The range starts at the heading {heading!r}, which is counted as one more row."
            return mistakes.HEADING_IN_RANGE, message, replace(call, arguments=tuple(arguments))
        if len(blocks) == 1 and (inner := self._without_totals(blocks[0])) != blocks[0]:
            message = "The range takes in the totals, which are counted as if they were more rows."
            return mistakes.TOTALS_IN_RANGE, message, replace(call, arguments=(inner, *call.arguments[1:]))
        is_uncut = len(blocks) == 2 and call.arguments[2:] in ((), (None,)) and call.name not in ("ENTROPY", "GINI")
        if is_uncut and (cut := self._best_cut(call.name, *blocks)) is not None:
            message = f"The column is measured, so each distinct number became a branch. The best threshold is {cut:g}."
            return mistakes.NO_THRESHOLD, message, replace(call, arguments=(*call.arguments[:2], cut))
        return None

    def _column(self, block: Block) -> list[object]:
        return [
            key
            for place in self._tracer.references.used(block).places()
            if (key := key_of(self._cells.value(place))) is not None
        ]

    def _has_heading(self, block: Block) -> bool:
        """Whether a range starts with lone text at the very top of a column of values that repeat or are numbers."""
        top = Place(*block[:3])
        keys = self._column(block)
        if (
            block.height == MAX_ROWS
            or len(keys) < FEWEST_UNDER_HEADING
            or not self._cells.text(top)
            or keys[0] in keys[1:]
        ):
            return False
        above = top.moved(-1, 0)
        is_first = not (self._cells.text(above) and any(self._cells.text(above.moved(0, n)) for n in (-1, 1)))
        rest = Counter(keys[1:])
        is_data = (
            all(isinstance(key, float) for key in rest)
            or sum(n == 1 for n in rest.values()) <= len(keys) // ROWS_PER_RARE_VALUE
        )
        return is_data and is_first and (self._cells.value(above) is None or len(keys) >= FEWEST_UNDER_TITLE)

    def _without_totals(self, block: Block) -> Block:
        if block.height * block.width > LARGEST_COUNTS:
            return block
        if block.height > 2 and self._is_total(block, (1, 0)):
            block = block._replace(bottom=block.bottom - 1)
        if block.width > 2 and self._is_total(block, (0, 1)):
            block = block._replace(right=block.right - 1)
        return block

    def _is_total(self, block: Block, step: tuple[int, int]) -> bool:
        """Whether a block's last row or column is the sum of the others, and says so by formula or by label."""
        edge = block._replace(top=block.bottom) if step[0] else block._replace(left=block.right)
        length = block.height if step[0] else block.width
        for place in edge.places():
            line = [self._cells.number(place.moved(-step[0] * n, -step[1] * n)) or 0 for n in range(1, length)]
            if self._cells.number(place) != sum(line):
                return False
        first = next(edge.places())
        label = self._labels.nearest(first, LEFT if step[0] else UP)
        return self._tracer.body(first).op == "sum" or bool(label and _TOTAL.search(self._labels.text(label) or ""))

    def _best_cut(self, name: str, block: Block, classes: Block) -> float | None:
        """Return the threshold with the best gain, if the attribute is a measurement."""
        keys = self._column(block)[block.height == MAX_ROWS :]
        numbers = sorted({key for key in keys if isinstance(key, float)})
        is_numbering = numbers == [float(n + 1) for n in range(len(keys))]
        is_measured = len(numbers) > len(keys) / 2 or any(number % 1 for number in numbers) or len(numbers) > MOST_CODES
        if len(numbers) < max(FEWEST_MEASURED, len(set(keys))) or is_numbering or not is_measured:
            return None
        cuts = [(low + high) / 2 for low, high in pairwise(numbers)]
        cuts = cuts[:: 1 + len(cuts) * len(keys) // MOST_ROWS_CUT]
        gain = functions.gini_gain if name == "GINIGAIN" else functions.info_gain
        attribute, labels = self._range(block), self._range(classes)
        try:
            return max(cuts, key=lambda cut: round(gain(attribute, labels, cut), TIE_DECIMALS))
        except InputError:
            return None
