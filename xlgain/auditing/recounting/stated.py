"""What a table says of itself: its class totals, its size, and whether its weights come to 1."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan

from xlgain import mistakes
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.pooling import is_aligned, stated_rows
from xlgain.auditing.locating.witnesses import chance_of
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.working import NOISE, Measure, Mix, Node, Share, Split, Working

from .truth import Fault, Tally


def stated_sizes(split: Split, working: Working) -> set[float]:
    """Return the totals that a split's weights are divided by."""
    weights = map(working.weights.get, split.nodes)
    return {weight.bottom.value for weight in weights if weight and weight.bottom}


def sound_mix(node: Node) -> Mix | None:
    """Return a node's mix, if it has only one and that adds up."""
    return node.mixes[0] if len(node.mixes) == 1 and node.mixes[0].adds_up else None


def shows(node: Node, counts: Sequence[float], measure: Measure) -> bool:
    """Whether a typed impurity is that of some counts."""
    return not isnan(node.shown) and bool(chance_of(node.shown, measure.of(counts)))


def share_one_order(rows: Sequence[Tally]) -> bool:
    mixes = [row.mix for row in rows if row.mix]
    return len(mixes) == len(rows) and is_aligned(mixes)


def fault_in_weights(split: Split, working: Working, parents: Parents) -> Fault | None:
    """Return the fault of a table that nothing shows to be whole, and whose weights don't come to 1."""
    weights = [weight or working.weights.get(node) for node, weight in split.branches]
    given = [weight for weight in weights if weight]
    if split.is_whole or len(given) < len(weights):
        return None
    if parents.of(split, is_sized=True) and split.is_counted:
        return None
    total = sum(weight.value for weight in given)
    if same(total, 1, sum(weight.slack for weight in given) + NOISE) or _is_scaled(split, given) or isnan(total):
        return None
    message = f"Its weights come to {total:.4g}, not 1."
    if stated_rows(split) is None:
        return Fault(message)
    if total < 1 and _may_skip_pure_branches(split, given, working):
        return Fault(f"{message} That is sound only if the branches left out are pure.")
    return Fault(f"{message} A weight or a count is off, or a branch is missing.", mistakes.WRONG_WEIGHT.name)


def _may_skip_pure_branches(split: Split, weights: Sequence[Share], working: Working) -> bool:
    has_pure = any(node.shown == 0 for node in split.nodes)
    has_weight_cells = any(weight.place for weight in weights)
    has_part_cells = any(node in split.nodes for node in working.parts.values())
    totals = {weight.bottom.value for weight in weights if weight.bottom}
    return not (has_pure or has_weight_cells or has_part_cells) and len(totals) < 2


def _is_scaled(split: Split, weights: Sequence[Share]) -> bool:
    """Whether the weights are the sizes themselves, to be divided later."""
    return split.is_counted and all(same(weight.value, size) for weight, size in zip(weights, split.sizes, strict=True))
