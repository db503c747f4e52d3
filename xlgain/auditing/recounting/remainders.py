"""What a parent has left for one branch: the counts of an unknown branch, or the one count that is off."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from xlgain.auditing.locating.pooling import (
    COUNT_DECIMALS,
    MOST_CLASSES_PERMUTED,
    Row,
    in_proportion,
    padded,
    profile,
    scaled,
)
from xlgain.auditing.locating.witnesses import chance_of
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.working import NOISE, Measure, Mix, Node, Split, Working

from .stated import share_one_order, shows
from .truth import Fault, Table, Tally, Truth, in_order_of

MOST_ROWS_SEARCHED = 200
MOST_CLASSES_SEARCHED = 3
"""A larger node has so many possible impurities that any number is near one of them."""


def remainders(parent: Row, rows: Iterable[Row], is_in_order: bool) -> list[Row]:
    """Return what may be left of a parent's classes when some branches are taken."""
    rests = {tuple(parent)}
    for row in rows:
        if len(row) > len(parent) or (len(parent) > MOST_CLASSES_PERMUTED and not is_in_order):
            return []
        full = padded(row, len(parent))
        orders = [full] if is_in_order and len(row) == len(parent) else set(permutations(full))
        taken = (
            tuple(round(a - b, COUNT_DECIMALS) for a, b in zip(rest, order, strict=True))
            for rest in rests
            for order in orders
        )
        rests = {rest for rest in taken if min(rest) >= -NOISE}
    return sorted(tuple(max(count, 0.0) for count in rest) for rest in rests)


def complete(split: Split, rows: Sequence[Tally], index: int, parent: Tally, truth: Truth) -> None:
    """Work out the one unknown branch as what the parent has left."""
    node = split.nodes[index]
    rests, size = _left_for(split, rows, index, parent)
    is_exact = parent.is_counted and all(same(count, round(count), NOISE) for rest in rests for count in rest)
    fitting = [rest for rest in rests if _fits(node, rest, split.measure)]
    if not fitting and is_exact and (node.mixes or not _could_be(node.shown, size, len(parent.values), split)):
        fitting = rests
    if not fitting:
        truth.faults[split] = Fault("The counts behind one of its impurities can't be told from the sheet.")
        return
    distinct = {profile(rest): rest for rest in fitting}.values()
    tallies = tuple(Tally(in_order_of(node.mix, rest), "margins", node.mix, is_exact) for rest in distinct)
    truth.nodes.setdefault(node, tallies)
    if len(tallies) > 1:
        truth.faults[split] = Fault("One of its branches can be read in several ways.")
        return
    sizes = [*split.sizes[:index], size, *split.sizes[index + 1 :]] if split.is_counted else split.sizes
    truth.tables[split] = Table((*rows[:index], tallies[0], *rows[index + 1 :]), scaled(sizes, 1), (parent,), "margins")


def _left_for(split: Split, rows: Sequence[Tally], index: int, parent: Tally) -> tuple[list[Row], float]:
    """Return the counts that the other branches may leave for one, and its size."""
    mix, others = split.nodes[index].mix, [*rows[:index], *rows[index + 1 :]]
    if mix and mix.kind != "shares" and split.is_counted and parent.is_counted:
        rests = remainders(parent.values, [row.values for row in others], is_in_order=False)
        near = [rest for rest in rests if _is_near(rest, mix)]
        return near, sum(near[0]) if near else 0.0
    total = sum(parent.values) if parent.is_counted else 1.0
    sized = [scaled(row.values, total * weight) for row, weight in zip(rows, split.weights, strict=True)]
    size = sum(sized.pop(index))
    return remainders(parent.values, sized, share_one_order(others)), size


def _fits(node: Node, counts: Row, measure: Measure) -> bool:
    return shows(node, counts, measure) or any(in_proportion(counts, mix.values) for mix in node.mixes)


def _is_near(counts: Row, mix: Mix) -> bool:
    """Whether some counts are a faulty formula's but for one, which it mistyped or left out."""
    strange = Counter(filter(None, counts)) - Counter(mix.values)
    return strange.total() <= 1 or (mix.total is not None and sum(counts) == mix.total.value)


def _could_be(value: float, size: float, classes: int, split: Split) -> bool:
    """Whether some node of this size has this impurity. If none does, the number is wrong in any case."""
    rows = round(size)
    if classes > MOST_CLASSES_SEARCHED or rows ** (classes - 1) > MOST_ROWS_SEARCHED**2:
        return True
    thirds = range(rows // classes + 1) if classes == MOST_CLASSES_SEARCHED else [0]
    nodes = (
        (first, third, rows - first - third) for third in thirds for first in range(third, (rows - third) // 2 + 1)
    )
    return any(chance_of(value, split.measure.of(counts)) for counts in nodes)


def corrected_rows(split: Split, parent: Tally, working: Working) -> list[Tally] | None:
    """Return a table's true rows, if a row's total and a class's total both single out one count as off."""
    totals = split.class_totals
    if totals is None or not parent.is_counted or len(totals) != len(parent.values):
        return None
    off = [column for column, total in enumerate(totals) if total != parent.values[column]]
    if len(off) != 1:
        return None
    column = off[0]
    change = parent.values[column] - totals[column]
    suspects = [node for node in split.nodes if node.mixes[0].size + change in _sizes_given(node, working)]
    if len(suspects) != 1:
        return None
    values = list(suspects[0].mixes[0].values)
    values[column] += change
    if values[column] < 0:
        return None
    return [
        Tally(tuple(values) if node in suspects else node.mixes[0].values, "margins", node.mix) for node in split.nodes
    ]


def _sizes_given(node: Node, working: Working) -> set[float]:
    weight = working.weights.get(node)
    return {number.value for number in (node.mixes[0].total, weight.top if weight else None) if number}
