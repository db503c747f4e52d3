"""The nodes below the roots, found by their class totals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from xlgain.auditing.locating.pooling import Profile, profile

from .sources import Population

MOST_NODES_TRIED = 12
"""Of the child nodes that have the same class totals. Those that recounted splits lead to come first."""
MOST_ROWS_CUT = 200_000
"""Child nodes that no recounted split leads to are searched for until this many rows have been looked at."""
LEVELS_CUT = 2
"""They are searched for this many steps below a root."""


class Children:
    def __init__(self, roots: Sequence[Population]) -> None:
        self._roots = roots
        self._by_totals: dict[Profile, dict[object, Population]] = defaultdict(dict)
        self._is_cut = False

    def with_totals(self, totals: Profile) -> list[Population]:
        """Return the nodes that have some class totals, the latest to be added first."""
        return list(reversed(self._by_totals.get(totals, {}).values()))[:MOST_NODES_TRIED]

    def add(self, child: Population) -> None:
        """Keep a node, unless it is pure and so needs no split. One that is already known becomes the latest."""
        if _is_mixed(child):
            alike, key = self._by_totals[profile(child.counts)], (child.table, child.target, child.rows)
            alike[key] = alike.pop(key, child)

    def cut_roots(self) -> None:
        """Add the nodes near each root. This is slow, so it is done only when needed, and only once."""
        if self._is_cut:
            return
        self._is_cut = True
        budget, level = MOST_ROWS_CUT, list(self._roots)
        for _ in range(LEVELS_CUT):
            nodes, level = level, []
            for node in nodes:
                if budget < len(node.rows) * len(node.table.headings):
                    continue
                for column in _later_columns(node):
                    budget -= len(node.rows)
                    level += filter(_is_mixed, _children(node, column))
            for child in level:
                self.add(child)


def _later_columns(node: Population) -> list[int]:
    """Return the columns after those that lead to a node, since the same tests in another order give the same rows."""
    last = max((column for column, _ in node.conditions), default=-1)
    return [column for column in node.categories() if column > last]


def _children(node: Population, column: int) -> list[Population]:
    return [node.child(column, node.table.spelling(column, rows), rows) for rows in node.groups(column).values()]


def _is_mixed(node: Population) -> bool:
    return len(profile(node.counts)) > 1
