"""Every formula that combines impurities, with its typed numbers tied to the nodes that they were copied from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from xlgain.auditing.cells import Place
from xlgain.auditing.locating.lines import COMPACT
from xlgain.auditing.locating.runs import Run, Runs
from xlgain.auditing.locating.typed import LARGEST_IMPURITY
from xlgain.auditing.recognising.combinations import Addend, Combination, Combinations
from xlgain.auditing.tracing.expressions import same, typed_slack
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import Labels
from xlgain.auditing.working import NOISE, Node

from .citations import has_size, with_children


def read_formulas(
    tracer: Tracer,
    labels: Labels,
    nodes: Mapping[Place, Node],
    combinations: Combinations,
    skipped: set[Place],
    runs: Runs,
) -> dict[Place, Combination]:
    """Return the formulas that are sums of impurities, each after the cells that it reads."""
    copies = _Copies(nodes, runs, tracer)
    found = {}
    for place, body in list(tracer.bodies.items()):
        if not body.args or place in nodes or place in skipped:
            continue
        is_labelled = labels.hinted.get(place) in ("gain", "weighted")
        if not (is_labelled or combinations.stands_on_working(body)):
            continue
        if (combination := combinations.of(body)) is None:
            continue
        is_anchored = is_labelled or any(addend.node.mixes for addend in combination.addends)
        has_typed = any(addend.node.shown % 1 and not addend.node.place for addend in combination.addends)
        if not is_anchored and not has_typed:
            continue
        combination = copies.tied(combination, place, is_anchored)
        is_typed_sum = is_labelled and len(combination.addends) > 1
        if is_typed_sum or any(addend.node.mixes for addend in combination.addends):
            found[place] = combination
    return found


class _Copies:
    def __init__(self, nodes: Mapping[Place, Node], runs: Runs, tracer: Tracer) -> None:
        self._runs = runs
        self._tracer = tracer
        self._nodes = list(nodes.values())
        self._taken = {place for node in self._nodes if node.mix for place in node.mix.places}
        self._counted: dict[Node, Node] = {}
        self._showing: dict[float, list[Node]] = {}

    def tied(self, combination: Combination, place: Place, is_anchored: bool) -> Combination:
        if combination.parent:
            combination = replace(
                combination, parent=combination.parent._replace(node=self._completed(combination.parent.node))
            )
        combination = with_children(combination, [self._completed(child.node) for child in combination.children])
        # In "parent - number", the number is a weighted sum.
        if len(combination.children) == 1 and combination.children[0].weight.value == 1:
            return combination
        nodes = [child.node for child in combination.children]
        for index, child in enumerate(combination.children):
            if not child.node.mixes and 0 <= child.node.shown < LARGEST_IMPURITY:
                counted = (self._with_counts(child) or self._like_sibling(child.node, nodes)) if is_anchored else None
                nodes[index] = counted or self._original(child, place, nodes) or child.node
            elif not child.node.is_worked and not has_size(child.node, child.weight):
                nodes[index] = self._with_counts(child) or child.node
        return with_children(combination, nodes)

    def _completed(self, node: Node) -> Node:
        if node.mix and not node.mix.adds_up and (mix := self._runs.completed(node.mix)).adds_up:
            return self._counted.setdefault(node, replace(node, mixes=(mix,)))
        return node

    def _with_counts(self, child: Addend) -> Node | None:
        """Return the node of an unknown cell whose weight is a total that has its counts beside it."""
        node, total = child.node, child.weight.top.place if child.weight.top else None
        if node in self._counted or node.place is None or total is None:
            return self._counted.get(node)
        if child.weight.value <= 1 and self._tracer.cells.number(node.place) is not None:
            runs = [run for run in self._runs.with_total(total) if self._taken.isdisjoint(run.places)]
            in_line = [run for run in runs if all(map(node.place.is_in_line, run.places))]
            if len(in_line or runs) == 1 and (mix := self._runs.mix((in_line or runs)[0])):
                self._counted[node] = replace(node, mixes=(mix,))
        return self._counted.get(node)

    def _like_sibling(self, node: Node, siblings: list[Node]) -> Node | None:
        """Return the node of a typed cell that has shares beside it, just where the branch next to it has its own."""
        place = node.place
        if place is None or self._tracer.body(place).args or self._tracer.cells.number(place) is None:
            return None
        for other in siblings:
            if other.mix and other.mix.places and other.place and place.distance(other.place) == 1:
                move = other.place.offset(place)
                run = Run("shares", tuple(cell.moved(*move) for cell in other.mix.places))
                if (mix := self._runs.mix(run)) and mix.adds_up and self._taken.isdisjoint(run.places):
                    return self._counted.setdefault(node, replace(node, mixes=(mix,)))
        return None

    def _original(self, child: Addend, place: Place, others: list[Node]) -> Node | None:
        """Return the nearest node that shows a typed number, and that has the rows of its weight."""
        typed = child.node.shown
        if child.node.place and self._tracer.cells.formula(child.node.place):
            return None
        if typed not in self._showing:
            self._showing[typed] = [node for node in self._nodes if same(node.shown, typed, typed_slack(typed) + NOISE)]
        fitting = [node for node in self._showing[typed] if node not in others and has_size(node, child.weight)]
        # Every pure branch shows 0, so that alone doesn't say which.
        siblings = [node.home for node in others if node.mixes]
        cell = child.node.place
        if cell and any(cell.is_in_line(home) and cell.distance(home) <= COMPACT for home in siblings):
            return None
        if not typed % 1:
            fitting = [node for node in fitting if any(map(node.home.is_in_line, siblings)) and not child.node.place]
        return min(fitting, key=lambda node: min(map(node.home.distance, siblings or [place])), default=None)
