"""The law that a parent is its children pooled, for branches whose classes may be listed in any order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import permutations

from xlgain.auditing.working import NOISE, Mix, Node, Split
from xlgain.core import measures

Profile = tuple[float, ...]
"""Class counts without their order or their empty classes."""
Row = tuple[float, ...]

COUNT_DECIMALS = 6
SHARE_NOISE = 1e-6
MOST_CLASSES_PERMUTED = 5
MOST_POOLINGS = 2_000
POOLED_ROUNDING = 0.015
"""How far a class's pooled share may be off where the shares and weights were typed to two decimals."""


def profile(counts: Iterable[float]) -> Profile:
    return tuple(sorted((round(count, COUNT_DECIMALS) for count in counts if count > NOISE), reverse=True))


def in_proportion(first: Sequence[float], second: Sequence[float], slack: float = 0.0) -> bool:
    """Whether two nodes have the same mix of classes, in any order."""
    if not sum(first) or not sum(second):
        return sum(first) == sum(second)
    width = max(len(first), len(second))
    shares = [sorted(padded(scaled(counts, 1), width)) for counts in (first, second)]
    return all(abs(one - other) <= slack + SHARE_NOISE for one, other in zip(*shares, strict=True))


def is_form_of(mix: Mix, own: Mix) -> bool:
    """Whether some numbers on the sheet are the classes that a formula has in another form."""
    if own.kind == "counts" and mix.size != own.size:
        return False
    return in_proportion(mix.values, own.values, own.slack + mix.slack)


def scaled(counts: Sequence[float], size: float) -> Row:
    total = sum(counts)
    return tuple(counts) if total in (0, size) else tuple(count * size / total for count in counts)


def padded(row: Sequence[float], width: int) -> Row:
    return (*row, *[0.0] * (width - len(row)))


def is_aligned(mixes: Sequence[Mix]) -> bool:
    """Whether every branch lists all the classes in one order, as a grid of cells does."""
    shapes = {mix.shape for mix in mixes}
    return len(shapes) == 1 and () not in shapes


def poolings(rows: Sequence[Row], width: int, is_in_order: bool) -> list[Row] | None:
    """Return the class totals that some rows can come to, those of the order as written first.

    None means that there are too many orders to try.
    """
    width = max(width, *map(len, rows))
    full = [padded(row, width) for row in rows]
    written = tuple(measures.pooled(full))
    if is_in_order:
        return [written]
    if width > MOST_CLASSES_PERMUTED:
        return None
    totals = {tuple(sorted(full[0]))}
    for row in full[1:]:
        orders = set(permutations(row))
        if len(totals) * len(orders) > MOST_POOLINGS * MOST_CLASSES_PERMUTED:
            return None
        totals = {tuple(sorted(map(sum, zip(total, order, strict=True)))) for total in totals for order in orders}
    return [written, *sorted(totals)]


def pools_to(rows: Sequence[Row], parent: Sequence[float], slack: float, is_in_order: bool) -> bool | None:
    """Whether some rows can add up to a parent's mix of classes; None if that can't be told."""
    written = measures.pooled([padded(row, max(map(len, rows))) for row in rows])
    if in_proportion(written, parent, slack):
        return True
    totals = poolings(rows, len(profile(parent)), is_in_order)
    return None if totals is None else any(in_proportion(one, parent, slack) for one in totals)


def stated_rows(split: Split) -> list[Row] | None:
    """Return a split's table as the sheet gives it, if it gives it all. An impurity of 0 is a pure branch."""
    known = [(node, size) for node, size in zip(split.nodes, split.sizes, strict=True) if node.mix or node.shown == 0]
    rows = [scaled(node.mix.values if node.mix else (1.0,), size) for node, size in known]
    return rows if len(rows) == len(split.nodes) and any(node.mix for node in split.nodes) else None


def rounding_in(split: Split, parent: Mix | None = None) -> float:
    """Return how far a split's pooled shares may be off."""
    mixes = [mix for mix in (*(node.mix for node in split.nodes), parent) if mix]
    is_rounded = any(mix.slack for mix in mixes) or any(weight and weight.slack for _, weight in split.branches)
    return POOLED_ROUNDING if is_rounded else 0.0


def is_parent(node: Node, split: Split) -> bool:
    """Whether a split's branches, as stated, add up to a node."""
    mix, rows = node.mix, stated_rows(split)
    if mix is None or rows is None or not mix.adds_up or not mix.size or node in split.nodes:
        return False
    if mix.kind == "counts" and split.is_counted and abs(mix.size - sum(split.sizes)) > NOISE:
        return False
    return bool(pools_to(rows, mix.values, rounding_in(split, mix), split.is_grid))
