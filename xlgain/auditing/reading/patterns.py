"""The places where the scores stand from their tables. Tables that are alike have their scores in like places."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from xlgain.auditing.cells import Offset, Place
from xlgain.auditing.findings import Quantity
from xlgain.auditing.locating.witnesses import TELLING_DECIMALS, Column, Sighting, chance_of, columns, is_rounding_of
from xlgain.auditing.tracing.expressions import decimals
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import IMPURITIES, Labels
from xlgain.auditing.working import Score, Split

from .placing import BESIDE, REACH, SCORES, Placing, distance, may_be


class Spot(NamedTuple):
    """Where a score stands from its split."""

    quantity: Quantity
    end: int
    """Whether it is measured from the first branch (0) or the last (-1)."""
    offset: Offset


class Patterns:
    def __init__(
        self, tracer: Tracer, labels: Labels, placing: Placing, sound: Mapping[Place, Score], typed: Sequence[Place]
    ) -> None:
        self._tracer = tracer
        self._labels = labels
        self._splits = placing.splits
        self._scores = placing.scores
        self._sound = sound
        self._typed = typed
        self.fitting: dict[Place, Score] = {}
        """The cells that equal a score."""
        self.odd: dict[Place, Score] = {}
        """The other cells that stand where a score does in the other tables."""

    def place(self, is_free: Callable[[Place], bool]) -> None:
        """Place the typed cells by value, and any that `is_free` allows by the tables that are like theirs."""
        found = self._columns(is_free)
        repeated = [column for column in found if not column.is_lone]
        self._take_fitting(repeated)
        seen = {(column.pattern.quantity, split) for column in found for split in column.fitting.values()}
        for column in repeated:
            self._take_odd(column, found, seen)

        # One cell that equals some score by itself yields to a pattern that says what it is meant as.
        lone = [column for column in found if column.is_lone]
        self._take_fitting(lone)
        filled = {(score.quantity, score.splits[0]) for score in self.fitting.values()}
        for column in lone:
            if column.odd and not _is_ambiguous(column, found):
                self._take_odd(column, found, filled)

    def _columns(self, is_free: Callable[[Place], bool]) -> list[Column[Spot, Split]]:
        sightings = [
            Sighting(_spot(score.quantity, place, score.splits[0]), place, score.splits[0], 0.0)
            for place, score in self._sound.items()
            if score.splits[0].box.sheet == place.sheet and place != score.splits[0].nodes[0].home
        ]
        sightings += self._typed_sightings()
        shapes = {(one.pattern, _shape(one.subject)) for one in sightings}

        def places_of(spot: Spot, _: list[Place]) -> dict[Place, Split]:
            places = {
                split.nodes[spot.end].home.moved(*spot.offset): split
                for split in self._splits
                if split.is_whole or (spot, _shape(split)) in shapes
            }
            return {place: split for place, split in places.items() if is_free(place)}

        return list(columns(sightings, places_of, lambda place, *_: place not in self._sound, self._labels))

    def _take_fitting(self, found: Iterable[Column[Spot, Split]]) -> None:
        for column in found:
            for place, split in column.fitting.items():
                if place in self._sound or place not in self.odd:
                    self.fitting.setdefault(place, Score(place, column.pattern.quantity, (split,)))

    def _take_odd(
        self, column: Column[Spot, Split], found: Sequence[Column[Spot, Split]], filled: set[tuple[Quantity, Split]]
    ) -> None:
        quantity = column.pattern.quantity
        models = {_shape(split) for place, split in column.fitting.items() if place in self._sound}
        for place, split in column.odd.items():
            hint = self._labels.quantity(place)
            if (quantity, split) in filled or not may_be(quantity, hint):
                continue
            fits_better = any(place in other.fitting and len(other.fitting) > len(column.fitting) for other in found)
            has_model = _shape(split) in models
            is_far = distance(place, split) > (REACH if has_model else BESIDE)
            may_be_node = hint in IMPURITIES and not models
            is_weak = column.is_lone and place in self._typed and (is_far or may_be_node)
            if not fits_better and not is_weak:
                self.odd.setdefault(place, Score(place, quantity, (split,), has_model=has_model))

    def _typed_sightings(self) -> Iterator[Sighting[Spot, Split]]:
        for place, splits in self._splits_near().items():
            value, hint = self._tracer.body(place).value, self._labels.quantity(place)
            for split in sorted(splits, key=lambda split: distance(place, split)):
                closer = sum(distance(place, other) <= distance(place, split) for other in splits)
                for quantity, chance in self._equal_scores(split, value, hint).items():
                    is_called_impurity = quantity == "weighted" and hint in IMPURITIES
                    is_labelled = hint == quantity or (is_called_impurity and self._is_exactly(split, value))
                    tries = closer * (1 if is_labelled else len(SCORES))
                    yield Sighting(_spot(quantity, place, split), place, split, value, chance, tries, is_labelled)

    def _splits_near(self) -> dict[Place, list[Split]]:
        rows = defaultdict(list)
        for place in self._typed:
            rows[place.sheet, place.row].append(place)
        near: dict[Place, list[Split]] = defaultdict(list)
        for split in self._splits if rows else ():
            box = split.box
            for row in range(box.top - REACH, box.bottom + REACH + 1):
                for place in rows.get((box.sheet, row), ()):
                    if box.left - REACH <= place.column <= box.right + REACH:
                        near[place].append(split)
        return near

    def _is_exactly(self, split: Split, value: float) -> bool:
        if decimals(value) < TELLING_DECIMALS:
            return False
        return any(is_rounding_of(value, own) for _, own in self._scores(split))

    def _equal_scores(self, split: Split, value: float, hint: Quantity | None) -> dict[Quantity, float]:
        chances: dict[Quantity, float] = {}
        for quantity, own in self._scores(split):
            if may_be(quantity, hint) and (chance := chance_of(value, own)):
                chances[quantity] = min(chance, chances.get(quantity, 1.0))
        return chances


def _is_ambiguous(column: Column[Spot, Split], found: Iterable[Column[Spot, Split]]) -> bool:
    """Whether the cell that shows a pattern also equals a score of another kind."""
    return len({other.pattern.quantity for other in found if other.fitting.keys() & column.fitting.keys()}) > 1


def _spot(quantity: Quantity, place: Place, split: Split) -> Spot:
    """Tables differ in length, so a score past the end of its table is measured from the last branch."""
    first, last = split.nodes[0].home, split.nodes[-1].home
    is_past = place.row > last.row if first.row < last.row else place.column > last.column
    end = -1 if is_past else 0
    return Spot(quantity, end, split.nodes[end].home.offset(place))


def _shape(split: Split) -> tuple[Offset, ...]:
    return tuple(split.nodes[0].home.offset(node.home) for node in split.nodes)
