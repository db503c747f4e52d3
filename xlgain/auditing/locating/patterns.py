"""Where impurities stand from their classes, by the formulas that read those and the numbers that equal them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import e
from typing import NamedTuple

from xlgain.auditing.cells import Place
from xlgain.auditing.recognising.sums import Sum
from xlgain.auditing.tracing.expressions import cells_read, decimals
from xlgain.auditing.words import IMPURITIES, UP
from xlgain.auditing.working import BITS, GINI, Measure, Mix

from .pooling import is_form_of
from .register import Register
from .runs import FARTHEST_IN_LINE, Run, Shape
from .typed import LARGEST_IMPURITY, adds_typed, typed_numbers
from .witnesses import (
    COMMON_CHANCE,
    MOST_CHANCE_IF_LABELLED,
    TELLING_DECIMALS,
    Column,
    Sighting,
    chance_of,
    columns,
    rounding_of,
)

MOST_SEARCHES = 600
"""The number of typed cells in a workbook whose surroundings are searched for counts."""
MOST_FAILURES_IN_LINE = 4
"""A column in which this many typed numbers in a row are no impurity is taken for data."""
MANY_FORMULAS = 10
OTHER_BASES = (Measure("entropy", 10), Measure("entropy", e))
OTHER_BASE_TRIES = 10
"""A typed entropy in another base is rare, so it needs this much more evidence."""
SHARES_ROUNDING = 0.003
"""How far the impurity of typed shares is taken to be from that of the true ones, in looking for its cell."""


class Pattern(NamedTuple):
    shape: Shape
    measure: Measure


class Patterns:
    def __init__(self, register: Register) -> None:
        self._register = register
        self._tracer = register.tracer
        self._labels = register.labels
        self._runs = register.runs
        self._impurities_of = cache(_impurities_of)
        self.cited = list(self._read_by_formulas())
        self._in_column: dict[tuple[int, int], Counter[Pattern]] = defaultdict(Counter)
        for one in self.cited:
            self._in_column[one.place.sheet, one.place.column][one.pattern] += 1

    def columns(self) -> list[Column[Pattern, Mix]]:
        return list(columns([*self.cited, *self._matched()], self._places_of, self._is_miss, self._labels))

    def _read_by_formulas(self) -> Iterator[Sighting[Pattern, Mix]]:
        register = self._register
        read = [(place, node.mixes[0], node.measure) for place, node in register.nodes.items()]
        read += [(place, one.mixes[0], one.measure) for place, one in register.attempts.items() if one.is_near_miss]
        for place, mix, measure in read:
            if measure and mix.adds_up and (run := _run_read(place, mix, register.impurities.sums.get(place))):
                yield Sighting(Pattern(Shape.of(run, place), measure), place, mix, 0.0)

    def _matched(self) -> Iterator[Sighting[Pattern, Mix]]:
        """Yield the runs whose impurity a cell equals: a typed cell, or a formula with its counts typed in."""
        failures: dict[tuple[int, int], int] = {}
        searches = 0
        for place in self._searched():
            column = place.sheet, place.column
            if sighting := self._as_its_column(place):
                yield from [sighting] if sighting.subject.size else []
                continue
            is_under_number = self._tracer.cells.number(place.moved(*UP)) is not None
            failed = failures.get(column, 0) if is_under_number else 0
            if failed < MOST_FAILURES_IN_LINE and searches < MOST_SEARCHES:
                searches += 1
                found = [*self._matches(place), *self._sums_of_terms(place)]
                failed = 0 if any(one.chance * one.tries < MOST_CHANCE_IF_LABELLED for one in found) else failed + 1
                yield from found
            failures[column] = 0 if place in self._labels.hinted or place in self._register.nodes else failed

    def _as_its_column(self, place: Place) -> Sighting[Pattern, Mix] | None:
        """Return the sighting of a typed number that is what its column's formulas give: many, unless it is 0."""
        shown = self._tracer.body(place).value
        for pattern, formulas in self._in_column[place.sheet, place.column].most_common(1):
            mix = self._runs.mix(pattern.shape.at(place)) if formulas >= MANY_FORMULAS or not shown else None
            if (
                mix
                and place not in self._register.nodes
                and (chance := chance_of(shown, pattern.measure.of(mix.values)))
            ):
                return Sighting(pattern, place, mix, shown, chance, is_labelled=self._is_labelled(place))
        return None

    def _searched(self) -> list[Place]:
        typed = [place for place in typed_numbers(self._tracer, self._labels) if place not in self._register.run_of]
        worked = [place for place, node in self._register.nodes.items() if node.mixes[0].kind != "counts"]
        return [*worked, *(place for place in typed if self._labels.hinted.get(place) != "gain_ratio")]

    def _is_labelled(self, place: Place) -> bool:
        return place in self._register.nodes or self._labels.quantity(place) in (*IMPURITIES, "split_info")

    def _candidates(self, place: Place) -> list[Run]:
        runs = [run for run in self._runs.near(place) if self._register.is_apart(run.places)]
        if own := self._register.nodes.get(place):
            mixes = ((run, self._runs.mix(run)) for run in runs if run.kind == "counts")
            return [run for run, mix in mixes if mix and is_form_of(mix, own.mixes[0])]
        is_score = self._labels.quantity(place) in ("gain", "weighted")
        return [run for run in runs if not is_score or run.is_in_line(place)]

    def _matches(self, place: Place) -> Iterator[Sighting[Pattern, Mix]]:
        shown, own = self._tracer.body(place).value, self._register.nodes.get(place)
        runs, is_labelled = self._candidates(place), self._is_labelled(place)
        in_line = {run for run in runs if run.is_in_line(place)}
        full = [run for run in in_line if run.is_full and run.kind == "counts"]
        rivals = Counter([*((run.kind, False) for run in runs), *((run.kind, True) for run in in_line)])
        for run, mix, measure, chance in self._equal(runs, shown):
            if own and measure != own.measure:
                continue
            tries: float = rivals[run.kind, run in in_line] * (OTHER_BASE_TRIES if measure in OTHER_BASES else 1)
            # Under its label, the one run of counts in line with a cell is its own, whatever the value.
            is_only = run in full and (own is not None or len(full) == 1)
            if is_labelled and is_only and (shown % 1 or measure == self._register.measure_named(place)):
                tries = min(tries, MOST_CHANCE_IF_LABELLED / chance)
            pattern = Pattern(Shape.of(run, place), measure)
            yield Sighting(pattern, place, mix, shown, COMMON_CHANCE if own else chance, tries, is_labelled)

    def _equal(self, runs: Sequence[Run], shown: float) -> Iterator[tuple[Run, Mix, Measure, float]]:
        """Yield the runs whose impurity is a number, each with the chance that it is so by accident."""
        reach = rounding_of(shown) + SHARES_ROUNDING
        for run in runs:
            if (mix := self._runs.mix(run)) is None:
                continue
            for measure, value in self._impurities_of(mix.values):
                if abs(value - shown) > reach or (measure in OTHER_BASES and decimals(shown) < TELLING_DECIMALS):
                    continue
                if chance := chance_of(shown, value, min(mix.slack, SHARES_ROUNDING)):
                    yield run, mix, measure, chance

    def _sums_of_terms(self, place: Place) -> Iterator[Sighting[Pattern, Mix]]:
        shown = self._tracer.body(place).value
        if place not in self._register.nodes and self._is_labelled(place) and shown > 0:
            for run in self._runs.terms_of(place, shown):
                if (mix := self._runs.mix(run)) and (chance := chance_of(shown, BITS.of(mix.values))):
                    yield Sighting(Pattern(Shape.of(run, place), BITS), place, mix, shown, chance, is_labelled=True)

    def _places_of(self, pattern: Pattern, witnesses: list[Place]) -> dict[Place, Mix]:
        """Return the cells in line with the witnesses, or with a label like theirs, that have a run at this shape."""
        places = {place for place in _in_line(witnesses) if self._tracer.cells.value(place) is not None}
        if quantity := self._labels.quantity(witnesses[0]):
            places.update(place for place, own in self._labels.hinted.items() if own == quantity)
        others = (place for place in sorted(places.difference(witnesses)) if self._may_be_impurity(place))
        return {place: mix for place in others if (mix := self._runs.mix(pattern.shape.at(place)))}

    def _may_be_impurity(self, place: Place) -> bool:
        impurities = self._register.impurities
        if place in impurities.sound or place in self._register.attempts:
            return True
        if place in impurities.steps or place in impurities.sums:
            return False
        body = self._tracer.body(place)
        if place in impurities.later and body.op != "ref":
            return self._register.nodes.keys().isdisjoint(cells_read(body))
        if body.op == "constant":
            return abs(body.value) < LARGEST_IMPURITY
        if self._tracer.cells.text(place) is not None or body.op == "count":
            return False
        return self._labels.quantity(place) in IMPURITIES or body.rich or body.op == "ref" or adds_typed(body)

    def _is_miss(self, place: Place, pattern: Pattern, mix: Mix) -> bool:
        """Whether a cell speaks against a pattern: it has no sound formula, and is not what the pattern says."""
        attempt = self._register.attempts.get(place)
        if place in self._register.impurities.sound or (attempt and attempt.is_near_miss):
            return False
        return not chance_of(self._tracer.body(place).value, pattern.measure.of(mix.values))


