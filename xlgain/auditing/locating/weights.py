"""Cutting a line of nodes that give no sizes into tables whose weights come to 1."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

from xlgain.auditing.cells import Offset
from xlgain.auditing.recognising.shares import share_of
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import DOWN, RIGHT
from xlgain.auditing.working import NOISE, Branch, Node, Number, Share, Split

from .lines import Line
from .parents import Parents
from .runs import NEARBY

_STEPS_TO_WEIGHT = sorted(range(-2 * NEARBY, NEARBY), key=abs)[1:]
"""Weights most often stand before the shares and the terms."""


class Weighing:
    def __init__(
        self, proved: Container[Node], parents: Parents, weights: Mapping[Node, Share], tracer: Tracer
    ) -> None:
        """`weights` are those that formulas give the nodes."""
        self._proved = proved
        self._parents = parents
        self._weights = weights
        self._tracer = tracer

    def cuts(self, whole: Line) -> Iterator[list[Split]]:
        """Yield the tables of a line, for each place where their weights may stand."""
        nodes = [node for node in whole.nodes if node in self._weights or node not in self._parents.starts]
        places = [node.place for node in nodes if node.place]
        is_counted = all(node.mix and node.mix.kind == "counts" for node in whole.nodes)
        if is_counted or len(places) < max(len(nodes), 2) or not places[0].is_in_line(places[-1]):
            return
        line = Line(nodes)
        if any(node in self._weights for node in nodes):
            yield from self._by_formulas(line)
            return
        rows, columns = RIGHT if places[0].column == places[-1].column else DOWN
        for step in _STEPS_TO_WEIGHT:
            splits = [split for split in self._at(line, (rows * step, columns * step)) if all(split.sizes)]
            fills_line = len(splits) > 1 and sum(len(split.nodes) for split in splits) >= len(line) - 1
            yield [self._vouched(replace(split, is_whole=fills_line and split.is_whole)) for split in splits]

    def _by_formulas(self, line: Line) -> Iterator[list[Split]]:
        given = {node: self._weights[node] for node in line.nodes if node in self._weights}
        cells = {node: weight.place or (weight.top.place if weight.top else None) for node, weight in given.items()}
        for offset in sorted({node.home.offset(cell) for node, cell in cells.items() if cell}):
            yield [self._vouched(split) for split in self._at(line, offset)]
        yield list(_adding_to_one(line, [None if node in self._proved else given.get(node) for node in line.nodes]))

    def _vouched(self, split: Split) -> Split:
        return replace(split, is_whole=True) if self._parents.of(split) else split

    def _at(self, line: Line, offset: Offset) -> Iterator[Split]:
        """Yield the tables that the line has if each node's weight, or its size, stands at an offset from it."""
        weights = [self._weight(node, offset) for node in line.nodes]
        yield from _adding_to_one(line, weights)
        for block in line.blocks():
            sizes = [one for index in block if (one := weights[index]) and not one.value % 1]
            total = sum(size.value for size in sizes)
            if total > len(block) == len(sizes) > 1:
                shares = [Share(size.value / total, top=Number(size.value, 0.0, size.place)) for size in sizes]
                yield Split(tuple(map(Branch, line.at(block), shares)))

    def _weight(self, node: Node, offset: Offset) -> Share | None:
        cell = node.home.moved(*offset)
        is_taken = node in self._proved or cell in self._parents.cells or cell in (node.mix.places if node.mix else ())
        return None if is_taken or self._tracer.cells.number(cell) is None else share_of(self._tracer.cell(cell))


def _adding_to_one(line: Line, weights: Sequence[Share | None]) -> Iterator[Split]:
    start = 0
    while start < len(line) - 1:
        end, reached, slack = start, 0.0, NOISE
        while end < len(line) and (weight := weights[end]) and weight.value >= 0 and reached < 1 - slack:
            end, reached, slack = end + 1, reached + weight.value, slack + weight.slack
        part = range(start, end)
        is_table = len(part) > 1 and same(reached, 1, slack) and line.is_table(part)
        if is_table:
            yield Split(tuple(map(Branch, line.at(part), weights[start:end])), is_whole=True)
        start = end if is_table else start + 1
