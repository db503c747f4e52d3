"""Splits whose counts are sums over a list of counts, as in a scan of thresholds, and stop short of its end."""

from __future__ import annotations

from dataclasses import replace

from xlgain.auditing.cells import Cells, Place
from xlgain.auditing.locating.pooling import Row
from xlgain.auditing.working import Split, Working
from xlgain.core import measures

from .truth import Fault, Tally, Truth


def settle_short_ranges(working: Working, cells: Cells, truth: Truth) -> None:
    """Give the rows that a split leaves out to its last branch, if the list's own totals show that they belong."""
    for split in working.splits:
        if split in truth.tables or (last := _last_cells(split)) is None:
            continue
        rows = [Tally(node.mixes[0].values, "margins", node.mix) for node in split.nodes]
        left_out, has_totals = _rest(last, tuple(measures.pooled([row.values for row in rows])), cells)
        if not any(left_out):
            continue
        if not has_totals:
            truth.faults[split] = Fault("Its ranges stop before the end of the counts that they add up.")
            continue
        rows[-1] = replace(rows[-1], values=tuple(measures.pooled([rows[-1].values, left_out])))
        parent = Tally(tuple(measures.pooled([row.values for row in rows])), "margins")
        truth.correct(split, rows, parent)


def _last_cells(split: Split) -> list[Place] | None:
    """Return the cell at which each class's sums end, if each branch's start where those of the one before end."""
    mixes = [node.mix for node in split.nodes if node.mix]
    blocks = [[number.summed for number in mix.numbers if number.summed] for mix in mixes]
    if len(mixes) < len(split.nodes) or len(mixes) < 2:
        return None
    if any(len(own) != len(mixes[0].numbers) for own in blocks):
        return None
    for before, after in zip(blocks[-2], blocks[-1], strict=True):
        if after.width > 1 or before.corner.moved(before.height, 0) != after.corner:
            return None
    return [block.corner.moved(block.height - 1, 0) for block in blocks[-1]]


def _rest(last: list[Place], totals: Row, cells: Cells) -> tuple[Row, bool]:
    """Return the counts under some cells, added up, and whether they end at a row of totals."""
    rest = (0.0,) * len(last)
    while True:
        last = [place.moved(1, 0) for place in last]
        counts = [cells.count(place) for place in last]
        row = [count or 0.0 for count in counts]
        if row == measures.pooled([totals, rest]):
            return rest, True
        if all(count is None for count in counts):
            return rest, False
        rest = tuple(measures.pooled([rest, row]))
