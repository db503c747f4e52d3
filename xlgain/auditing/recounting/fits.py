"""A split's table laid beside the true counts of some raw rows."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from xlgain.auditing.locating.pooling import Row, in_proportion, padded, scaled
from xlgain.auditing.locating.witnesses import chance_of
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.working import NOISE, Mix, Node, Share, Split

from .partitions import Partition
from .rawdata import Rows
from .sources import Population
from .truth import Table, Tally, in_order, in_order_of, matched_order

SHARE_ROUNDING = 0.011
"""How far one typed share may be from the true one. Two decimals, cut and not rounded, are the roughest in use."""
MOST_BRANCHES_UNLABELLED = 40
MOST_VALUES_SPELLED = 4


@dataclass(frozen=True)
class Fit:
    split: Split
    population: Population
    partition: Partition
    counts: tuple[Row, ...]
    """The true counts of each branch, in the order of its own classes."""
    left_out: tuple[Rows, ...]
    """The rows of each value that has no branch."""

    @cached_property
    def mixes(self) -> list[Mix | None]:
        """For each branch, the reading of it that the rows bear out, or else the first."""
        return [
            next((mix for mix in node.mixes[1:] if _is_true(mix, in_order_of(mix, counts))), node.mix)
            for node, counts in zip(self.split.nodes, self.counts, strict=True)
        ]

    @cached_property
    def misfits(self) -> int:
        """The number of branches whose counts are sound in themselves, but not those of the rows."""
        rows = zip(self.mixes, self._ordered_counts, strict=True)
        return sum(not _is_true(mix, counts) for mix, counts in rows if mix and (mix.adds_up or mix.kind == "counts"))

    @cached_property
    def _ordered_counts(self) -> list[Row]:
        """The true counts of each branch, in the order of its reading in `mixes`."""
        rows = zip(self.split.nodes, self.mixes, self.counts, strict=True)
        return [counts if mix is node.mix else in_order_of(mix, counts) for node, mix, counts in rows]

    @property
    def borne_out(self) -> int:
        """The number of branches whose counts, or whose typed impurity, the rows give."""
        return sum(
            _is_borne_out(node, counts, self.split) for node, counts in zip(self.split.nodes, self.counts, strict=True)
        )

    @property
    def has_sizes(self) -> bool:
        """Whether each branch has as many rows as it should."""
        size = len(self.population.rows)
        return all(
            _has_size(node, weight, sum(row), size)
            for (node, weight), row in zip(self.split.branches, self.counts, strict=True)
        )

    @property
    def rows_off(self) -> float:
        """How many rows would have to move to make the table true."""
        rows = [(mix, counts) for mix, counts in zip(self.mixes, self.counts, strict=True) if mix]
        gaps = (abs(a - b) for mix, counts in rows for a, b in zip(_as_counts(mix, counts), counts, strict=False))
        return sum(gaps) / 2

    def table(self) -> Table:
        population = self.population
        branches = zip(self.mixes, self._ordered_counts, self.partition.branches, strict=True)
        rows = [Tally(counts, "rows", mix, population=self._child(own)) for mix, counts, own in branches]
        rows += [Tally(population.count(own), "rows", population=self._child(own)) for own in self.left_out]
        parent = Tally(population.counts, "rows", population=population)
        is_labelled = not (self.partition.is_by_counts and population.conditions)
        return Table(tuple(rows), scaled([sum(row.values) for row in rows], 1), (parent,), "rows", is_labelled)

    def children(self) -> list[Population]:
        return [self._child(rows) for rows in self.partition.branches if rows]

    def _child(self, rows: Rows) -> Population:
        return self.population.child(self.partition.column, self._value(rows) if rows else "that value", rows)

    def _value(self, rows: Rows) -> str:
        table, column = self.population.table, self.partition.column
        if not self.partition.is_by_value:
            numbers = [key for key, own in table.groups(column).items() if isinstance(key, float) and min(own) in rows]
            if numbers:
                return f"{min(numbers):g} to {max(numbers):g}"
        keys = table.keys(column)
        firsts = {keys[row]: row for row in sorted(rows, reverse=True)}
        return " or ".join(
            table.spelling(column, frozenset([row])) for row in sorted(firsts.values())[:MOST_VALUES_SPELLED]
        )


def fit(
    split: Split, population: Population, partition: Partition, class_labels: Sequence[Hashable | None]
) -> Fit | None:
    """Return a split's true counts if its branches are a partition's, unless some of the rows have a blank there."""
    branches = [rows & population.rows for rows in partition.branches]
    rest = population.rows.difference(*branches)
    if rest and not partition.is_by_value:
        return None
    groups = population.table.groups(partition.column).values() if rest else ()
    left_out = [own for rows in groups if (own := rows & rest)]
    if sum(map(len, left_out)) < len(rest) or len(left_out) > len(branches):
        return None
    true = [population.count(rows) for rows in branches]
    mixes = [node.mix for node in split.nodes if node.mix]
    if not split.is_grid:
        counts = [in_order_of(node.mix, row) for node, row in zip(split.nodes, true, strict=True)]
        return Fit(split, population, partition, tuple(counts), tuple(left_out))
    stated = [_as_counts(mix, row) for mix, row in zip(mixes, true, strict=True)]

    def in_this_order(order: Sequence[int]) -> Fit:
        return Fit(split, population, partition, tuple(in_order(row, order) for row in true), tuple(left_out))

    by_labels = None
    if len(set(class_labels)) == len(mixes[0].numbers) and set(class_labels) <= set(population.classes):
        named = [population.classes.index(label) for label in class_labels]
        by_labels = in_this_order(named + [index for index in range(len(population.classes)) if index not in named])
        if not by_labels.misfits:
            return by_labels
    # Classes that are swapped throughout a table change no score.
    by_counts = in_this_order(matched_order(list(zip(*stated, strict=True)), list(zip(*true, strict=True))))
    return by_labels if by_labels and by_counts.misfits else by_counts


def unlabelled(split: Split, population: Population, column: int) -> Partition | None:
    """Return the values of a column, in the order of the branches that have just their counts."""
    groups = population.tallies(column)
    filled = sum(size > 0 for size in split.sizes)
    if not filled <= len(groups) <= MOST_BRANCHES_UNLABELLED or len(groups) > 2 * filled:
        return None
    free = dict(groups)
    branches = []
    for (node, weight), size in zip(split.branches, split.sizes, strict=True):
        fitting = (
            rows
            for rows, counts in free.items()
            if _has_size(node, weight, len(rows), len(population.rows)) and _is_borne_out(node, counts, split)
        )
        rows = next(fitting, None) if size else frozenset()
        if rows is None:
            return None
        free.pop(rows, None)
        branches.append(rows)
    is_rest_pure = all(max(counts) == sum(counts) for counts in free.values())
    return Partition(column, tuple(branches), is_by_value=True, is_by_counts=True) if is_rest_pure else None


def has_mix(mix: Mix, counts: Row) -> bool:
    """Whether a mix has the shares of some counts, as far as its rounding shows."""
    return in_proportion(mix.values, counts, SHARE_ROUNDING if mix.slack else 0.0)


def _as_counts(mix: Mix, true: Row) -> Row:
    return mix.values if mix.kind == "counts" else scaled(mix.values, sum(true))


def _is_true(mix: Mix, counts: Row) -> bool:
    slack = SHARE_ROUNDING * sum(counts) if mix.slack else NOISE
    stated = padded(_as_counts(mix, counts), len(counts))
    return all(same(own, true, slack) for own, true in zip(stated, counts, strict=True))


def _is_borne_out(node: Node, counts: Row, split: Split) -> bool:
    if not node.mixes:
        return chance_of(node.shown if node.shown > 0 else 0.0, split.measure.of(counts)) is not None
    return any(has_mix(mix, counts) for mix in node.mixes)


def _has_size(node: Node, weight: Share | None, size: float, total: float) -> bool:
    if weight is None:
        return node.mix is not None and same(node.mix.size, size)
    return same(weight.value, size / total, weight.slack + NOISE)
