"""Splits whose counts are sums over a list of counts, as in a scan of thresholds, and stop short of its end."""

from __future__ import annotations

from dataclasses import replace

from xlgain.auditing.cells import Block, Cells, Offset, Place
from xlgain.auditing.locating.nodes import NEXT_CELL
from xlgain.auditing.locating.pooling import Row
from xlgain.auditing.words import DOWN, RIGHT
from xlgain.auditing.working import Split, Working
from xlgain.core import measures

from .finding import MOST_BLANK_LINES
from .truth import Fault, Tally, Truth


def settle_short_ranges(working: Working, cells: Cells, truth: Truth) -> None:
    """Give the rows that a split leaves out to its last branch, if the list's own totals show that they belong."""
    for split in working.splits:
        if split in truth.tables or (last := _last_cells(split)) is None:
            continue
        rows = [Tally(node.mixes[0].values, "margins", node.mix) for node in split.nodes]
        left_out, has_totals = _rest(*last, tuple(measures.pooled([row.values for row in rows])), cells)
        if not any(left_out):
            continue
        if not has_totals:
            truth.faults[split] = Fault("Its ranges stop before the end of the counts that they add up.")
            continue
        rows[-1] = replace(rows[-1], values=tuple(measures.pooled([rows[-1].values, left_out])))
        parent = Tally(tuple(measures.pooled([row.values for row in rows])), "margins")
        truth.correct(split, rows, parent)


def _last_cells(split: Split) -> tuple[list[Place], Offset] | None:
    """Return where each class's sums end and the way that they run, if one branch's start where another's end."""
    mixes = [node.mix for node in split.nodes if node.mix]
    blocks = [[number.summed for number in mix.numbers if number.summed] for mix in mixes]
    if len(mixes) < len(split.nodes) or len(mixes) < 2:
        return None
    if any(len(own) != len(mixes[0].numbers) for own in blocks):
        return None
    if not all(map(_continues, blocks[-2], blocks[-1])):
        return None
    way = RIGHT if any(block.width > 1 for own in blocks for block in own) else DOWN
    return [Place(block.sheet, block.bottom, block.right) for block in blocks[-1]], way


def _continues(before: Block, after: Block) -> bool:
    end = Place(before.sheet, before.bottom, before.right)
    is_line = 1 in (after.height, after.width)
    return is_line and end < after.corner and end.is_in_line(after.corner) and end.distance(after.corner) <= NEXT_CELL


def _rest(last: list[Place], way: Offset, totals: Row, cells: Cells) -> tuple[Row, bool]:
    """Return the counts after some cells, added up, and whether they end at a row of totals."""
    rest = unbroken = (0.0,) * len(last)
    blanks = 0
    while blanks <= MOST_BLANK_LINES:
        last = [place.moved(*way) for place in last]
        counts = [cells.count(place) for place in last]
        row = [count or 0.0 for count in counts]
        if row == measures.pooled([totals, rest]):
            return rest, True
        blanks += all(count is None for count in counts)
        rest = tuple(measures.pooled([rest, row]))
        unbroken = unbroken if blanks else rest
    # With no totals, what comes after a blank line may be another table.
    return unbroken, False
