"""The nodes that a split's branches add up to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from heapq import nsmallest

from xlgain.auditing.cells import Place
from xlgain.auditing.working import Node, Split

from .pooling import Profile, is_parent, profile

MOST_PARENTS_TRIED = 50
MOST_TABLES_JOINED = 8
SIZE_DECIMALS = 4
"""C4.5 counts fractions of rows, so sizes are compared to this many decimals."""

Groups = dict[Profile, list[Node]]
"""Nodes by their class counts."""


def rounded(size: float) -> float:
    return round(size, SIZE_DECIMALS)


class Parents:
    def __init__(self, nodes: Iterable[Node], starts: Container[Node], branches: Container[Node]) -> None:
        """`starts` are the nodes that gains start from, and `branches` those that sums weight."""
        self.starts = starts
        self.largest = 0.0
        self.cells: set[Place] = set()
        self._branches = branches
        self._all: Groups = defaultdict(list)
        self._unsized: Groups = defaultdict(list)
        self._sized: dict[float, Groups] = defaultdict(lambda: defaultdict(list))
        self._found: dict[tuple[Split, bool], list[Node]] = {}
        for node in nodes:
            self.add(node)

    def add(self, node: Node) -> None:
        self._found.clear()
        if node.place:
            self.cells.add(node.place)
        if node.mix and node.mix.adds_up and node.mix.size:
            key = profile(node.mix.values)
            self._all[key].append(node)
            if node.mix.kind != "shares":
                self._sized[rounded(node.mix.size)][key].append(node)
                self.largest = max(self.largest, node.mix.size)
            if node.mix.kind != "counts":
                self._unsized[key].append(node)

    def is_branch(self, node: Node) -> bool:
        return node in self._branches and node not in self.starts

    def has_part_of(self, node: Node) -> bool:
        """Whether a node's counts are those of another several times over, as when several tables are added up."""
        counts = node.mixes[0].values
        return any(self.with_counts([count / times for count in counts]) for times in range(2, MOST_TABLES_JOINED))

    def has_size(self, size: float) -> bool:
        return rounded(size) in self._sized

    def with_size(self, size: float) -> list[Node]:
        return [node for nodes in self._sized.get(rounded(size), {}).values() for node in nodes]

    def with_counts(self, counts: Sequence[float]) -> list[Node]:
        return self._all.get(profile(counts), [])

    def of(self, split: Split, is_sized: bool = False) -> list[Node]:
        """Return a split's parents, nearest first. `is_sized` leaves out those that give no number of rows."""
        if (split, is_sized) not in self._found:
            self._found[split, is_sized] = self._find(split, is_sized)
        return self._found[split, is_sized]

    def _find(self, split: Split, is_sized: bool) -> list[Node]:
        home = split.nodes[0].home
        groups = self._candidates(split, is_sized)
        if len(groups) > MOST_PARENTS_TRIED:
            groups = nsmallest(MOST_PARENTS_TRIED, groups, key=lambda own: min(home.distance(one.home) for one in own))
        found: dict[Node, None] = {}
        for group in groups:
            # Small counts recur, so another table's branch is taken for a parent only if a gain starts from it.
            others = [node for node in group if node not in split.nodes and not self.is_branch(node)]
            if others and is_parent(next(node for node in group if node not in split.nodes), split):
                found |= dict.fromkeys(others)
        return sorted(found, key=lambda node: home.distance(node.home))

    def _candidates(self, split: Split, is_sized: bool) -> list[list[Node]]:
        if not split.is_counted:
            return list(self._all.values())
        sized = self._sized.get(rounded(sum(split.sizes)), {})
        if split.class_totals:
            totals = profile(split.class_totals)
            sized = {totals: sized[totals]} if totals in sized else {}
        return [*sized.values(), *([] if is_sized else self._unsized.values())]
