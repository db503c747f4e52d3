"""The split that a score belongs to by where it stands, whatever its formula reads."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from xlgain.auditing.cells import Offset, Place
from xlgain.auditing.findings import Quantity
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.witnesses import TELLING_DECIMALS, chance_of
from xlgain.auditing.recognising.impurities import COMMON_VALUES
from xlgain.auditing.tracing.expressions import decimals, same, typed_slack
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import IMPURITIES, Labels
from xlgain.auditing.working import Node, Score, Split

from . import facts

SCORES: tuple[Quantity, ...] = ("weighted", "gain", "split_info", "gain_ratio")
REACH = 10
"""A typed score is looked for this many rows and columns from its table."""
BESIDE = 6
"""A cell that equals no score is taken for a table's only if it is labelled, and this near."""
_IN_LINE = [move for step in range(1, REACH) for move in ((0, step), (step, 0))]


def may_be(quantity: Quantity, hint: Quantity | None) -> bool:
    """Whether a label allows a quantity. A weighted impurity is often called just an entropy, or a gain."""
    return hint in (None, quantity) or (quantity == "weighted" and hint in (*IMPURITIES, "gain"))


class Placing:
    def __init__(self, tracer: Tracer, labels: Labels, splits: Sequence[Split], parents: Parents) -> None:
        self._tracer = tracer
        self._labels = labels
        self.splits = splits
        self._parents = cache(parents.of)
        self.scores = cache(lambda split: list(facts.scores(split, self._parents(split))))

    def parts(self, typed: Iterable[Place]) -> dict[Place, Node]:
        """Return the typed cells in a column that gives each branch's weight times its impurity."""
        values = {place: self._tracer.body(place).value for place in typed}
        seen: dict[Offset, set[float]] = defaultdict(set)
        for split in self.splits if values else ():
            for offset, value in _equal_parts(split, values):
                seen[offset].add(value)
        offsets = [offset for offset, own in seen.items() if len(own) > 1]
        cells = {node.home.moved(*offset): node for offset in offsets for split in self.splits for node in split.nodes}
        return {place: node for place, node in cells.items() if place in values}

    def is_something_else(self, score: Score) -> bool:
        """Whether a typed cell equals another sound number of its table, and so may be meant as that."""
        value, hint = self._tracer.body(score.place).value, self._labels.quantity(score.place)
        if not value and hint is not None:
            return False
        for split in score.splits:
            others = [
                own
                for quantity, own in self.scores(split)
                if quantity != score.quantity and (hint, quantity) != ("gain", "weighted")
            ]
            if hint != "gain" or value > 1:
                others += facts.other_numbers(split, self._parents(split))
            if any(chance_of(value, other) for other in others):
                return True
        return False

    def is_copy(self, place: Place) -> bool:
        """Whether a typed cell equals some table's score, or is too common a number to tell."""
        value = self._tracer.body(place).value
        values = (own for split in self.splits for _, own in self.scores(split))
        return value in COMMON_VALUES or any(same(value, own, typed_slack(value) / 2) for own in values)

    def subtracted_by(self, gain: Score, typed: Iterable[Place]) -> Place | None:
        """Return the typed number beside a typed gain that gives that gain when it is taken from the parent."""
        value, split = self._tracer.body(gain.place).value, gain.splits[0]
        if decimals(value) < TELLING_DECIMALS or not (parents := self._parents(split)):
            return None
        for place in typed:
            if place.distance(gain.place) == 1 and chance_of(value, parents[0].shown - self._tracer.body(place).value):
                return place
        return None

    def by_vacancy(self, meant: Mapping[Place, Quantity], scores: Collection[Score]) -> dict[Place, Score]:
        """Give each cell that is meant as a score to the table beside it that lacks one."""
        filled = {(score.quantity, split) for score in scores for split in score.splits}
        ends = {score.splits[0]: score.place for score in scores if score.quantity == "weighted"}
        placed = {}
        for place, quantity in meant.items():
            distances = {split: distance(place, split) for split in self.splits}
            distances |= {
                split: min(distances.get(split, BESIDE + 1), place.distance(end)) for split, end in ends.items()
            }
            limit = min(min(distances.values(), default=0) + 1, BESIDE)
            vacant = [
                split
                for split, steps in distances.items()
                if steps <= limit and (split.is_whole or split in ends) and (quantity, split) not in filled
            ]
            if vacant:
                placed[place] = Score(place, quantity, tuple(vacant))
        rivals = Counter((score.quantity, score.splits) for score in placed.values())
        return {place: score for place, score in placed.items() if rivals[score.quantity, score.splits] == 1}


def _equal_parts(split: Split, typed: Mapping[Place, float]) -> Iterator[tuple[Offset, float]]:
    """Yield the typed numbers that equal a branch's part and nothing else, each with its offset from that branch."""
    impurities = next(facts.impurities(split), None)
    if impurities is None:
        return
    whole = facts.weighted_sum(split, impurities)
    for node, weight, impurity in zip(split.nodes, split.weights, impurities, strict=True):
        for offset in _IN_LINE:
            value = typed.get(node.home.moved(*offset))
            if not value or not chance_of(value, weight * impurity):
                continue
            if not chance_of(value, whole) and not chance_of(value, weight):
                yield offset, value


def distance(place: Place, split: Split) -> int:
    """Return how far a cell is from a table. One in its rows or its columns is nearer than it looks."""
    box = split.box
    if box.sheet != place.sheet:
        return place.distance(split.nodes[0].home)
    rows = max(box.top - place.row, place.row - box.bottom, 0)
    columns = max(box.left - place.column, place.column - box.right, 0)
    return rows + (columns + 1) // 2
