"""The formulas that divide a gain by something, and the entropies that are SplitInfo."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from xlgain.auditing.cells import Place
from xlgain.auditing.locating.pooling import in_proportion
from xlgain.auditing.locating.typed import LARGEST_IMPURITY
from xlgain.auditing.recognising.combinations import Combinations
from xlgain.auditing.tracing.expressions import Expr, core
from xlgain.auditing.words import IMPURITIES, Labels
from xlgain.auditing.working import Node, Score, Split

from .citations import is_sound
from .ledger import Ledger, cells_behind


class Ratios:
    def __init__(self, ledger: Ledger, reader: Combinations) -> None:
        self._ledger = ledger
        self._tracer = ledger.tracer
        self._labels = ledger.labels
        self._nodes = ledger.nodes
        self._splits = ledger.splits
        self._reader = reader

    def take_split_infos(self, entropies: Mapping[Place, Node]) -> None:
        scored = {split for score in self._ledger.scores.values() for split in score.splits}
        by_size_cell = {
            cell: split for split in sorted(self._splits.all, key=scored.__contains__) for cell in size_cells(split)
        }
        for place, node in entropies.items():
            if split := _split_of_sizes(node, self._splits.all, by_size_cell):
                is_meant = self._labels.quantity(place) == "split_info" or (node.is_worked and node.mix is not None)
                self._ledger.scores[place] = Score(place, "split_info", (split,), node, is_evident=is_meant)
                if node.mix and node.mix.adds_up and not node.is_assumed:
                    self._ledger.sound.add(place)

    def take_ratios(self) -> None:
        for place, top, bottom in list(self._quotients()):
            if place not in self._ledger.scores and place not in self._nodes and place not in self._ledger.parts:
                self._take_ratio(place, top, bottom)

    def _quotients(self) -> Iterator[tuple[Place, Expr, Expr]]:
        """Yield the formulas that are one division, and not merely of counts, each with its top and bottom."""
        for place, body in self._tracer.bodies.items():
            inner = core(body)
            if inner.op == "quotient" and inner.home == place:
                top, bottom = inner.args
                is_of_counts = top.is_whole and bottom.is_whole and not inner.rich
                if not is_of_counts or self._labels.hinted.get(place) == "gain_ratio":
                    yield place, top, bottom

    def _take_ratio(self, place: Place, top: Expr, bottom: Expr) -> None:
        gain, divisor = self._ledger.score_in(top, "gain", place), self._ledger.score_in(bottom, "split_info", place)
        if gain is None and top.rich and (divisor or bottom.rich):
            gain = self._inline_gain(top, place)
        if gain is None:
            return
        divisor = divisor or self._take_entropy_of_sizes(bottom, gain)
        is_labelled = self._labels.quantity(place) == "gain_ratio"
        has_inline_divisor = bottom.curved and self._nodes.keys().isdisjoint(cells_behind(bottom))
        if not (divisor or is_labelled or has_inline_divisor):
            return
        is_over_parent = gain.parent is not None and gain.parent.place in cells_behind(bottom)
        is_meant = is_labelled or (divisor is not None and not is_over_parent)
        self._ledger.scores[place] = replace(
            gain, place=place, quantity="gain_ratio", is_evident=is_meant and gain.is_evident
        )
        self._ledger.derived.discard(place)
        if divisor and divisor.splits == gain.splits:
            self._ledger.sound.add(place)
        if is_labelled:
            self._take_divisor(bottom, gain)

    def _inline_gain(self, top: Expr, place: Place) -> Score | None:
        """Return the gain that the top of a ratio works out in the same cell, if it is sound."""
        inline = self._reader.of(top)
        if inline is None or inline.parent is None:
            return None
        if not inline.weights_add_up and not any(child.node.mixes for child in inline.children[:1]):
            return None
        split = self._splits.read_by(inline, place)
        return Score(place, "gain", (split,), inline.parent.node) if split and is_sound(inline, split) else None

    def _take_entropy_of_sizes(self, bottom: Expr, gain: Score) -> Score | None:
        """An entropy that a gain is divided by, and whose fractions are the branches' sizes, is SplitInfo."""
        for cell in cells_behind(bottom):
            node, split = self._nodes.get(cell), gain.splits[0]
            if node is None or node is gain.parent or cell in self._ledger.weighted:
                continue
            if node.mix and in_proportion(node.mix.values, split.sizes, node.mix.slack):
                self._ledger.scores[cell] = Score(cell, "split_info", (split,), node)
                self._ledger.sound.add(cell)
                return self._ledger.scores[cell]
        return None

    def _take_divisor(self, bottom: Expr, gain: Score) -> None:
        """The cell that a labelled gain ratio divides by is SplitInfo, unless it is known as something else."""
        cell = next(reversed(cells_behind(bottom)), None)
        if cell is None or cell in self._ledger.scores or self._tracer.cells.value(cell) is None:
            return
        if bottom.value > LARGEST_IMPURITY or self._ledger.has_score("split_info", gain.splits):
            return
        node, hint = self._nodes.get(cell), self._labels.quantity(cell)
        is_of_classes = node is not None and (hint in IMPURITIES or self._splits.of_node(node) or node is gain.parent)
        if not is_of_classes:
            self._ledger.scores[cell] = Score(cell, "split_info", gain.splits, node, is_evident=hint == "split_info")


def of_sizes(nodes: Mapping[Place, Node], labels: Labels) -> set[Place]:
    """Return the entropies that are labelled SplitInfo, or whose counts are the totals of other nodes."""
    totals = {node.mix.total.place for node in nodes.values() if node.mix and node.mix.total} - {None}
    return {
        place for place, node in nodes.items() if labels.quantity(place) == "split_info" or _is_entropy_of(node, totals)
    }


def _is_entropy_of(node: Node, totals: set[Place | None]) -> bool:
    if node.mix is None or node.measure is None or node.measure.name != "entropy":
        return False
    return 2 * sum(place in totals for place in node.mix.places) > len(node.mix.places)


def _split_of_sizes(node: Node, splits: Sequence[Split], by_size_cell: Mapping[Place, Split]) -> Split | None:
    """Return the split whose branch sizes an entropy is taken of."""
    if node.mix is None:
        return None
    cited = [by_size_cell[place] for place in node.mix.places if place in by_size_cell]
    if cited:
        return max(cited, key=cited.count)
    equal = [split for split in splits if in_proportion(split.sizes, node.mix.values, node.mix.slack)]
    return min(equal, key=lambda split: node.home.distance(split.nodes[-1].home), default=None)


def size_cells(split: Split) -> Iterator[Place]:
    for node, weight in split.branches:
        numbers = (node.mix.total if node.mix else None, weight, weight.top if weight else None)
        yield from (number.place for number in numbers if number and number.place)
