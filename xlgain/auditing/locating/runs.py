"""Numbers side by side that could be a node's classes: counts, shares that come to 1, or the shares' terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, product, takewhile
from math import e
from typing import Literal, NamedTuple

from xlgain.auditing.cells import Offset, Place
from xlgain.auditing.recognising.impurities import MOST_CLASSES
from xlgain.auditing.recognising.shares import share_of
from xlgain.auditing.recognising.sums import Sum, mix_of
from xlgain.auditing.tracing.expressions import MOST_SLACK, same, typed_slack
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import DOWN, LEFT, RIGHT, UP
from xlgain.auditing.working import Mix, Number
from xlgain.core import measures

Kind = Literal["counts", "shares", "terms"]
KINDS: tuple[Kind, ...] = ("counts", "shares", "terms")

NEARBY = 6
"""A typed impurity is looked for this many rows and columns from its counts."""
FARTHEST_IN_LINE = 30
"""Or this many, in the same row or column."""
MOST_CLASSES_UNMARKED = 5
"""A longer run must end at its total, or where the numbers do."""
MOST_BEFORE_RUN = 2
MOST_TYPED_TERMS = 6
_STRIDES: tuple[Offset, ...] = (RIGHT, DOWN, (0, 2), (2, 0))
"""Shares and their terms often alternate."""


class Run(NamedTuple):
    kind: Kind
    places: tuple[Place, ...]
    total: Place | None = None
    is_full: bool = True
    """Whether it takes in all the numbers of its kind that stand together."""

    def is_in_line(self, place: Place) -> bool:
        return place.is_in_line(self.places[0]) and place.is_in_line(self.places[-1])


class Shape(NamedTuple):
    """Where a run stands from the cell of its impurity."""

    kind: Kind
    offsets: tuple[Offset, ...]
    total: Offset | None = None

    @classmethod
    def of(cls, run: Run, result: Place) -> Shape:
        return cls(run.kind, tuple(map(result.offset, run.places)), run.total and result.offset(run.total))

    def at(self, result: Place) -> Run:
        places = tuple(result.moved(*offset) for offset in self.offsets)
        return Run(self.kind, places, self.total and result.moved(*self.total))


class Runs:
    def __init__(self, tracer: Tracer, sums: Mapping[Place, Sum]) -> None:
        self._tracer = tracer
        self._cells = tracer.cells
        self._sums = sums
        self._number = cache(tracer.cells.number)
        self._count = cache(tracer.cells.count)
        self._starting = cache(self._runs_from)
        self.mix = cache(self._mix)

    def near(self, result: Place) -> list[Run]:
        """Return the runs that start near a cell, or in line with it."""
        sheet, row, column = result
        values = self._cells.sheets[sheet].values
        starts = [cell for down, across in _SURROUNDINGS if (cell := (row + down, column + across)) in values]
        runs = [run for start in starts for run in self._starting(Place(sheet, *start))]
        return [run for run in runs if result not in run.places and result != run.total]

    def with_total(self, total: Place) -> list[Run]:
        """Return the counts beside a cell that add up to it."""
        steps = range(-MOST_CLASSES_UNMARKED, 2)
        starts = [total.moved(*move) for step in steps if step for move in ((0, step), (step, 0))]
        return [run for start in starts for run in self._starting(start) if run.total == total]

    def terms_of(self, result: Place, shown: float) -> Iterator[Run]:
        """Yield the runs of terms that start or end beside a cell and add up to it."""
        for start, stride in product(_BESIDE, (*_STRIDES, UP, LEFT)):
            places, reached = [], 0.0
            for place in self._numbers_from(result.moved(*start), stride):
                places.append(place)
                reached += abs(self._number(place) or 0)
                if place == result or reached > shown + MOST_SLACK:
                    break
                if len(places) > 1 and same(reached, shown, MOST_SLACK):
                    yield Run("terms", tuple(sorted(places)))

    def is_cut_short(self, mix: Mix) -> bool:
        """Whether some counts with no total have another count after them."""
        if mix.kind != "counts" or mix.total or len(mix.places) < 2:
            return False
        after = self._count(mix.places[-1].moved(*mix.places[-2].offset(mix.places[-1])))
        return after is not None and after != mix.size

    def completed(self, mix: Mix) -> Mix:
        """Return counts that fall short of their total together with those beside them that make it up."""
        if mix.kind == "counts" and not mix.adds_up and mix.places and mix.total and mix.total.place:
            for run in self.with_total(mix.total.place):
                if set(mix.places) <= set(run.places):
                    return self.mix(run) or mix
        return mix

    def with_zeros(self, mix: Mix, classes: int, result: Place) -> Mix:
        """Return a mix with the zeros that stand between its numbers and beside them, up to so many classes."""
        if not 1 < len(mix.places) < classes:
            return mix
        numbers = dict(zip(mix.places, mix.numbers, strict=True))

        def is_own(place: Place) -> bool:
            return place in numbers or (place != result and self._number(place) == 0)

        for stride in _STRIDES:
            before = takewhile(is_own, self._numbers_from(mix.places[0].along(stride, -1), _back(stride)))
            places = [*reversed(list(before)), *takewhile(is_own, self._numbers_from(mix.places[0], stride))]
            if numbers.keys() <= set(places) and len(places) <= classes:
                return replace(mix, numbers=tuple(numbers.get(place, Number(0.0, 0.0, place)) for place in places))
        return mix

    def _numbers_from(self, place: Place, stride: Offset) -> Iterator[Place]:
        for _ in range(MOST_CLASSES + 1):
            if self._number(place) is None:
                return
            yield place
            place = place.moved(*stride)

    def _runs_from(self, start: Place) -> list[Run]:
        if self._number(start) is None:
            return []
        counts = [run for stride in (RIGHT, DOWN) for run in self._counts_from(start, stride)]
        counts += [run for stride in (RIGHT, DOWN) for run in self._spread_counts_from(start, stride)]
        return counts + [run for stride in _STRIDES for run in self._shares_from(start, stride)]

    def _counts_from(self, start: Place, stride: Offset) -> Iterator[Run]:
        before = start.along(stride, -1)
        places, size = [], 0.0
        # A long run starts where the counts do, or just after a total or a number that labels the row.
        is_inside = all(self._count(start.along(stride, -step)) is not None for step in range(1, MOST_BEFORE_RUN + 2))
        for place in islice(self._numbers_from(start, stride), MOST_CLASSES_UNMARKED if is_inside else None):
            if (count := self._count(place)) is None:
                return
            places.append(place)
            size += count
            if len(places) == 1 or not size:
                continue
            after = place.moved(*stride)
            total = next((end for end in (after, before) if self._count(end) == size), None)
            is_full = total is not None or (self._count(before) is None and self._count(after) is None)
            if is_full or len(places) <= MOST_CLASSES_UNMARKED:
                has_own_total = len(places) > 2 and size in (2 * count, 2 * (self._count(start) or 0))
                yield Run("counts", tuple(places), total, is_full and (total is not None or not has_own_total))

    def _spread_counts_from(self, start: Place, stride: Offset) -> Iterator[Run]:
        """Yield the counts that have a blank row or column among them. Their total shows that they belong together."""
        if self._count(start) is None:
            return
        places = [start]
        while len(places) <= MOST_CLASSES_UNMARKED and self._count(after := self._next(places[-1], stride)) is not None:
            places.append(after)
        if start.distance(places[-1]) < len(places):
            return
        counts = [self._count(place) or 0 for place in places]
        before = self._next(start, _back(stride))
        for end in (end for end in range(2, len(places) + 1) if start.distance(places[end - 1]) >= end):
            totals = (
                place for place in (*places[end : end + 1], before) if self._count(place) == sum(counts[:end]) > 0
            )
            yield from (Run("counts", tuple(places[:end]), total) for total in islice(totals, 1))

    def _next(self, place: Place, stride: Offset) -> Place:
        """Return the next cell along a line, or the one after if the sheet has nothing at all in between."""
        after = place.moved(*stride)
        rows, columns = self._cells.lines_in_use[place.sheet]
        return after if (after.row in rows if stride[0] else after.column in columns) else after.moved(*stride)

    def _shares_from(self, start: Place, stride: Offset) -> Iterator[Run]:
        places, reached, slack = [], 0.0, 0.0
        for place in self._numbers_from(start, stride):
            share = self._number(place) or 0.0
            places.append(place)
            reached, slack = reached + share, min(slack + typed_slack(share), MOST_SLACK)
            is_counts = len(places) > MOST_CLASSES_UNMARKED and not slack
            if share < 0 or reached > 1 + slack or is_counts:
                return
            if len(places) > 1 and same(reached, 1, slack):
                yield Run("shares", tuple(places))

    def _mix(self, run: Run) -> Mix | None:
        """Return what a run's cells hold, if they are of its kind."""
        values = [self._number(place) for place in run.places]
        numbers = [
            Number(value, 0.0, place) for value, place in zip(values, run.places, strict=True) if value is not None
        ]
        if len(numbers) < len(values):
            return None
        if run.kind == "terms":
            return self._mix_of_terms(numbers)
        if any(number.value < 0 for number in numbers):
            return None
        if run.kind == "shares":
            if any(place in self._sums for place in run.places):
                return None
            shares = [share_of(self._tracer.cell(place)) for place in run.places]
            return mix_of(shares) if all(share.value <= 1 for share in shares) else None
        total = self._number(run.total) if run.total else None
        if (run.total and total is None) or (total is None and any(number.value % 1 for number in numbers)):
            return None
        mix = Mix("counts", tuple(numbers), None if total is None else Number(total, 0.0, run.total))
        return mix if mix.adds_up or not any(value % 1 for value in (*mix.values, total or 0)) else None

    def _mix_of_terms(self, terms: Sequence[Number]) -> Mix | None:
        """Return the shares that have these terms and come to 1. A term has two shares, one each side of 1/e."""
        options = [self._shares_with(term) for term in terms]
        if sum(len(shares) > 1 for shares in options) > MOST_TYPED_TERMS:
            return None
        shares = min(product(*options), key=lambda shares: abs(sum(shares) - 1), default=())
        if not same(sum(shares), 1, MOST_SLACK) or max(shares) == 1:
            return None
        return Mix("shares", tuple(Number(share / sum(shares)) for share in shares))

    def _shares_with(self, term: Number) -> list[float]:
        if term.place and term.place in self._sums and len(self._sums[term.place].terms) == 1:
            return [self._sums[term.place].terms[0].share.value]
        if abs(term.value) > measures.term(1 / e) + typed_slack(term.value):
            return []
        return [_share_with(abs(term.value), end) for end in (0.0, 1.0)] if term.value else [0.0]


def _back(stride: Offset) -> Offset:
    return -stride[0], -stride[1]


def _share_with(term: float, end: float) -> float:
    """Return the share between `end` and 1/e that has this term, by halving the interval."""
    peak = 1 / e
    while not same(end, peak):
        middle = (end + peak) / 2
        end, peak = (middle, peak) if measures.term(middle) < term else (end, middle)
    return end


_BESIDE = [(row, column) for row in range(-2, 3) for column in range(-2, 3) if row or column]
_SURROUNDINGS = [
    (row, column)
    for row in range(-FARTHEST_IN_LINE, FARTHEST_IN_LINE + 1)
    for column in range(-FARTHEST_IN_LINE, FARTHEST_IN_LINE + 1)
    if max(abs(row), abs(column)) <= NEARBY or not (row and column)
]
