"""Every cell that is meant as a node's impurity, and the classes that it may be the impurity of."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from xlgain.auditing.cells import Place
from xlgain.auditing.recognising.impurities import COMMON_VALUES, Impurities
from xlgain.auditing.tracing.expressions import cells_read
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import IMPURITIES, Labels
from xlgain.auditing.working import Measure, Mix, Node

from .lone import lone_nodes
from .patterns import Pattern, Patterns
from .pooling import is_form_of, profile
from .register import Register
from .runs import KINDS, NEARBY, Runs
from .typed import adds_typed
from .witnesses import Column, is_rounding_of

NEXT_CELL = 2
"""Two cells of a list are at most this far apart."""
BESIDE = 4
"""A typed number that is further than this from its counts, and not in line with them, must equal their impurity."""
OUTDONE = 3
"""A pattern gives way to one that fits this many times as many cells."""

NodeColumn = Column[Pattern, Mix]


def find_nodes(tracer: Tracer, labels: Labels, impurities: Impurities, runs: Runs) -> dict[Place, Node]:
    """Return the nodes that have a cell of their own. Others come to light in the formulas that use them."""
    register = Register(tracer, labels, impurities, runs)
    _Assignment(register, Patterns(register)).run()
    for node in lone_nodes(register):
        register.nodes.setdefault(node.home, node)
    return register.with_empty_classes(register.nodes)


def _in_order(found: list[NodeColumn]) -> list[NodeColumn]:
    """A row of counts, shares and terms fits three ways. The counts say the most, unless they fit far fewer rows."""
    best = {place: len(one.fitting) for one in sorted(found, key=lambda one: len(one.fitting)) for place in one.fitting}

    def rank(column: NodeColumn) -> tuple[bool, bool, int]:
        is_outdone = all(best[place] > OUTDONE * len(column.fitting) for place in column.fitting)
        return column.is_lone, is_outdone, KINDS.index(column.pattern.shape.kind)

    return sorted(found, key=rank)


class _Assignment:
    """Reads each cell as the best attested column has it, unless its own formula makes better sense."""

    def __init__(self, register: Register, patterns: Patterns) -> None:
        self._register = register
        self._nodes = register.nodes
        self._tracer = register.tracer
        self._cited = {one.pattern for one in patterns.cited}
        self._columns = _in_order(patterns.columns())
        sums = [one for one in register.attempts.values() if len(one.terms) > 1 or one.terms[0].product.path]
        self._attempted = {term.share.place for one in sums for term in one.terms}
        self._placed: set[Place] = set()

    def run(self) -> None:
        """A cell that repeats another's run, or that shows a common value, waits for a better attested column."""
        for column in self._columns:
            self._take(sorted(place for place in column.fitting if self._is_telling(place, column)), column)
        for column in self._columns:
            self._take([place for place in column.fitting if not self._is_repeat(place, column)], column)
            self._take(column.odd, column)
        for column in (column for column in self._columns if not column.is_lone):
            self._take([place for place in column.fitting if self._is_exact(place, column)], column)

    def _take(self, places: Iterable[Place], column: NodeColumn) -> None:
        for place in (place for place in places if place not in self._placed):
            is_odd = place in column.odd
            mix, measure = (column.odd if is_odd else column.fitting)[place], column.pattern.measure
            cited = self._mixes_read(place)
            is_same = any(is_form_of(mix, own) and own.adds_up for own in cited)
            if cited:
                fits = is_same or self._overrules_formula(place, mix, column)
            else:
                fits = self._fits_number(place, mix, column)
            if fits:
                self._placed.add(place)
                self._register.add(self._node(place, mix, measure, is_same, is_odd), mix, measure)

    def _mixes_read(self, place: Place) -> tuple[Mix, ...]:
        formula = self._nodes.get(place) or self._register.attempts.get(place)
        return formula.mixes if formula else ()

    def _node(self, place: Place, mix: Mix, measure: Measure, is_same: bool, is_odd: bool) -> Node:
        cited = [own for own in self._mixes_read(place) if own.adds_up]
        rivals = [own for own in cited if own.kind != "counts" and not is_form_of(mix, own)]
        mixes = (mix, *rivals) if mix.adds_up else (*cited, mix)
        if node := self._nodes.get(place):
            own = node.mixes[0]
            has_all_counts = is_same and own.kind == "counts" and len(mix.numbers) <= len(own.numbers)
            return node if has_all_counts else replace(node, mixes=mixes)
        attempt, shown = self._register.attempts.get(place), self._tracer.body(place).value
        measure = attempt.measure if attempt and attempt.is_sound else measure
        return Node(place, mixes, measure, place, shown, is_worked=bool(attempt), is_assumed=is_odd and not is_same)

    def _overrules_formula(self, place: Place, mix: Mix, column: NodeColumn) -> bool:
        """Whether a formula is meant for a column's run, though it reads other numbers."""
        node = self._nodes.get(place)
        if node and node.mixes[0].kind == "counts" and not self._is_borrowed(node):
            return False
        if place not in column.odd:
            return True
        if node and self._has_own_run(node):
            return False
        return self._is_within_sight(place, column) and self._is_free(place, mix, column)

    def _fits_number(self, place: Place, mix: Mix, column: NodeColumn) -> bool:
        """Whether a cell that reads no classes is meant for a column's run. Sharing part of a run is never sound."""
        if place in self._register.run_of or not self._register.is_apart(mix.places):
            return False
        is_common = self._tracer.body(place).value in COMMON_VALUES
        if is_common and mix.kind == "shares" and not mix.adds_up:
            return False
        if (is_common or place in column.odd) and not self._is_within_sight(place, column):
            return False
        if place in column.odd:
            return self._attempted.isdisjoint(mix.places) and self._is_free(place, mix, column)
        is_beside = all(map(place.is_in_line, mix.places)) or min(map(place.distance, mix.places)) <= BESIDE
        return is_beside or self._is_exact(place, column)

    def _has_own_run(self, node: Node) -> bool:
        """Whether the fractions typed into a sound formula stand nearby as counts that have no other impurity."""
        runs, own = self._register.runs, node.mixes[0]
        full = (runs.mix(run) for run in runs.near(node.home) if run.kind == "counts" and run.is_full)
        equal = (mix for mix in full if mix and profile(mix.values) == profile(own.values))
        return own.kind == "fractions" and any(not self._is_used(mix, node.measure) for mix in equal)

    def _is_used(self, mix: Mix, measure: Measure | None) -> bool:
        return any(self._register.users(cell, measure) for cell in mix.places)

    def _is_within_sight(self, place: Place, column: NodeColumn) -> bool:
        """Whether a run is near its cell, or the next cell has its run just as far off. Else it is any table's."""
        offsets = column.pattern.shape.offsets
        if all(not rows for rows, _ in offsets) or min(max(map(abs, offset)) for offset in offsets) <= NEARBY:
            return True
        return any(0 < place.distance(other) <= NEXT_CELL and not self._is_common(other) for other in column.fitting)

    def _is_free(self, place: Place, mix: Mix, column: NodeColumn) -> bool:
        """Whether a run has no impurity yet, and is plainly the one that belongs to an odd cell."""
        if self._is_used(mix, column.pattern.measure) or not self._may_stand_for(place, mix):
            return False
        is_in_column = any(map(place.is_in_line, column.fitting))
        if not is_in_column and (place in self._nodes or not mix.adds_up):
            return False
        if mix.places and all(map(place.is_in_line, mix.places)):
            return True
        is_varied = len({mix.values for mix in column.fitting.values()}) > 1
        is_cited = column.pattern in self._cited and place not in self._nodes
        return (is_varied or is_cited) and not self._register.runs.is_cut_short(mix)

    def _may_stand_for(self, place: Place, mix: Mix) -> bool:
        """Whether a cell is typed, or has a formula that could be a try at the impurity of a run."""
        body, impurities = self._tracer.body(place), self._register.impurities
        if body.op == "constant" or place in impurities.sums or adds_typed(body):
            return True
        if body.op == "ref" and self._register.labels.quantity(place) in IMPURITIES:
            return True
        read, own = cells_read(body), {*mix.places, mix.total.place if mix.total else None}
        return len(read & own) > 1 and (place not in impurities.later or len(read - own) < 2)

    def _is_common(self, place: Place) -> bool:
        return not self._tracer.cells.formula(place) and self._tracer.body(place).value in COMMON_VALUES

    def _is_telling(self, place: Place, column: NodeColumn) -> bool:
        shape = column.pattern.shape
        is_row_of_counts = shape.kind == "counts" and all(not rows for rows, _ in shape.offsets)
        is_contested = not is_row_of_counts or any(place in other.odd for other in self._columns if not other.is_lone)
        if column.is_lone and not self._tracer.cells.formula(place) and is_contested:
            return False
        return not (self._is_common(place) or self._is_repeat(place, column) or place in self._register.attempts)

    def _is_exact(self, place: Place, column: NodeColumn) -> bool:
        body = self._tracer.body(place)
        return bool(body.args) or is_rounding_of(body.value, column.pattern.measure.of(column.fitting[place].values))

    def _is_repeat(self, place: Place, column: NodeColumn) -> bool:
        """Whether another cell has the impurity of a cell's run already."""
        cells, node = column.fitting[place].places, self._nodes.get(place)
        own = node.mixes[0].places if node else ()
        return bool(cells) and all(self._register.users(cell, column.pattern.measure) > (cell in own) for cell in cells)

    def _is_borrowed(self, node: Node) -> bool:
        """Whether a sound formula reads the counts of another cell's node."""
        cells = node.mixes[0].places
        return bool(cells) and all(self._register.users(cell, node.measure) > 1 for cell in cells)
