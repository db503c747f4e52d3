"""Cutting a line of nodes into tables by their numbers of rows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from xlgain.auditing.cells import Cells
from xlgain.auditing.working import NOISE, Mix, Node, Number, Split
from xlgain.core import measures

from .lines import Line
from .parents import Parents, rounded
from .pooling import Row

MOST_BRANCHES_CUT = 30
"""A longer table is found only where the layout sets it apart, or a formula reads it."""


class _Stretch(NamedTuple):
    """Nodes next to each other in a line, that have as many rows as some parent."""

    part: range
    size: float
    parents: list[Node]
    """Those that its classes add up to."""


class Cutting:
    """Cuts a line into tables whose rows add up to a parent's."""

    def __init__(self, line: Line, proved: Mapping[Node, Split], parents: Parents) -> None:
        self._line = line
        self._parents = parents
        self._found: list[_Stretch] = []
        self._sizes = {
            index: rounded(sum(proved[node].sizes)) for index, node in enumerate(line.nodes) if node in proved
        }
        """The size of the table that each node is in."""

    def tables(self, cells: Cells) -> list[Split]:
        """Small tables add up by chance, so those that the layout sets apart go first, and then the commonest size."""
        stretches: dict[float, list[_Stretch]] = defaultdict(list)
        for start in range(len(self._line) - 1):
            for stretch in self._stretches_from(start):
                stretches[stretch.size].append(stretch)
        parts = sorted(self._line.set_apart(cells), key=lambda part: (part.start, -len(part)))
        self._take(self._free(self._stretch(part) for part in parts if self._may_be_table(part)))
        self._leave_miscounted_blocks()
        while stretches:
            own = stretches.pop(max(stretches, key=lambda size: self._rank(size, stretches[size])))
            self._take(self._free(own))
            for one in own:
                if self._sizes.keys().isdisjoint(one.part) and self._is_beside_its_like(one):
                    self._take([one])
        tables = Counter(one.size for one in self._found)
        kept = (one for one in self._found if tables[one.size] > 1 or not self._is_cut_out(one))
        return [self._with_empty_tail(one) for one in kept]

    def _stretch(self, part: range) -> _Stretch:
        size, totals = rounded(sum(self._line.sizes[part.start : part.stop])), self._line.totals(part)
        if totals and not self._parents.with_counts(totals):
            return _Stretch(part, size, [])
        return _Stretch(part, size, self._parents.of(self._line.split(part, is_whole=True), is_sized=True))

    def _stretches_from(self, start: int) -> Iterator[_Stretch]:
        line, size, filled = self._line, 0.0, 0
        for last in range(start, min(start + MOST_BRANCHES_CUT, len(line))):
            size, filled = size + line.sizes[last], filled + (line.sizes[last] > 0)
            is_uneven = last > start + 1 and not line.is_even(range(last - 2, last + 1))
            if last in self._sizes or is_uneven or not size <= self._parents.largest + NOISE:
                return
            part = range(start, last + 1)
            if filled > 1 and line.sizes[last] and self._parents.has_size(size) and line.is_table(part):
                yield self._stretch(part)

    def _may_be_table(self, part: range) -> bool:
        return sum(self._line.sizes[index] > 0 for index in part) > 1 and self._line.are_alike(part)

    def _free(self, candidates: Iterable[_Stretch]) -> list[_Stretch]:
        """Return those that add up to a parent, and overlap neither each other nor a table that is taken."""
        chosen: list[_Stretch] = []
        for one in candidates:
            is_after = not chosen or chosen[-1].part.stop <= one.part.start
            if one.parents and is_after and self._sizes.keys().isdisjoint(one.part):
                chosen.append(one)
        return chosen

    def _take(self, stretches: Iterable[_Stretch]) -> None:
        for one in stretches:
            self._found.append(one)
            self._sizes |= dict.fromkeys(one.part, one.size)

    def _leave_miscounted_blocks(self) -> None:
        """A block that has one row more or less than several whole tables is one like them, and is not cut up."""
        usual = [size for size, tables in Counter(one.size for one in self._found).items() if tables > 1]
        for block in self._line.blocks():
            size = sum(self._line.sizes[index] for index in block)
            if len(block) > 2 and self._sizes.keys().isdisjoint(block) and any(abs(size - one) == 1 for one in usual):
                self._sizes |= dict.fromkeys(block, size)

    def _rank(self, size: float, stretches: Sequence[_Stretch]) -> tuple[int, bool, float]:
        tables = self._free(stretches)
        is_started_from = any(node in self._parents.starts for one in tables for node in one.parents)
        return len(tables) + (size in self._sizes.values()), is_started_from, size

    def _is_beside_its_like(self, one: _Stretch) -> bool:
        """A miscounted table doesn't add up to its parent, but stands next to it, or to a table of its size."""
        line = self._line
        for index in (index for index in (one.part.start - 1, one.part.stop) if 0 <= index < len(line)):
            if index in self._sizes:
                size = self._sizes[index]
            else:
                size = 0 if self._parents.is_branch(line.nodes[index]) else rounded(line.sizes[index])
            if size == one.size:
                return True
        return False

    def _is_cut_out(self, one: _Stretch) -> bool:
        """Whether a table leaves some of its block over, and adds up only to another table's branch."""
        line = self._line
        block = next(block for block in line.blocks() if one.part.start in block)
        has_rest = any(index not in self._sizes and line.sizes[index] not in (0, one.size) for index in block)
        return has_rest and bool(one.parents) and {line.nodes[index] for index in self._sizes}.issuperset(one.parents)

    def _with_empty_tail(self, one: _Stretch) -> Split:
        line, start, end = self._line, one.part.start, one.part.stop
        while line.sizes[end : end + 1] == [0] and end not in self._sizes and line.is_even(range(start, end + 1)):
            end += 1
        return line.split(range(start, end), is_whole=True)


