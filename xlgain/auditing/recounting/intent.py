"""Whether a table that some raw rows don't bear out is meant to count them all the same."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.pooling import Row, in_proportion, poolings, profile, stated_rows
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.words import mentions
from xlgain.auditing.working import Split, Working

from .fits import SHARE_ROUNDING, Fit
from .naming import Names
from .parents import cited_parents
from .partitions import Partitions
from .sources import Population

FEW_ROWS_OFF = 0.1
"""A miscount moves at most this share of a node's rows, or one row. Another sample differs by more."""
OTHER_SIZE = 2 * FEW_ROWS_OFF
"""A table whose size is off by more than this share of the rows, and one row, looks like another sample."""

Near = Mapping[Split, list[Fit]]
"""For each table, the rows that its labels point to."""


class Intent:
    def __init__(
        self,
        working: Working,
        parents: Parents,
        roots: Sequence[Population],
        partitions: Partitions,
        names: Names,
        accepted: Mapping[Split, Fit],
    ) -> None:
        """`accepted` is read afresh for each question, because it grows as tables are recounted."""
        self._working = working
        self._parents = parents
        self._roots = roots
        self._partitions = partitions
        self._names = names
        self._cited = cited_parents(working)
        self._accepted = accepted
        self.totals = cache(self._totals)
        self.siblings = cache(self._siblings)

    def has_totals(self, split: Split, population: Population) -> bool:
        slack = 0.0 if split.is_counted else SHARE_ROUNDING
        return any(in_proportion(population.counts, one, slack) for one in self.totals(split))

    def is_taken(self, found: Fit) -> bool:
        """Whether another problem's table is true of these rows and this column, so that this one counts others."""
        alike = (one for one in self._accepted.values() if _is_true_of(one, found.population))
        same_cut = (one for one in alike if set(one.partition.branches) == set(found.partition.branches))
        return any(one.split not in self.siblings(found.split) for one in same_cut)

    def is_meant(self, found: Fit, near: Near) -> bool:
        if self._counts_something_else(found):
            return False
        return self._is_meant_for_child(found) if found.population.conditions else self._is_meant_for_root(found, near)

    def _counts_something_else(self, found: Fit) -> bool:
        population, split = found.population, found.split
        if found.misfits and not self.has_classes(found):
            return True
        if found.misfits > 1 and _is_other_size(found):
            return True
        if found.misfits and found.left_out and self._parents.of(split):
            return True
        if _is_mostly_right(found):
            return False
        # Bins and groups of values can be meant in more ways than their labels say.
        is_grouped = len(population.groups(found.partition.column)) > len(split.nodes) + len(found.left_out)
        return is_grouped or not found.partition.is_by_value or not split.is_counted

    def _is_meant_for_child(self, found: Fit) -> bool:
        is_vouched = self._is_vouched(found)
        is_sized = found.split.is_counted or found.has_sizes or (is_vouched and not found.misfits)
        if not is_sized or not self.has_totals(found.split, found.population):
            return False
        return is_vouched or (self._is_titled(found) and _is_mostly_right(found))

    def _is_meant_for_root(self, found: Fit, near: Near) -> bool:
        population, split = found.population, found.split
        firsts = [near[other][0] for other in self.siblings(split) if near.get(other)]
        others = [one for one in firsts if one.population is population]
        wrongly_sized = sum(not one.has_sizes for one in (found, *others))
        is_close = found.rows_off <= max(1, FEW_ROWS_OFF * len(population.rows))
        if not self.has_totals(split, population):
            is_stray = not self._parents.of(split) and bool(self._parents.with_counts(population.counts))
            # Some people copy out each node's rows, and a table is then near several of those copies.
            is_alone = (
                len({root.table for root in self._roots if root.table.headings == population.table.headings}) == 1
            )
            is_close = is_close and (is_alone or population.table.is_given)
            return is_close and (not wrongly_sized or (is_stray and _is_mostly_right(found)))
        if self._is_vouched(found):
            return True
        is_another_sample = wrongly_sized > max(1, len(others) / 2)
        return not is_another_sample and (_is_mostly_right(found) or is_close)

    def _is_vouched(self, found: Fit) -> bool:
        """Whether another table of the same node is true of these rows."""
        fits = map(self._accepted.get, self.siblings(found.split))
        return any(_is_true_of(one, found.population) for one in fits if one)

    def _is_titled(self, found: Fit) -> bool:
        """Whether the text above a table names the values that lead to its node."""
        titles = self._names.titles(found.split)
        return all(any(mentions(title, value) for title in titles) for _, value in found.population.conditions)

    def has_classes(self, found: Fit) -> bool:
        """Whether the class column is the one that the table's labels name, or else the last or the user's."""
        population = found.population
        confirmed = [
            one.population for one in self._accepted.values() if not one.misfits and not one.partition.is_by_counts
        ]
        if any(one.table is population.table and one.target == population.target for one in confirmed):
            return True
        labels = set(self._partitions.class_labels(found.split.nodes[0]))
        roots = [root for root in self._roots if root.table is population.table]
        named = {root.target for root in roots if len(labels.intersection(root.classes)) > 1}
        if population.target in named:
            return self.has_totals(found.split, population) or population.is_last
        return population.is_last and not named

    def _totals(self, split: Split) -> list[Row]:
        """Return the class totals that a split has, by its own rows and by its parents."""
        parents, rows = self._parents.of(split)[:1], stated_rows(split)
        totals = [node.mix.values for node in (*parents, *self._cited[split]) if node.mix]
        if rows and (split.is_grid or not parents):
            totals += poolings(rows, 0, is_in_order=True) or []
        return totals

    def _siblings(self, split: Split) -> list[Split]:
        return [other for other in self._working.splits if other is not split and self._are_siblings(split, other)]

    def _are_siblings(self, split: Split, other: Split) -> bool:
        if self._cited[split] and self._cited[other]:
            first, second = self._cited[split][0], self._cited[other][0]
            return first is second or (same(first.shown, second.shown) and first.home.sheet == second.home.sheet)
        if split.box.sheet != other.box.sheet:
            return False
        return not set(map(profile, self.totals(split))).isdisjoint(map(profile, self.totals(other)))


def _is_other_size(found: Fit) -> bool:
    counted = [node.mix.size for node in found.split.nodes if node.mix and node.mix.kind == "counts"]
    if len(counted) < len(found.split.nodes) and not found.split.is_counted:
        return False
    size = sum(found.split.sizes if found.split.is_counted else counted) + sum(map(len, found.left_out))
    return abs(size - len(found.population.rows)) > OTHER_SIZE * len(found.population.rows) + 1


def _is_true_of(found: Fit, population: Population) -> bool:
    return found.population.table is population.table and found.population.rows == population.rows and not found.misfits


def _is_mostly_right(found: Fit) -> bool:
    return found.has_sizes or 2 * found.misfits <= len(found.split.nodes)
