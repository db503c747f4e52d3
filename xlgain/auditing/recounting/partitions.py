"""The raw rows that each branch of a split is meant to count, by its label or by its counting formulas."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from xlgain.auditing.cells import Place, key_of
from xlgain.auditing.tracing.criteria import Criterion
from xlgain.auditing.tracing.expressions import own_parts
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import LEFT, UP, Labels
from xlgain.auditing.working import Node, Split
from xlgain.books.book import Value

from .conditions import Interval, interval, rows_where, rows_within, values_named
from .rawdata import RawTable, Rows

Label = Value | Interval | None

MOST_SAMPLED = 100
"""This many values show whether a column holds only numbers."""


class Partition(NamedTuple):
    column: int
    branches: tuple[Rows, ...]
    is_by_value: bool
    """Whether each branch is one value or a few, and not a stretch of numbers whose ends may be meant either way."""
    is_by_counts: bool = False
    """Whether only the counts, and no label, tie the branches to the column."""


class Partitions:
    def __init__(self, tracer: Tracer, labels: Labels) -> None:
        self._tracer = tracer
        self._cells = tracer.cells
        self._labels = labels
        self._cuts = cache(lambda labels, table, column: list(_cuts(labels, table, column)))
        self._of_split = cache(self._label_sets)

    def of(self, split: Split, table: RawTable, target: int, named: Sequence[int]) -> Iterator[Partition]:
        """Yield each way in which the branches' labels, or else their formulas, cut one column of a table.

        `named` are the columns whose heading the split has. If there are any, no other is tried.
        """
        columns = [column for column in named or range(len(table.headings)) if column != target]
        for labels, column in product(self._of_split(split), columns):
            yield from self._cuts(labels, table, column)
        yield from self._counted(split, table, target)

    def is_counted(self, place: Place) -> bool:
        """Whether a formula works out a count, rather than has it typed in."""
        body = self._tracer.body(place)
        return body.op == "count" or any(part.place for part in own_parts(body))

    def class_labels(self, node: Node) -> list[Hashable | None]:
        """Return the label over, or beside, each of a node's numbers."""
        places = node.mix.places if node.mix else ()
        way = UP if len({place.row for place in places}) == 1 else LEFT
        return [key_of(self._value(self._labels.nearest(place, way))) for place in places]

    def _value(self, label: Place | None) -> Value | None:
        return self._labels.value(label) if label else None

    def _label_sets(self, split: Split) -> list[tuple[Label, ...]]:
        """Return the branches' labels, for each place where labels may stand that tells the branches apart."""
        found = dict.fromkeys(zip(*map(self._labels_of, split.nodes), strict=True))
        return [labels for labels in found if None not in labels and len(set(labels)) == len(labels)]

    def _labels_of(self, node: Node) -> list[Label]:
        first = _first_number(node)
        found: list[Label] = [self._labels.own(node.home)]
        for start, way in product((first, node.home), (LEFT, UP)):
            label = self._labels.nearest(start, way)
            further = self._labels.nearest(label, way) if label else None
            found += [self._value(label), self._value(further)]
        for way in (LEFT, UP):
            near, far = first.moved(*way), first.moved(2 * way[0], 2 * way[1])
            low, high = self._cells.number(far), self._cells.number(near)
            found += [self._labels.value(near), Interval(low, high) if low is not None and high is not None else None]
        # Where the classes are listed one under another, the branch's name stands over their names.
        found.append(self._labels.value(first.moved(-1, -1)))
        return found

    def _counted(self, split: Split, table: RawTable, target: int) -> Iterator[Partition]:
        tests = []
        for node in split.nodes:
            own = self.tests(node.mix.places[0], table) if node.mix and node.mix.places else {}
            if not own:
                return
            tests.append(own)
        for column in set(tests[0]).intersection(*tests) - {target}:
            if len({own[column] for own in tests}) == len(tests):
                branches = [_rows_passing(table, column, own[column]) for own in tests]
                if _are_apart(branches):
                    yield Partition(column, tuple(branches), is_by_value=True)

    def tests(self, place: Place, table: RawTable) -> dict[int, tuple[Criterion, ...]]:
        """Return what a counting formula asks of each column of a table."""
        body, block = self._tracer.body(place), table.block
        if body.op != "count" or block is None:
            return {}
        found: dict[int, tuple[Criterion, ...]] = {}
        for cells, test in self._tracer.tests(body):
            if cells.meets(block) and cells.width == 1:
                found[cells.left - block.left] = (*found.get(cells.left - block.left, ()), test)
        return found


def _first_number(node: Node) -> Place:
    """Return the first cell in the line of a node's numbers and their total, or else its home."""
    places = list(node.mix.places) if node.mix else []
    if node.mix and node.mix.total and node.mix.total.place:
        places.append(node.mix.total.place)
    return min((place for place in places if place.is_in_line(places[0])), default=node.home)


def _rows_passing(table: RawTable, column: int, tests: Sequence[Criterion]) -> Rows:
    return rows_where(table, column, lambda key: all(test.accepts(key) for test in tests))


def _span(label: Label) -> Interval | None:
    if isinstance(label, Interval):
        return label
    return interval(label) if isinstance(label, str) else None


def _cuts(labels: Sequence[Label], table: RawTable, column: int) -> Iterator[Partition]:
    if not any(isinstance(label, Interval) for label in labels) and _may_name(labels, table, column):
        named = [values_named(table, column, label) for label in labels]
        groups = table.groups(column)
        branches = [frozenset().union(*[groups[value] for value in values]) for values in named]
        # A scan of all the whole numbers in a range has labels that no row has.
        is_numbered = all(isinstance(label, float) for label in labels) and 2 * sum(map(bool, named)) > len(named)
        if (all(named) or is_numbered) and _are_apart(branches):
            yield Partition(column, tuple(branches), is_by_value=True)
    spans = [_span(label) for label in labels]
    if all(spans) and any(isinstance(key_of(value), float) for value in table.read(column)[:MOST_SAMPLED]):
        for ends in ((True, False), (False, True), (True, True)):
            branches = [rows_within(table, column, span, ends) for span in spans if span]
            if _are_apart(branches):
                yield Partition(
                    column,
                    tuple(_with_ends(branches, [span.low for span in spans if span], table, column)),
                    is_by_value=False,
                )


def _may_name(labels: Sequence[Label], table: RawTable, column: int) -> bool:
    """A quick test, so that a long column is grouped only if need be."""
    kinds = {isinstance(key_of(value), float) for value in table.read(column)[:MOST_SAMPLED]}
    return kinds != {True} or table.size <= MOST_SAMPLED or any(isinstance(key_of(label), float) for label in labels)


def _with_ends(branches: list[Rows], lows: list[float], table: RawTable, column: int) -> list[Rows]:
    """Give the least and the greatest value to the end bins, whose outer limits people mean to include."""
    groups = table.groups(column)
    numbers = [key for key in groups if isinstance(key, float)]
    covered = frozenset().union(*branches)
    for index, end in ((lows.index(min(lows)), min(numbers)), (lows.index(max(lows)), max(numbers))):
        branches[index] |= groups[end] - covered
    return branches


def _are_apart(branches: Sequence[Rows]) -> bool:
    return sum(map(len, branches)) == len(frozenset().union(*branches)) > 0