def _impurities_of(counts: tuple[float, ...]) -> list[tuple[Measure, float]]:
    if not sum(counts):
        return []
    bits = BITS.of(counts)
    return [(BITS, bits), (GINI, GINI.of(counts)), *((measure, bits * measure.bit) for measure in OTHER_BASES)]


def _in_line(witnesses: list[Place]) -> Iterator[Place]:
    """Yield the cells down the witnesses' columns and, unless they all stand in one, along their rows."""
    rows, columns = defaultdict(list), defaultdict(list)
    for witness in witnesses:
        rows[witness.sheet, witness.column].append(witness.row)
        columns[witness.sheet, witness.row].append(witness.column)
    for (sheet, column), own in rows.items():
        yield from (Place(sheet, row, column) for row in _around(own))
    if len(rows) > 1 or len(columns) == 1:
        for (sheet, row), own in columns.items():
            yield from (Place(sheet, row, column) for column in _around(own))


def _around(positions: list[int]) -> range:
    return range(min(positions) - FARTHEST_IN_LINE, max(positions) + FARTHEST_IN_LINE)


def _run_read(place: Place, mix: Mix, one: Sum | None) -> Run | None:
    """Return the cells of a formula's counts or, failing that, of its shares."""
    total = mix.total.place if mix.total else None
    shares = sorted(term.share.place for term in one.terms if term.share.place) if one else []
    if mix.kind == "counts" and mix.places:
        run = Run("counts", mix.places, total if total and all(map(total.is_in_line, mix.places)) else None)
    elif mix.places or (one and len(shares) == len(one.terms)):
        run = Run("shares", mix.places or tuple(shares))
    else:
        return None
    return run if len(set(run.places)) > 1 and all(cell.sheet == place.sheet for cell in run.places) else None
