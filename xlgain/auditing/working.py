"""What a sheet states: its nodes, their splits, and the cells that score them. Nothing here is known to be right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2, nan
from typing import Literal, NamedTuple

from xlgain.core import measures

from .cells import Block, Offset, Place, around
from .findings import Quantity
from .tracing.expressions import same

NOISE = 5e-5
"""A difference that four decimals don't show, as from the tiny number that people add to keep a log from 0."""


class Number(NamedTuple):
    """A number on the sheet."""

    value: float
    slack: float = 0.0
    """How far it may be off because it was rounded."""
    place: Place | None = None
    """Its cell, unless it is written inside a formula."""
    is_literal: bool = False
    """Whether it is typed into a formula."""
    summed: Block | None = None
    """The range that it is the sum of."""


class Share(NamedTuple):
    """A class's share of a node, or a branch's share of the rows."""

    value: float
    slack: float = 0.0
    place: Place | None = None
    top: Number | None = None
    bottom: Number | None = None
    """With `top`, the fraction that it was worked out from."""


class Measure(NamedTuple):
    name: Literal["entropy", "gini"] = "entropy"
    base: float = 2.0

    def of(self, counts: Sequence[float]) -> float:
        return measures.gini(counts) if self.name == "gini" else measures.entropy(counts, self.base)

    def term(self, share: float) -> float:
        """Return one class's part of the sum."""
        return share * share if self.name == "gini" else measures.term(share) * self.bit

    @property
    def bit(self) -> float:
        """What one bit comes to in this base."""
        return 1 / log2(self.base)


BITS, GINI = Measure(), Measure("gini")


@dataclass(frozen=True)
class Mix:
    """A node's classes, as the sheet gives them."""

    kind: Literal["counts", "fractions", "shares"]
    """Only counts give the node's size: the fraction 3/4, typed into a formula, may stand for 6 rows of 8."""
    numbers: tuple[Number, ...]
    """A fraction's number is its count, and its place is the cell that shows the share."""
    total: Number | None = None

    @cached_property
    def values(self) -> tuple[float, ...]:
        return tuple(number.value for number in self.numbers)

    @cached_property
    def places(self) -> tuple[Place, ...]:
        """The numbers' cells, if each has one."""
        places = tuple(number.place for number in self.numbers if number.place)
        return places if len(places) == len(self.numbers) else ()

    @cached_property
    def shape(self) -> tuple[Offset, ...]:
        """Where its cells stand from the first."""
        return tuple(self.places[0].offset(place) for place in self.places)

    @cached_property
    def size(self) -> float:
        return sum(self.values)

    @property
    def slack(self) -> float:
        """How far its shares may be off, all together."""
        return sum(number.slack for number in self.numbers) if self.kind == "shares" else 0.0

    @cached_property
    def adds_up(self) -> bool:
        """Whether the counts come to their total, or the shares to 1."""
        if self.kind == "shares":
            return same(self.size, 1, self.slack + NOISE)
        rounding = sum(number.slack for number in self.numbers)
        return self.total is None or same(self.size, self.total.value, rounding + self.total.slack + NOISE)


@dataclass(frozen=True, eq=False)
class Node:
    """One impurity of the working. Two nodes are equal only if they are the same occurrence."""

    home: Place
    """Where a reader finds it: at its own cell, or else at its first count, or else in the formula that holds it."""
    mixes: tuple[Mix, ...] = ()
    """What it may be the impurity of, likeliest first; nothing, if only its value is given."""
    measure: Measure | None = None
    place: Place | None = None
    """The cell that shows it, if it has one."""
    shown: float = nan
    is_worked: bool = False
    """Whether a formula works it out from its mix."""
    is_assumed: bool = False
    """Whether only the cells like it say that its cell is an impurity."""

    @cached_property
    def mix(self) -> Mix | None:
        return self.mixes[0] if self.mixes else None


class Branch(NamedTuple):
    node: Node
    weight: Share | None = None
    """None where the node's own size gives it."""


@dataclass(frozen=True, eq=False)
class Split:
    """The branches of one attribute."""

    branches: tuple[Branch, ...]
    is_whole: bool = False
    """Whether something other than its own formula shows that no branch is missing."""

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(branch.node for branch in self.branches)

    @cached_property
    def sizes(self) -> tuple[float, ...]:
        """Each branch's rows or, if the sheet gives only weights, its weight."""
        return tuple(weight.value if weight else node.mix.size if node.mix else 0.0 for node, weight in self.branches)

    @cached_property
    def weights(self) -> tuple[float, ...]:
        total = sum(self.sizes) or 1.0
        return tuple(size / total for size in self.sizes)

    @cached_property
    def measure(self) -> Measure:
        """The measure that most of its branches use. Where bases differ, bits are meant."""
        used = [node.measure for node in self.nodes if node.measure]
        telling = [node.measure for node in self.nodes if node.measure and node.shown > 0] or used or [BITS]
        name = Counter(measure.name for measure in telling).most_common(1)[0][0]
        bases = {measure.base for measure in telling if measure.name == name}
        return Measure(name, bases.pop() if len(bases) == 1 else 2.0)

    @cached_property
    def box(self) -> Block:
        """The cells that its impurities take up, with the counts that stand in line with them."""
        counts = [place for node in self.nodes if node.mix for place in node.mix.places if place.is_in_line(node.home)]
        return around([*(node.home for node in self.nodes), *counts])

    @cached_property
    def is_grid(self) -> bool:
        """Whether every branch lists all the classes in one order, as a grid of cells does."""
        shapes = {node.mix.shape if node.mix else () for node in self.nodes}
        return len(shapes) == 1 and () not in shapes

    @cached_property
    def class_totals(self) -> tuple[float, ...] | None:
        """What its classes add up to, if it is a grid of counts."""
        if not self.is_grid or any(node.mixes[0].kind != "counts" for node in self.nodes):
            return None
        return tuple(measures.pooled([node.mixes[0].values for node in self.nodes]))

    @cached_property
    def is_counted(self) -> bool:
        return all(branch.weight is None for branch in self.branches)


@dataclass(frozen=True)
class Score:
    """A cell that is meant as a split's weighted impurity, gain, SplitInfo or gain ratio."""

    place: Place
    quantity: Quantity
    splits: tuple[Split, ...]
    """The splits that it may belong to."""
    parent: Node | None = None
    """What a gain starts from, if its formula says."""
    known: float = 1.0
    """The share of the node's rows whose value is known, by which C4.5 multiplies the gain."""
    is_evident: bool = True
    """Whether it is surely meant so. If not, it can be confirmed but not accused."""
    has_model: bool = False
    """Whether it stands where a like table has a sound formula, or at the end of its table's worked parts."""


@dataclass(frozen=True)
class Working:
    """All the working that was found in a workbook."""

    nodes: Mapping[Place, Node]
    """Those that have a cell."""
    splits: Sequence[Split]
    scores: Mapping[Place, Score]
    weights: Mapping[Node, Share]
    """The weight that a formula gives each branch."""
    parts: Mapping[Place, Node]
    """The cells whose formulas weight one branch's impurity."""
    unread: Mapping[Place, Quantity]
    """The formulas that combine impurities in some other way."""

    @cached_property
    def cells(self) -> dict[Node, Place]:
        """The cell of each node that has one."""
        return {node: place for place, node in self.nodes.items()}

    @cached_property
    def all_nodes(self) -> list[Node]:
        """Those that have a cell, and the branches that have none."""
        return list(dict.fromkeys([*self.nodes.values(), *(node for split in self.splits for node in split.nodes)]))