def block_tables(line: Line) -> Iterator[Split]:
    """Yield the blocks of a line that could be one table each, without any row of totals."""
    for block in line.blocks():
        sizes = [line.sizes[index] for index in block]
        if len(block) > 2 and 2 * max(sizes[0], sizes[-1]) == sum(sizes):
            block = block[1:] if sizes[0] > sizes[-1] else block[:-1]
        if len(block) > 1 and sum(sizes) > 0 and line.are_alike(block):
            yield from (line.split(part, is_whole=False) for part in _equal_parts(line, block))


def _equal_parts(line: Line, block: range) -> list[range]:
    """Cut a block into tables of two branches or more with equal numbers of rows, as many as there can be."""
    reached = list(accumulate(line.sizes[index] for index in block))
    for size in reached[1:]:
        if size and size <= reached[-1] / 2 and not reached[-1] % size:
            wanted = [step * size for step in range(1, int(reached[-1] / size) + 1)]
            ends = [reached.index(rows) + 1 for rows in wanted if rows in reached]
            parts = [block[start:end] for start, end in pairwise([0, *ends])]
            if len(ends) == len(wanted) and all(len(part) > 1 for part in parts):
                return parts
    return [block]


def repeated_totals(tables: Iterable[Split]) -> Iterator[Node]:
    """Yield the class totals that several tables come to. They are a parent's, even where the sheet has none."""
    seen: dict[Row, dict[Hashable, Node]] = defaultdict(dict)
    for table in tables:
        mixes, first = [node.mixes[0] for node in table.nodes], table.nodes[0]
        if len({len(mix.values) for mix in mixes}) == 1:
            seen[tuple(measures.pooled([mix.values for mix in mixes]))][mixes[0].places or first] = first
    for totals, firsts in seen.items():
        if len(firsts) > 1:
            yield Node(next(iter(firsts.values())).home, (Mix("counts", tuple(map(Number, totals))),))
