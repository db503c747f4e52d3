"""The splits that a sheet's layout shows: nodes in a line whose rows add up to a parent's, or whose weights to 1.

No weighted sum is read here, so a slip in one can't change the table that it is checked against.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain, takewhile

from xlgain.auditing.cells import Offset
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import DOWN, LEFT, RIGHT, UP
from xlgain.auditing.working import Mix, Node, Share, Split

from .lines import Line, is_compact, lines_of, size_of
from .parents import Parents, rounded
from .runs import Run, Runs
from .sizes import Cutting, block_tables, repeated_totals
from .weights import Weighing

MOST_BRANCHES = 1_000


def bare_nodes(nodes: Sequence[Node], runs: Runs) -> list[Node]:
    """Return the other rows of the nodes' tables of counts, such as a pure branch that has no cell, or the totals."""
    known = {(node.mix.places, node.measure and node.measure.name) for node in nodes if node.mix}
    results = {node.place for node in nodes}
    found = []
    for node in nodes:
        mix, measure = node.mix, node.measure
        if not mix or not measure or not _is_row_of_counts(mix):
            continue
        for way in (DOWN, UP) if mix.places[0].row == mix.places[-1].row else (RIGHT, LEFT):
            for other in _rows_beside(mix, way, runs):
                if known & {(other.places, measure.name), (other.places, None)} or results.intersection(other.places):
                    break
                known.add((other.places, measure.name))
                found.append(Node(other.places[0], (other,), measure))
    return found


def _is_row_of_counts(mix: Mix) -> bool:
    return mix.kind == "counts" and len(mix.places) > 1 and mix.places[0].is_in_line(mix.places[-1])


def _rows_beside(mix: Mix, way: Offset, runs: Runs) -> Iterator[Mix]:
    total = mix.total.place if mix.total and mix.total.place and mix.total.place.is_in_line(mix.places[0]) else None
    beside = (
        Run("counts", tuple(place.along(way, step) for place in mix.places), total and total.along(way, step))
        for step in range(1, MOST_BRANCHES)
    )
    return filter(None, takewhile(lambda other: other and other.adds_up, map(runs.mix, beside)))


def find_splits(
    nodes: Sequence[Node], proved: Sequence[Split], parents: Parents, weights: Mapping[Node, Share], tracer: Tracer
) -> list[Split]:
    """Return the splits in the layout, apart from those that are `proved`. No node is in two.

    `weights` are those that formulas give the nodes.
    """
    blocks = {line: list(block_tables(line)) for line in lines_of(nodes)}
    for total in sorted(repeated_totals(chain(*blocks.values())), key=size_of):
        if not parents.has_part_of(total):
            parents.add(total)
    taken = {node: split for split in proved for node in split.nodes}
    lines = [line for line in blocks if sum(node not in taken for node in line.nodes) > 1]
    weighing = Weighing(taken, parents, weights, tracer)
    cuts = [(line, Cutting(line, taken, parents).tables(tracer.cells)) for line in lines]
    cuts += [(line, splits) for line in lines for splits in weighing.cuts(line)]
    cuts.sort(key=lambda cut: (not all(map(is_compact, cut[1])), -_coverage(cut[0], cut[1], taken)))
    found = []
    for split in chain(*(splits for _, splits in cuts), *(blocks[line] for line in lines)):
        if not any(node in taken for node in split.nodes) and not _has_own_totals(split, tracer):
            taken |= dict.fromkeys(split.nodes, split)
            found.append(split)
    return found


def _has_own_totals(split: Split, tracer: Tracer) -> bool:
    """Whether the formulas of a table's last row only add up the rows over it."""
    firsts = [node.mix.places[0] for node in split.nodes if node.mix and node.mix.places]
    body = tracer.body(firsts[-1]) if len(firsts) > 1 else None
    return body is not None and body.op == "sum" and {arg.place for arg in body.args} == set(firsts[:-1])


def _coverage(line: Line, splits: list[Split], proved: Container[Node]) -> float:
    """Return how much of a line its tables account for. The more, the less likely that they add up by chance."""
    sizes = {rounded(sum(split.sizes)) for split in splits}
    taken = {node for split in splits for node in split.nodes}
    others = [node for node in line.nodes if node not in proved]
    return sum(node in taken or rounded(size_of(node)) in sizes for node in others) / len(others)
