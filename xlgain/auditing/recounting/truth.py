"""The true counts of each node and split, as far as the workbook proves them, and what each rests on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from xlgain.auditing.findings import Basis
from xlgain.auditing.locating.pooling import Row, scaled
from xlgain.auditing.working import Mix, Node, Split

from .sources import Population


@dataclass(frozen=True)
class Tally:
    """A node's true counts, or shares."""

    values: Row
    """In the order of `mix`, and then any classes that it lacks."""
    basis: Basis
    mix: Mix | None = None
    """The sheet's own numbers for them."""
    is_counted: bool = True
    population: Population | None = None
    """The rows that they were recounted from."""

    @property
    def source(self) -> str:
        return self.population.description if self.population else ""

    @classmethod
    def stated(cls, mix: Mix) -> Tally:
        return cls(mix.values, "stated", mix, mix.kind != "shares")


@dataclass(frozen=True)
class Table:
    """A split's true counts."""

    rows: tuple[Tally, ...]
    """In the order of its branches, and then any that it lacks."""
    weights: Row
    parents: tuple[Tally, ...]
    """What the rows add up to. There are several where the order of their classes is unknown."""
    basis: Basis
    is_labelled: bool = False
    """Whether it was recounted from all the rows, or its labels tie it to its own."""


class Fault(NamedTuple):
    """Why a node or a split has no true counts."""

    message: str
    cause: str | None = None
    """The slip, if its numbers certainly break a law. None means only that they can't be confirmed."""
    is_of_gain: bool = False
    """Whether it takes the parent to show it."""


@dataclass
class Truth:
    nodes: dict[Node, tuple[Tally, ...]] = field(default_factory=dict)
    """A node has several tallies where the sheet can be read in several ways."""
    tables: dict[Split, Table] = field(default_factory=dict)
    faults: dict[Node | Split, Fault] = field(default_factory=dict)

    def correct(self, split: Split, rows: Sequence[Tally], parent: Tally) -> None:
        """Record the counts that the sheet's totals prove for a table and its branches."""
        self.tables[split] = Table(tuple(rows), scaled([sum(row.values) for row in rows], 1), (parent,), "margins")
        self.nodes.update({node: (row,) for node, row in zip(split.nodes, rows, strict=True)})


def matched_order(stated: Sequence[Sequence[float]], true: Sequence[Sequence[float]]) -> list[int]:
    """Return the true class that each stated one is nearest to, and then the rest. Each is a column of numbers."""
    if list(map(tuple, stated)) == list(map(tuple, true[: len(stated)])):
        return list(range(len(true)))
    pairs = sorted(
        product(range(len(stated)), range(len(true))),
        key=lambda pair: (
            sum(abs(a - b) for a, b in zip(stated[pair[0]], true[pair[1]], strict=False)),
            pair[0] != pair[1],
        ),
    )
    chosen: dict[int, int] = {}
    for own, other in pairs:
        if own not in chosen and other not in chosen.values():
            chosen[own] = other
    order = [chosen.get(own, -1) for own in range(len(stated))]
    return order + [other for other in range(len(true)) if other not in order]


def in_order(counts: Sequence[float], order: Sequence[int]) -> Row:
    return tuple(counts[index] if index >= 0 else 0.0 for index in order)


def in_order_of(mix: Mix | None, counts: Sequence[float]) -> Row:
    """Return true counts in the order of a mix's own."""
    if mix is None:
        return tuple(counts)
    is_in_rows = mix.kind == "counts" or (mix.kind == "fractions" and not mix.adds_up)
    stated = mix.values if is_in_rows else scaled(mix.values, sum(counts))
    return in_order(counts, matched_order([[value] for value in stated], [[count] for count in counts]))
