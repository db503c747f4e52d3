"""What a typed cell comes to when it is worked from the cells before it, as they stand."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import isnan, nan
from typing import NamedTuple

from xlgain.auditing.cells import Place
from xlgain.auditing.findings import Quantity
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.pooling import in_proportion
from xlgain.auditing.recounting.fits import SHARE_ROUNDING
from xlgain.auditing.recounting.sources import Population
from xlgain.auditing.recounting.truth import Tally, Truth
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.working import Node, Score, Split, Working
from xlgain.core import measures

from .meanings import Meaning, Meanings
from .steps import Role, Step, class_step


class Worked(NamedTuple):
    value: float
    inputs: frozenset[Place] = frozenset()


def _joined(value: float, *parts: Worked) -> Worked:
    return Worked(value, frozenset().union(*(part.inputs for part in parts)))


def _has_rows(tallies: Sequence[Tally], rows: Population | None) -> bool:
    """Whether a branch of another table is of the same rows, as far as that is known, and not just as many."""
    return rows is None or any(
        one.population and (one.population.table, one.population.rows) == (rows.table, rows.rows) for one in tallies
    )


class Shown:
    """Each method returns a step's result on the sheet's own cells. A number with no cell has its true value."""

    def __init__(
        self,
        working: Working,
        steps: Mapping[Place, Step],
        truth: Truth,
        meanings: Meanings,
        parents: Parents,
        tracer: Tracer,
    ) -> None:
        self._truth = truth
        self._meanings = meanings
        self._parents = parents
        self._tracer = tracer
        self._steps = {step.key: (place, step.scale) for place, step in steps.items()}
        self._cells = working.cells
        self._branches = {node for split in working.splits for node in split.nodes}
        self._scores: dict[tuple[Quantity, Split], list[Place]] = defaultdict(list)
        for score in working.scores.values():
            self._scores[score.quantity, score.splits[0]].append(score.place)

    def of(self, place: Place, subject: Node | Score | Step) -> list[Worked]:
        if isinstance(subject, Node):
            return [self._from_terms(subject), self._from_counts(subject)]
        if isinstance(subject, Step):
            step = self._worked_step(*subject.key)
            return [step._replace(value=step.value * subject.scale)]
        worked = [self._worked_score(subject, subject.quantity, split, place) for split in subject.splits]
        # A score that stands again further from its table may be a copy of the first.
        first = self.cell_of_score(subject.quantity, subject.splits[0], subject.splits[0].nodes[-1].home)
        return worked if first in (None, place) else [*worked, self._cell(first)]

    def _cell(self, place: Place, scale: float = 1.0) -> Worked:
        return Worked(self._tracer.body(place).value / scale, frozenset([place]))

    def _step(self, role: Role, owner: Node | Split, index: int) -> Worked:
        cell = self._steps.get((role, owner, index))
        return self._cell(*cell) if cell else self._worked_step(role, owner, index)

    def _worked_step(self, role: Role, owner: Node | Split, index: int) -> Worked:
        if isinstance(owner, Split):
            if role == "part":
                weight, impurity = self._step("weight", owner, index), self.impurity(owner.nodes[index])
                return _joined(weight.value * impurity.value if weight.value else 0.0, weight, impurity)
            return self._weight(owner, index)
        if role != "share":
            share = self._step("share", owner, index)
            return share._replace(value=class_step(role, share.value, self._meanings.measure(owner)))
        mix = owner.mix
        if mix is None or mix.kind != "counts" or not mix.places or not mix.size:
            return Worked(nan)
        total = mix.total if mix.total and mix.total.place and mix.total.value else None
        return Worked(mix.values[index] / (total.value if total else mix.size), self._counts(owner))

    def _counts(self, node: Node) -> frozenset[Place]:
        mix = node.mix
        if mix is None:
            return frozenset()
        return frozenset([*mix.places, mix.total.place] if mix.total and mix.total.place else mix.places)

    def _weight(self, split: Split, index: int) -> Worked:
        table = self._truth.tables.get(split)
        if table and not (split.is_counted and all(node.mix and node.mix.places for node in split.nodes)):
            return Worked(table.weights[index])
        weight = split.branches[index].weight
        return Worked(
            weight.value if weight else split.weights[index], frozenset().union(*map(self._counts, split.nodes))
        )

    def _from_terms(self, node: Node) -> Worked:
        terms = [self._step("term", node, index) for index in range(len(node.mix.numbers) if node.mix else 0)]
        total = sum(term.value for term in terms) if terms else nan
        return _joined(1 - total if self._meanings.measure(node).name == "gini" else total, *terms)

    def _from_counts(self, node: Node) -> Worked:
        if node.mix is None or not node.mix.places:
            return Worked(nan)
        return Worked(self._meanings.measure(node).of(node.mix.values), self._counts(node))

    def impurity(self, node: Node) -> Worked:
        if node in self._cells:
            return self._cell(self._cells[node])
        if not isnan((counted := self._from_counts(node)).value):
            return counted
        true = self._meanings.of_node(node).expected
        return Worked(node.shown if true is None else true)

    def _score(self, score: Score, quantity: Quantity, split: Split, near: Place) -> Worked:
        place = self.cell_of_score(quantity, split, near)
        return self._cell(place) if place else self._worked_score(score, quantity, split, near)

    def _worked_score(self, score: Score, quantity: Quantity, split: Split, near: Place) -> Worked:
        branches = range(len(split.nodes))
        if quantity == "weighted":
            parts = [self._step("part", split, index) for index in branches]
            table = self._truth.tables.get(split)
            is_short = table is not None and len(table.rows) > len(parts)
            return _joined(nan if is_short else sum(part.value for part in parts), *parts)
        if quantity == "split_info":
            weights = [self._step("weight", split, index) for index in branches]
            bits = sum(measures.term(weight.value) for weight in weights)
            return _joined(bits * self._meanings.measure(split).bit, *weights)
        if quantity == "gain":
            parent, weighted = self._parent(score, split), self._score(score, "weighted", split, near)
            return _joined(score.known * (parent.value - weighted.value), parent, weighted)
        gain, divisor = (self._score(score, part, split, near) for part in ("gain", "split_info"))
        return _joined(measures.ratio(gain.value, divisor.value), gain, divisor)

    def parent_for(self, place: Place, meaning: Meaning) -> Node | None:
        """Return the node over the split that a cell belongs to, if the sheet has it."""
        subject, split = meaning.subject, meaning.split
        if split is None:
            return None
        return self.parent_of(subject if isinstance(subject, Score) else Score(place, "gain", (split,)), split)

    def parent_of(self, score: Score, split: Split) -> Node | None:
        """Return the node that a gain should start from, if the sheet has it."""
        table = self._truth.tables.get(split)
        nodes = [node for node in (score.parent, *self._parents.of(split)) if node and score.quantity != "split_info"]
        if table is None:
            return nodes[0] if nodes else None
        measure = self._meanings.measure(split)
        rows = table.parents[0].population if table.parents else None
        nodes.sort(key=lambda node: (node is not score.parent, node not in self._cells, node in self._branches))
        for node in nodes:
            tallies = self._truth.nodes.get(node, ())
            if node in self._branches and node is not score.parent and not _has_rows(tallies, rows):
                continue
            is_true = any(
                in_proportion(own.values, one.values, 0.0 if own.is_counted else SHARE_ROUNDING)
                for own in tallies
                for one in table.parents
            )
            if is_true and self._meanings.measure(node) == measure:
                return node
        return None

    def _parent(self, score: Score, split: Split) -> Worked:
        table = self._truth.tables.get(split)
        if node := self.parent_of(score, split):
            return self.impurity(node)
        return Worked(self._meanings.measure(split).of(table.parents[0].values) if table and table.parents else nan)

    def sources(self, place: Place, score: Score) -> list[tuple[float, Place | None]]:
        """Return the numbers that a score is worked from, each with its cell."""
        found = []
        for split in score.splits:
            found += [self._parent(score, split), *map(self.impurity, split.nodes)]
            earlier: tuple[Quantity, ...] = ("gain", "split_info") if score.quantity == "gain_ratio" else ("weighted",)
            found += [self._score(score, quantity, split, place) for quantity in earlier]
        cells = [next(iter(one.inputs)) if len(one.inputs) == 1 else None for one in found]
        return [(one.value, cell) for one, cell in zip(found, cells, strict=True) if cell != place]

    def cell_of(self, role: Role, owner: Node | Split, index: int) -> Place | None:
        place, scale = self._steps.get((role, owner, index), (None, 1.0))
        return place if scale == 1 else None

    def cell_of_node(self, node: Node) -> Place | None:
        return self._cells.get(node)

    def cell_of_score(self, quantity: Quantity, split: Split, near: Place) -> Place | None:
        return min(self._scores.get((quantity, split), ()), key=near.distance, default=None)
