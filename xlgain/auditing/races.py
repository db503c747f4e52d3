"""The attributes that compete at each node, with the scores that the working gives them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isnan
from typing import NamedTuple

from .cells import Place
from .findings import Quantity
from .locating.parents import rounded
from .locating.pooling import profile
from .reading.meanings import Meaning
from .reading.recaps import Attributes
from .recounting.truth import Truth
from .tracing.tracer import Tracer
from .working import Score, Split

TIE = 0.002
"""Scores this close may be equal but for rounding, so either attribute is a right choice."""

_RULES: tuple[Quantity, ...] = ("gain_ratio", "gain", "weighted")
"""The scores by which a node may be decided. The working is taken to use the first that two attributes have."""

_Scores = dict[Quantity, tuple[Score, Meaning]]
"""One split's first score of each kind."""


class Candidate(NamedTuple):
    name: str
    place: Place
    split: Split
    shown: float
    """Its score, turned so that higher is better."""
    true: float | None


@dataclass(frozen=True)
class Race:
    """The attributes that are scored at one node, by each kind of score."""

    rankings: tuple[tuple[Candidate, ...], ...]
    rows: float | None
    names: frozenset[str]
    """Those of all the attributes that have any score there."""

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return self.rankings[0]


def find_races(
    meanings: Mapping[Place, Meaning], truth: Truth, attributes: Attributes, tracer: Tracer
) -> Iterator[Race]:
    scores: dict[Split, _Scores] = defaultdict(dict)
    for meaning in meanings.values():
        if isinstance(score := meaning.subject, Score) and len(score.splits) == 1:
            scores[score.splits[0]].setdefault(score.quantity, (score, meaning))
    for splits in _siblings(scores, truth, attributes):
        rankings = []
        for rule in _RULES:
            scored = [scores[split][rule] for split in splits if rule in scores[split]]
            ranking = tuple(_candidate(score, meaning, attributes, tracer) for score, meaning in scored)
            if len({one.name for one in ranking}) > 1 and not all(isnan(one.shown) for one in ranking):
                rankings.append(ranking)
        if rankings:
            names = frozenset(filter(None, map(attributes.names.get, splits)))
            yield Race(tuple(rankings), _rows(splits, truth), names)


def _candidate(score: Score, meaning: Meaning, attributes: Attributes, tracer: Tracer) -> Candidate:
    place, split = score.place, score.splits[0]
    name = attributes.names.get(split) or tracer.cells.name(place)
    sign = -1 if score.quantity == "weighted" else 1
    true = None if meaning.expected is None else sign * meaning.expected
    return Candidate(name, place, split, sign * tracer.body(place).value, true)


def _rows(splits: Sequence[Split], truth: Truth) -> float | None:
    parents = [table.parents[0] for split in splits if (table := truth.tables.get(split)) and table.parents]
    sizes = [sum(parent.values) for parent in parents if parent.is_counted]
    return max(sizes or [sum(split.sizes) for split in splits if split.is_counted], default=None)


def _siblings(scores: Mapping[Split, _Scores], truth: Truth, attributes: Attributes) -> list[list[Split]]:
    """Return the splits of each node: those of the same raw rows, the same parent, or the same totals on one sheet."""
    with_blanks = {split.box.sheet for split, own in scores.items() if _known(own) < 1}
    groups: list[tuple[set[Hashable], list[Split]]] = []
    for split, own in scores.items():
        keys = _node_keys(split, own, truth, attributes, has_blanks=split.box.sheet in with_blanks)
        joined = [group for group in groups if group[0] & keys]
        groups = [group for group in groups if not group[0] & keys]
        splits = []
        for other_keys, other_splits in joined:
            keys |= other_keys
            splits += other_splits
        groups.append((keys, [*splits, split]))
    return [splits for _, splits in groups]


def _node_keys(split: Split, own: _Scores, truth: Truth, attributes: Attributes, *, has_blanks: bool) -> set[Hashable]:
    """Return what identifies a split's node. Two splits are of one node if they share any of these."""
    sheet, size = split.box.sheet, _rows([split], truth)
    keys: set[Hashable] = set()
    if fit := attributes.fits.get(split):
        keys.add((fit.population.table, fit.population.rows))
    parents = [score.parent for score, meaning in own.values() if meaning.quantity == "gain"]
    if cited := {(parent, size) for parent in parents if parent and parent.place}:
        keys |= cited
    elif table := truth.tables.get(split):
        keys.add((sheet, profile(table.parents[0].values) if table.parents else None))
    else:
        keys.add((sheet, size))
    # Under C4.5's rule for blanks, each attribute starts from the rows where it is known.
    if size and has_blanks:
        keys.add((sheet, rounded(size / _known(own))))
    _, first = next(iter(own.values()))
    return {(key, first.measure) for key in keys}


def _known(own: _Scores) -> float:
    return min(score.known for score, _ in own.values())
