"""What a split's scores come to on the sheet's own numbers, right or wrong."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import isnan

from xlgain.auditing.findings import Quantity
from xlgain.auditing.locating.pooling import poolings, stated_rows
from xlgain.auditing.working import Node, Split
from xlgain.core import measures

MOST_POOLINGS_TRIED = 4
"""With no parent on the sheet, a gain may start from this many orders of the branches' classes."""
PERCENT = 100


def impurities(split: Split) -> Iterator[list[float]]:
    """Yield the branches' impurities by their counts, and as their cells show them."""
    if rows := stated_rows(split):
        counted = [split.measure.of(row) for row in rows]
        yield counted
        shown = [own if isnan(node.shown) else node.shown for node, own in zip(split.nodes, counted, strict=True)]
        if shown != counted:
            yield shown


def weighted_sum(split: Split, values: Sequence[float]) -> float:
    return sum(weight * value for weight, value in zip(split.weights, values, strict=True))


def weighted_values(split: Split) -> list[float]:
    return [weighted_sum(split, values) for values in impurities(split)]


def scores(split: Split, parents: Sequence[Node]) -> Iterator[tuple[Quantity, float]]:
    """Yield each value that one of a split's scores could show if it were worked soundly from the cells before it."""
    rows = stated_rows(split)
    if rows is None or not sum(split.sizes):
        return
    measure = split.measure
    starts = {node.shown for node in parents[:1] if node.shown >= 0}
    starts |= {measure.of(node.mix.values) for node in parents[:1] if node.mix}
    if not parents:
        totals = poolings(rows, 0, split.is_grid) or []
        starts |= {measure.of(total) for total in totals[:MOST_POOLINGS_TRIED]}
    split_info = measures.entropy(split.sizes, measure.base)
    for values in impurities(split):
        weighted = weighted_sum(split, values)
        yield "weighted", weighted
        for start in starts:
            yield "gain", start - weighted
            yield "gain_ratio", measures.ratio(start - weighted, split_info)
    yield "split_info", split_info


def other_numbers(split: Split, parents: Sequence[Node]) -> Iterator[float]:
    """Yield the sound numbers that may stand near a table and be none of its scores."""
    yield from split.weights
    yield from (split.measure.of(row) for row in poolings(stated_rows(split) or [(1.0,)], 0, is_in_order=True) or ())
    for values in impurities(split):
        yield weighted_sum(split, values) * sum(split.sizes)
        for weight, size, value in zip(split.weights, split.sizes, values, strict=True):
            yield from (weight * value, size * value)
    for _, value in scores(split, parents):
        yield PERCENT * value
