"""Recounting the working's tables from the raw rows.

A table that is true of some rows is confirmed. One that isn't is corrected only if it is plainly meant to count them:
people also work on samples, folds and other versions of the data.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from xlgain.auditing.findings import spelled
from xlgain.auditing.locating.lines import COMPACT
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.pooling import Row, in_proportion, profile
from xlgain.auditing.words import mentions
from xlgain.auditing.working import Node, Split, Working

from .children import Children
from .fits import SHARE_ROUNDING, Fit, fit, has_mix, unlabelled
from .intent import FEW_ROWS_OFF, Intent, Near
from .naming import Names
from .parents import cited_parents, stale_parents
from .partitions import Partition, Partitions
from .sources import Population
from .stated import sound_mix
from .truth import Fault, Tally, Truth, in_order_of

MOST_PARENTS = 2
"""Of the nodes that a table adds up to, only the first few are taken to be of its rows."""


@dataclass(frozen=True)
class Recount:
    truth: Truth = field(default_factory=Truth)
    fits: dict[Split, Fit] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def recount(
    working: Working, parents: Parents, roots: Sequence[Population], partitions: Partitions, names: Names
) -> Recount:
    return _Recounting(working, parents, roots, partitions, names).run()


class _Recounting:
    def __init__(
        self, working: Working, parents: Parents, roots: Sequence[Population], partitions: Partitions, names: Names
    ) -> None:
        self._working = working
        self._parents = parents
        self._roots = roots
        self._partitions = partitions
        self._names = names
        self._cited = cited_parents(working)
        self._children = Children(roots)
        self._result = Recount()
        self._intent = Intent(working, parents, roots, partitions, names, self._result.fits)

    def run(self) -> Recount:
        if not self._roots:
            return self._result
        near: dict[Split, list[Fit]] = {}
        splits = [split for split in self._working.splits if len(split.nodes) > 1 and _counts_whole_rows(split)]
        for split in sorted(splits, key=lambda split: -sum(split.sizes)):
            exact, near[split] = self._search(split)
            if exact:
                self._accept(exact)
        for split, fits in near.items():
            if split not in self._result.fits and fits:
                self._judge_near(fits, near)
        self._recount_parents()
        self._note_unused_data()
        return self._result

    def _search(self, split: Split) -> tuple[Fit | None, list[Fit]]:
        """Return the rows that a table is true of, or else those that its labels point to."""
        labels = self._partitions.class_labels(split.nodes[0])
        near: list[Fit] = []
        is_correctable = not self._counts_itself(split)
        for population in dict.fromkeys(self._populations(split)):
            if not is_correctable and not self._intent.has_totals(split, population):
                continue
            named = self._named(split, population)
            partitions = self._partitions.of(split, population.table, population.target, named)
            tried = (one for one in partitions if is_correctable or _has_sizes(split, population, one))
            own = []
            for found in filter(None, (fit(split, population, one, labels) for one in tried)):
                if _is_exact(found):
                    return found, []
                own.append(found)
            for column in named if own and named else population.categories():
                cut = unlabelled(split, population, column)
                by_counts = fit(split, population, cut, labels) if cut else None
                if by_counts and not by_counts.misfits:
                    return by_counts, []
            if is_correctable:
                near += own
        return None, near

    def _populations(self, split: Split) -> Iterator[Population]:
        """Yield the rows that have as many as a split or its parent, or the same mix of classes."""
        totals = self._intent.totals(split)
        sizes = {sum(total) for total in totals} | {sum(split.sizes)}
        sizes |= {weight.bottom.value for _, weight in split.branches if weight and weight.bottom}
        for root in self._roots:
            is_alike = not split.is_counted and any(in_proportion(root.counts, one, SHARE_ROUNDING) for one in totals)
            is_near = split.is_counted and abs(sum(split.sizes) - len(root.rows)) <= FEW_ROWS_OFF * len(root.rows) + 1
            if is_alike or is_near or len(root.rows) in sizes:
                yield root
        if any(max(sizes) < len(root.rows) for root in self._roots):
            self._children.cut_roots()
        for total in dict.fromkeys(map(profile, totals)):
            yield from self._children.with_totals(total)

    def _named(self, split: Split, population: Population) -> list[int]:
        """Return the columns whose heading is in a split's name."""
        labels, headings = self._names.around(split), population.table.headings
        named = [column for column, heading in enumerate(headings) if any(mentions(label, heading) for label in labels)]
        return [column for column in named if column != population.target]

    def _accept(self, found: Fit) -> None:
        table = found.table()
        self._result.fits[found.split] = found
        self._result.truth.tables[found.split] = table
        for node, row in zip(found.split.nodes, table.rows, strict=False):
            self._result.truth.nodes.setdefault(node, (row,))
        for child in found.children():
            self._children.add(child)

    def _judge_near(self, fits: list[Fit], near: Near) -> None:
        """Correct a table by the nearest rows that it is meant to count, or else say that it fits none."""
        fits = [one for one in fits if not one.misfits or not self._intent.is_taken(one)]
        meant = [one for one in fits if self._intent.is_meant(one, near)]
        least = min(map(_distance, meant), default=None)
        best = [one for one in meant if _distance(one) == least]
        if len({one.counts for one in best}) == 1:
            self._accept(best[0])
        elif misfit := next(filter(self._misfits_root, fits), None):
            self._note_misfit(misfit)

    def _misfits_root(self, found: Fit) -> bool:
        """Whether a table has the values and the classes of a root, but other counts."""
        if not found.misfits or found.population.conditions:
            return False
        return found.partition.is_by_value and self._intent.has_classes(found)

    def _counts_itself(self, split: Split) -> bool:
        """Whether formulas count a table that adds up. Then they are right, and it is the labels that mislead."""
        mixes = [node.mix for node in split.nodes if node.mix]
        is_typed = any(mix.kind != "counts" or not all(map(self._partitions.is_counted, mix.places)) for mix in mixes)
        return not is_typed and bool(self._parents.of(split))

    def _note_misfit(self, found: Fit) -> None:
        population = found.population
        note = (
            f"Some tables don't fit {population.description}, whose classes total {spelled(population.counts)}. "
            "They may count other rows, so they were not recounted."
        )
        if note not in self._result.notes:
            self._result.notes.append(note)
        if self._intent.has_totals(found.split, population) and not self._intent.siblings(found.split):
            fault = Fault(f"Its table doesn't fit {population.description}.")
            self._result.truth.faults.update(dict.fromkeys((found.split, *found.split.nodes), fault))

    def _note_unused_data(self) -> None:
        """Say so if nothing was recounted from the lecturer's file, since they take it that all was."""
        given = next((root for root in self._roots if root.table.is_given), None)
        tallies = [tally for own in self._result.truth.nodes.values() for tally in own]
        if given and self._working.all_nodes and not tallies and not self._result.notes:
            self._result.notes.append(
                f"None of the working fits {given.description}, whose classes total {spelled(given.counts)}, "
                "so nothing was recounted."
            )

    def _recount_parents(self) -> None:
        truth = self._result.truth
        for node, splits in stale_parents(self._cited).items():
            fits = [self._result.fits.get(split) for split in splits]
            populations = [found.population for found in fits if found]
            if len(populations) == len(fits) and len({profile(one.counts) for one in populations}) == 1:
                truth.nodes[node] = (_tally(node, populations[0]),)
        for split, found in self._result.fits.items():
            self._recount_parents_of(found, self._cited[split])
        for split, found in self._result.fits.items():
            self._recount_parents_of(found, self._parents.of(split, is_sized=True)[:MOST_PARENTS])
        for node in self._working.nodes.values():
            if node not in truth.nodes and (mix := sound_mix(node)) and (root := self._root_with(mix.values)):
                truth.nodes[node] = (_tally(node, root),)

    def _recount_parents_of(self, found: Fit, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if node not in self._result.truth.nodes and self._is_parent(node, found):
                self._result.truth.nodes[node] = (_tally(node, found.population),)

    def _is_parent(self, node: Node, found: Fit) -> bool:
        """Whether a parent is the node of a recounted table's rows, even if it is miscounted."""
        mix, size = node.mix, len(found.population.rows)
        if mix is None:
            return False
        if any(one.adds_up and has_mix(one, found.population.counts) for one in node.mixes):
            return mix.kind != "counts" or mix.size == size
        is_linked = node in self._cited[found.split] or found.split.box.distance(node.home) <= COMPACT
        has_size = mix.size == size or (mix.total is not None and mix.total.value == size)
        has_classes = len(profile(mix.values)) <= len(found.population.classes)
        if not is_linked or not has_size or not has_classes or mix.kind == "shares":
            return False
        is_another_node = self._children.with_totals(profile(mix.values)) or self._root_with(mix.values)
        return not (mix.adds_up and is_another_node)

    def _root_with(self, counts: Row) -> Population | None:
        return next((root for root in self._roots if profile(root.counts) == profile(counts)), None)


def _has_sizes(split: Split, population: Population, partition: Partition) -> bool:
    return tuple(len(rows & population.rows) for rows in partition.branches) == split.sizes


def _is_exact(found: Fit) -> bool:
    """Whether the rows give every branch. Below the root, shares can match by chance, so the sizes must match too."""
    if found.misfits or found.borne_out < len(found.split.nodes):
        return False
    return found.has_sizes or not found.population.conditions


def _distance(found: Fit) -> tuple[int, int, float]:
    return found.misfits, -found.borne_out, found.rows_off


def _tally(node: Node, population: Population) -> Tally:
    mix = next((mix for mix in node.mixes if in_proportion(mix.values, population.counts)), node.mix)
    return Tally(in_order_of(mix, population.counts), "rows", mix, population=population)


def _counts_whole_rows(split: Split) -> bool:
    """C4.5 and boosting count fractions of rows, which can't be recounted."""
    mixes = [node.mix for node in split.nodes if node.mix and node.mix.kind == "counts"]
    return not any(value % 1 for mix in mixes for value in mix.values)
