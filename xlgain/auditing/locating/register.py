"""The nodes that are known so far, and the cells that they take up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import replace

from xlgain.auditing.cells import Place
from xlgain.auditing.recognising.impurities import Impurities
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import Labels
from xlgain.auditing.working import BITS, GINI, Measure, Mix, Node

from .runs import Runs


class Register:
    """It starts with the nodes of the sound formulas."""

    def __init__(self, tracer: Tracer, labels: Labels, impurities: Impurities, runs: Runs) -> None:
        self.tracer = tracer
        self.labels = labels
        self.impurities = impurities
        self.runs = runs
        self.nodes = self.with_empty_classes(impurities.sound)
        self.attempts = {
            place: one
            for place, one in impurities.sums.items()
            if not (place in impurities.sound or place in impurities.steps or one.is_part or one.has_weight)
        }
        """The formulas that add up one node's terms, but not soundly."""
        self.run_of = {cell: mix.places for node in self.nodes.values() for mix in node.mixes for cell in mix.places}
        self._users = Counter((cell, node.measure) for node in self.nodes.values() for cell in node.mixes[0].places)

    def add(self, node: Node, mix: Mix, measure: Measure) -> None:
        """Enter a node, or a known one anew, as an impurity of the cells of `mix`."""
        known = self.nodes.get(node.home)
        counted = known.mixes[0].places if known else ()
        self.nodes[node.home] = node
        self.run_of.update(dict.fromkeys(mix.places, mix.places))
        self._users.update((cell, measure) for cell in mix.places if cell not in counted)

    def users(self, cell: Place, measure: Measure | None) -> int:
        """Count the impurities that are worked from a cell."""
        return self._users[cell, measure]

    def is_apart(self, places: tuple[Place, ...]) -> bool:
        """Whether a run is a node's own, or has no cell in common with any."""
        return all(place not in self.nodes and self.run_of.get(place, places) == places for place in places)

    def measure_named(self, place: Place) -> Measure:
        return GINI if self.labels.quantity(place) == "gini" else BITS

    def with_empty_classes(self, nodes: Mapping[Place, Node]) -> dict[Place, Node]:
        """Give each node the classes that its formula leaves out, so that the rows of a table line up."""
        widths: Counter[Hashable] = Counter()
        for place, node in nodes.items():
            for line in _lines(place, node):
                widths[line] = max(widths[line], len(node.mixes[0].numbers))
        completed = {}
        for place, node in nodes.items():
            body = self.tracer.body(place)
            added = len(body.args) if body.op == "sum" and all(arg.op == "ref" for arg in body.args) else 0
            classes = max(added, *(widths[line] for line in _lines(place, node)))
            mixes = (self.runs.with_zeros(self.runs.completed(mix), classes, place) for mix in node.mixes)
            completed[place] = replace(node, mixes=tuple(mixes))
        return completed


def _lines(place: Place, node: Node) -> list[Hashable]:
    """Return what a node has in common with the others of its table: its cell's line, and the way its classes run."""
    places = node.mixes[0].places
    is_across = len(places) > 1 and places[0].row == places[-1].row
    return [(place.sheet, "column", place.column, is_across), (place.sheet, "row", place.row, is_across)]
