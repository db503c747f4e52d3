"""The nodes that gains start from, and what the tables under them prove of their counts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from xlgain.auditing.locating.lines import COMPACT
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.pooling import Row, in_proportion, is_parent, profile, scaled
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.working import BITS, GINI, Node, Split, Working

from .stated import shows, sound_mix
from .truth import Fault, Tally, Truth, in_order_of

FEWEST_KNOWN = 0.8
"""A table with at least this share of its parent's rows may only have left out those with a blank."""

Cited = Mapping[Split, list[Node]]
"""The parents that each split's gains start from."""


def cited_parents(working: Working) -> dict[Split, list[Node]]:
    """Return the parents that each split's gains start from."""
    cited: dict[Split, list[Node]] = defaultdict(list)
    for score in working.scores.values():
        if score.parent and score.quantity != "split_info" and len(score.splits) == 1:
            cited[score.splits[0]].append(score.parent)
    return cited


def stale_parents(cited: Cited) -> dict[Node, list[Split]]:
    """Return the parents that head smaller tables with the counts of a node higher up, each with those tables."""
    tables: dict[Node, list[Split]] = defaultdict(list)
    for split, nodes in cited.items():
        if nodes and (mix := nodes[0].mix) and mix.kind == "counts" and mix.places:
            tables[nodes[0]].append(split)
    pooled = {node for node, splits in tables.items() if any(is_parent(node, split) for split in splits)}
    higher = {profile(node.mixes[0].values): node.mixes[0].places for node in pooled}

    def is_stale(node: Node, splits: list[Split]) -> bool:
        mix = node.mixes[0]
        is_over = all(split.is_counted and sum(split.sizes) < FEWEST_KNOWN * mix.size for split in splits)
        is_heading = any(split.box.distance(node.home) <= COMPACT for split in splits)
        return is_over and is_heading and higher.get(profile(mix.values), mix.places) != mix.places

    return {node: splits for node, splits in tables.items() if is_stale(node, splits)}


def settle_miscounted_parents(cited: Cited, parents: Parents, truth: Truth) -> None:
    """A parent is miscounted if several tables of its size agree with each other, and none with it."""
    for node in stale_parents(cited).keys() - truth.nodes.keys():
        truth.nodes[node] = (Tally.stated(node.mixes[0]),)
        truth.faults[node] = Fault("It has the counts of a node higher up, and not those of the tables under it.")
    citing = defaultdict(list)
    for split, nodes in cited.items():
        citing[nodes[0]].append(split)
    for node, splits in citing.items():
        mix, totals = node.mix, _agreed_totals(splits)
        if node in truth.nodes or not mix or mix.kind != "counts" or not totals:
            continue
        has_own_parent = any(one.place for one in parents.with_counts(totals))
        if same(sum(totals), mix.size) and not in_proportion(totals, mix.values) and not has_own_parent:
            truth.nodes[node] = (Tally(in_order_of(mix, totals), "margins", mix),)


def _agreed_totals(splits: Sequence[Split]) -> Row | None:
    """Return the class totals of several tables, if they all have the same."""
    totals = [split.class_totals for split in splits]
    profiles = {None if one is None else profile(one) for one in totals}
    return totals[0] if len(totals) > 1 and len(profiles) == 1 else None


def settle_unknown_parents(cited: Cited, truth: Truth) -> None:
    """A parent whose own counts are missing, or don't add up, has those of the tables that start from it."""
    totals: dict[Node, list[Tally]] = defaultdict(list)
    for split, nodes in cited.items():
        if split in truth.tables:
            for node in nodes:
                totals[node] += truth.tables[split].parents
    for node, tallies in totals.items():
        if node in truth.nodes or sound_mix(node) or not tallies:
            continue
        own = [one for one in tallies if any(in_proportion(one.values, mix.values) for mix in node.mixes)]
        tried = [node.measure] if node.measure else [BITS, GINI]
        shown = [one for one in tallies if any(shows(node, one.values, measure) for measure in tried)]
        distinct = {profile(scaled(one.values, 1)): one for one in own or shown or tallies}
        truth.nodes[node] = tuple(_for_node(node, one) for one in distinct.values())


def _for_node(node: Node, tally: Tally) -> Tally:
    mix = next((mix for mix in node.mixes if in_proportion(mix.values, tally.values)), node.mix)
    basis = "margins" if tally.basis == "stated" else tally.basis
    return replace(tally, values=in_order_of(mix, tally.values), mix=mix, basis=basis)
