"""The working in a workbook: its nodes, then their splits, then the cells that score the splits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from xlgain.auditing.cells import Place
from xlgain.auditing.locating.lines import is_compact
from xlgain.auditing.locating.nodes import find_nodes
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.runs import Runs
from xlgain.auditing.locating.tables import bare_nodes, find_splits
from xlgain.auditing.locating.typed import LARGEST_IMPURITY
from xlgain.auditing.recognising.combinations import Combination, Combinations
from xlgain.auditing.recognising.impurities import Impurities
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import IMPURITIES, Labels
from xlgain.auditing.working import Node, Score, Share, Split, Working

from .citations import Splits
from .formulas import read_formulas
from .ledger import Ledger
from .ratios import of_sizes
from .scores import Scoring


def survey(tracer: Tracer, labels: Labels, impurities: Impurities) -> tuple[Working, Parents]:
    runs = Runs(tracer, impurities.sums)
    cells = find_nodes(tracer, labels, impurities, runs)
    split_infos = {place: cells[place] for place in sorted(of_sizes(cells, labels))}
    nodes = {place: node for place, node in cells.items() if place not in split_infos}
    reader = Combinations(tracer, labels, cells, impurities)
    formulas: dict[Place, Combination] = {}
    if cells or labels.hinted or impurities.later:
        formulas = read_formulas(tracer, labels, cells, reader, impurities.steps, runs)

    cited = _cited(formulas)
    weights = {node: weight for node, weight in cited.items() if weight}
    nodes |= {node.place: node for node in cited if node.place and node.place in nodes}
    only_cited = [node for node in cited if _is_laid_out(node) and node.place not in split_infos]
    laid_out = list(dict.fromkeys([*nodes.values(), *only_cited]))
    laid_out += bare_nodes(laid_out, runs)

    inline = [node for node in cited if node.is_worked and node.place is None]
    started_from = {one.parent.node for one in formulas.values() if one.parent}
    parents = Parents(dict.fromkeys([*laid_out, *inline]), started_from, weights)
    splits = Splits(parents, orphans={place: node for place, node in nodes.items() if node not in cited})
    for combination in formulas.values():
        splits.add_if_proved(combination)
    for split in find_splits(laid_out, splits.all, parents, weights, tracer):
        splits.add(split)

    ledger = Ledger(tracer, labels, nodes, splits)
    Scoring(ledger, parents).read(formulas, split_infos, reader)
    scores = ledger.scores
    scored = {split for score in scores.values() for split in score.splits}
    in_use = [split for split in splits.all if split in scored or _is_table(split, parents)]

    starts = [score.parent for score in scores.values() if score.parent and _is_meant_as_parent(score, parents, labels)]
    nodes |= _with_cells([*_anchored_branches(in_use, scores.values()), *starts], laid_out, tracer)
    nodes |= splits.given_cells
    nodes = {place: node for place, node in nodes.items() if place not in scores and place not in ledger.parts}
    unread = {place: quantity for place, quantity in ledger.unread.items() if place not in scores}
    unread |= {place: "split_info" for place in split_infos if place not in scores}
    return Working(nodes, in_use, scores, weights, ledger.parts, unread), parents


def _is_table(split: Split, parents: Parents) -> bool:
    """Whether the layout shows a split well enough to keep it without a score."""
    return split.is_counted and (is_compact(split) or (split.is_whole and bool(parents.of(split))))


def _anchored_branches(splits: Iterable[Split], scores: Iterable[Score]) -> list[Node]:
    """Return the branches of the scored splits in which the parent or some branch has known classes."""
    anchored = set()
    for score in scores:
        for split in score.splits:
            if any(node.mixes for node in (score.parent, *split.nodes) if node):
                anchored.add(split)
    return [node for split in splits if split in anchored for node in split.nodes]


def _with_cells(nodes: Iterable[Node], laid_out: Iterable[Node], tracer: Tracer) -> dict[Place, Node]:
    """Return those of some nodes whose cells can be impurities."""
    counts = {number.place for node in laid_out if node.mix for number in (*node.mix.numbers, node.mix.total) if number}
    found = {}
    for node in nodes:
        if node.place is None:
            continue
        is_small_number = tracer.cells.number(node.place) is not None and node.shown < LARGEST_IMPURITY
        if node.mixes or (is_small_number and node.place not in counts):
            found[node.place] = node
    return found


def _is_meant_as_parent(score: Score, parents: Parents, labels: Labels) -> bool:
    """A gain that starts from some unknown cell, while its parent has a cell, has a slipped reference."""
    parent = score.parent
    if score.quantity != "gain" or parent is None or parent.place is None:
        return False
    has_other = any(node.place for split in score.splits for node in parents.of(split))
    return bool(parent.mixes) or not has_other or labels.quantity(parent.place) in IMPURITIES


def _cited(formulas: Mapping[Place, Combination]) -> dict[Node, Share | None]:
    """Return the nodes that sums read, each with the first weight that one gives it."""
    cited: dict[Node, Share | None] = {}
    for combination in formulas.values():
        for addend in combination.addends:
            weight = addend.weight if addend is not combination.parent and addend.weight != Share(1.0) else None
            if weight or len(combination.addends) > 1:
                cited[addend.node] = cited.get(addend.node) or weight
    return cited


def _is_laid_out(node: Node) -> bool:
    """Whether a node that only a sum shows has a place of its own on the sheet."""
    return node.mix is not None and (node.place is not None or (node.mix.adds_up and len(node.mix.places) > 1))
