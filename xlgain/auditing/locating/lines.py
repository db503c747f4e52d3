"""Nodes that stand in one row or column, and the ways in which the layout parts them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from math import nan

from xlgain.auditing.cells import Cells, Offset, Place
from xlgain.auditing.words import LEFT, UP
from xlgain.auditing.working import Branch, Node, Split

from .runs import NEARBY

COMPACT = 2
"""The branches of a compact table are at most this many cells apart."""
UNEVEN = 1.5
"""One gap between a table's branches is at most this many times another."""


class Line:
    """A part of a line is the range of its nodes' positions."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = list(nodes)
        self.sizes = [size_of(node) for node in nodes]
        self._steps = [_step(*pair) for pair in pairwise(nodes)]
        self._is_alike = _are_alike(nodes)
        self._forms = [(node.mix.kind, node.mix.shape) if node.mix else None for node in nodes]

    def __len__(self) -> int:
        return len(self.nodes)

    def at(self, part: range) -> list[Node]:
        return self.nodes[part.start : part.stop]

    def split(self, part: range, is_whole: bool) -> Split:
        return Split(tuple(map(Branch, self.at(part))), is_whole)

    def totals(self, part: range) -> list[float] | None:
        """Return the class totals of a part, if it is a grid of counts."""
        form, *others = set(self._forms[part.start : part.stop])
        if others or form is None or form[0] != "counts" or not form[1]:
            return None
        return [sum(counts) for counts in zip(*[node.mixes[0].values for node in self.at(part)], strict=True)]

    def is_even(self, part: range) -> bool:
        """Whether nodes stand evenly, as one table's do. A wider gap is where one table ends and the next begins."""
        steps = self._steps[part.start : part.stop - 1]
        return max(steps) <= UNEVEN * min(steps)

    def are_alike(self, part: range) -> bool:
        return self._is_alike or _are_alike(self.at(part))

    def is_table(self, part: range) -> bool:
        """Whether a part stands evenly, and isn't the tail of one table with the head of the next."""
        inside = max(self._steps[part.start : part.stop - 1])
        outside = [self._steps[end - 1] for end in (part.start, part.stop) if 0 < end < len(self)]
        return self.is_even(part) and all(inside <= UNEVEN * step for step in outside) and self.are_alike(part)

    def blocks(self) -> list[range]:
        """Return the parts that have no gap in them."""
        widest = min(*self._steps, NEARBY)
        return self._cut_at([index for index, step in enumerate(self._steps, 1) if step > widest])

    def set_apart(self, cells: Cells) -> set[range]:
        """Return the parts that stand between gaps, between headings, or from one side heading to the next."""
        firsts = [node.mix.places[0] if node.mix and node.mix.places else node.home for node in self.nodes]
        side = LEFT if firsts[0].column == firsts[-1].column else UP
        parted = [index for index, pair in enumerate(pairwise(firsts), 1) if _is_parted(*pair, side, cells)]
        found = {*self.blocks(), *self._cut_at(parted)}
        for step in range(1, NEARBY):
            beside = [first.along(side, step) for first in firsts]
            starts = [index for index, place in enumerate(beside) if cells.value(place) is not None]
            if len(starts) > 1 and all(cells.text(beside[index]) for index in starts):
                found.update(range(*ends) for ends in pairwise([*starts, len(self)]))
        return found

    def _cut_at(self, starts: list[int]) -> list[range]:
        return [range(*ends) for ends in pairwise([0, *starts, len(self)])]


def lines_of(nodes: Sequence[Node]) -> Iterator[Line]:
    """Yield the nodes whose cells, or whose counts, stand in one row or column."""
    lines: dict[Hashable, list[tuple[Place, Node]]] = defaultdict(list)
    for node in nodes:
        if node.mix and node.place:
            lines["cells down", node.place.sheet, node.place.column].append((node.place, node))
            lines["cells across", node.place.sheet, node.place.row].append((node.place, node))
    for node in nodes:
        if node.mix and node.mix.places:
            first, name = node.mix.places[0], node.measure and node.measure.name
            lines["counts down", first.sheet, first.column, name].append((first, node))
            lines["counts across", first.sheet, first.row, name].append((first, node))
    distinct = {tuple(node for _, node in sorted(line, key=lambda pair: pair[0])): None for line in lines.values()}
    return (Line(line) for line in distinct if len(line) > 1 and not _repeats_counts(line))


def size_of(node: Node) -> float:
    """Return a node's rows; NaN if the sheet gives only shares."""
    return node.mix.size if node.mix and node.mix.kind != "shares" else nan


def is_compact(split: Split) -> bool:
    """Whether a split's branches stand together as one table's rows do."""
    return all(_step(*pair) <= COMPACT for pair in pairwise(split.nodes))


def _are_alike(nodes: Sequence[Node]) -> bool:
    """Whether nodes have counts of their own that all run the same way."""
    runs = [node.mix.places for node in nodes if node.mix and len(node.mix.places) > 1]
    cells = [place for run in runs for place in run]
    return len(set(cells)) == len(cells) and len({run[0].row == run[-1].row for run in runs}) < 2


def _repeats_counts(nodes: Sequence[Node]) -> bool:
    """Whether a line has two impurities of the same counts, such as an entropy and a Gini. Then it is no split."""
    counted = [node.mix.places for node in nodes if node.mix and node.mix.places]
    return bool(counted) and 2 * len(set(counted)) <= len(counted)


def _step(first: Node, second: Node) -> int:
    """Return how far apart two nodes stand, by their cells or by their counts."""
    by_cells = first.home.distance(second.home)
    if not (first.mix and first.mix.places and second.mix and second.mix.places):
        return by_cells
    by_counts = first.mix.places[0].distance(second.mix.places[0])
    return min(by_cells, by_counts) if first.place and second.place else by_counts


def _is_parted(first: Place, second: Place, side: Offset, cells: Cells) -> bool:
    """Whether two branches are far apart, or have anything written between them."""
    onward, steps = (-side[1], -side[0]), range(1, first.distance(second))
    between = (first.along(onward, step).along(side, aside) for step in steps for aside in range(-1, NEARBY))
    return len(steps) > NEARBY or any(cells.value(place) is not None for place in between)
