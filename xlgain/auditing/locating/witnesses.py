"""A column is a witness: where most cells of one kind are a certain step, the odd one is meant as that step too."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import Generic, NamedTuple, TypeVar

from xlgain.auditing.cells import Place
from xlgain.auditing.recognising.impurities import COMMON_VALUES
from xlgain.auditing.tracing.expressions import decimals, same, typed_slack
from xlgain.auditing.words import Labels

Pattern = TypeVar("Pattern", bound=Hashable)
Subject = TypeVar("Subject")

STEP_ROUNDING = 0.002
"""How far a typed result may be off because the steps before it were rounded to three decimals."""
WHOLE_ROUNDING = 0.005
"""And a typed 0 or 1, which may be 0.00 or 1.00."""

TELLING_DECIMALS = 3
"""A typed number with fewer decimals than this is too easily equal to something by chance."""
COMMON_CHANCE = 0.3
"""The chance that a 0, a 0.5 or a 1 equals some score that it has nothing to do with."""
ALMOST = 1e-4
"""A number this near to one of those is as common, in a column of probabilities."""
CHANCES_PER_UNIT = 4
"""Any other number has this chance for each unit of the distance between the two, since scores cluster."""
MOST_CHANCE = 1e-4
"""Numbers are taken for a step only if they are less likely than this to equal it by chance."""
MOST_CHANCE_IF_LABELLED = 0.05
CERTAIN = 1e-8
"""A number that is less likely than this to be a coincidence stands even if its whole column says otherwise."""
MOST_WITNESSES_ASKED = 6
EXACT_DECIMALS = 9


class Sighting(NamedTuple, Generic[Pattern, Subject]):
    """A cell that equals one step of one node or split."""

    pattern: Pattern
    """Which step it is, and where it stands from its node or split."""
    place: Place
    subject: Subject
    value: float
    chance: float = 0.0
    """How likely it is to be a coincidence; 0 for a formula, which says what it computes."""
    tries: float = 1
    """How many other steps it was compared with."""
    is_labelled: bool = False


@dataclass(frozen=True)
class Column(Generic[Pattern, Subject]):
    """The cells that follow one pattern. They need not stand in a column."""

    pattern: Pattern
    fitting: dict[Place, Subject]
    odd: dict[Place, Subject]
    """The cells that stand where the pattern puts the step, but were not seen to equal it."""

    @property
    def is_lone(self) -> bool:
        return len(self.fitting) == 1


def rounding_of(typed: float) -> float:
    """Return how far a typed result may be from the true one and still be right."""
    return max(typed_slack(typed), STEP_ROUNDING) if typed % 1 else WHOLE_ROUNDING


def chance_of(typed: float, value: float, slack: float = 0.0) -> float | None:
    """Return the chance that a typed number is this near a value by accident, or None if it isn't near."""
    if not same(typed, value, rounding_of(typed) + slack):
        return None
    if not value or any(same(typed, common, ALMOST) for common in COMMON_VALUES):
        return COMMON_CHANCE
    return min(COMMON_CHANCE, CHANCES_PER_UNIT * max(abs(typed - value), typed_slack(typed)))


def is_rounding_of(typed: float, value: float) -> bool:
    """Whether a typed number is a value rounded, or cut short, at its last decimal."""
    unit = typed_slack(typed) or WHOLE_ROUNDING
    return same(typed, value, unit / 2 if decimals(typed) < TELLING_DECIMALS and typed > value else unit)


def columns(
    sightings: Iterable[Sighting[Pattern, Subject]],
    places_of: Callable[[Pattern, list[Place]], Mapping[Place, Subject]],
    is_miss: Callable[[Place, Pattern, Subject], bool],
    labels: Labels,
) -> Iterator[Column[Pattern, Subject]]:
    """Yield the patterns that are no coincidence, the best attested first.

    `places_of` gives the cells to which a pattern could apply, given those where it was seen. `is_miss` says whether
    such a cell speaks against it.
    """
    seen: dict[Pattern, list[Sighting[Pattern, Subject]]] = defaultdict(list)
    for sighting in sightings:
        seen[sighting.pattern].append(sighting)
    for pattern, own in sorted(seen.items(), key=lambda item: (-_telling(item[1]), -len(item[1]), _chance(item[1]))):
        if _chance(own) > (MOST_CHANCE_IF_LABELLED if any(one.is_labelled for one in own) else MOST_CHANCE):
            continue
        fitting = {one.place: one.subject for one in own}
        # One number that fits may be right, but it says what another is meant as only if they share a label.
        is_model = _telling(own) > 1 or any(one.is_labelled or not one.chance for one in own)
        shared = labels.shared(list(fitting))
        odd = {
            place: subject
            for place, subject in places_of(pattern, list(fitting)).items()
            if is_model or labels.shared([place, *fitting])
            if place not in fitting and labels.has_all(place, shared) and _has_witness(place, fitting, labels)
        }
        # A typed 0 fits every pattern, so it outvotes no miss.
        votes = len({one.place for one in own if one.value or not one.chance})
        if sum(is_miss(place, pattern, subject) for place, subject in odd.items()) <= max(votes, 1):
            yield Column(pattern, fitting, odd)
        elif certain := {one.place: one.subject for one in own if one.chance * one.tries <= CERTAIN}:
            yield Column(pattern, certain, {})


def _telling(sightings: list[Sighting[Pattern, Subject]]) -> int:
    """Count the formulas, and the distinct numbers other than 0, 0.5 and 1."""
    numbers = {round(one.value, EXACT_DECIMALS) for one in sightings if 0 < one.chance < COMMON_CHANCE}
    return len(numbers) + sum(not one.chance for one in sightings)


def _chance(sightings: list[Sighting[Pattern, Subject]]) -> float:
    """Return the chance that all these are coincidences. A value that repeats is only one."""
    chances = {round(one.value, EXACT_DECIMALS): one.chance for one in sorted(sightings, key=lambda one: -one.chance)}
    return min(one.tries for one in sightings) * prod(chances.values())


def _has_witness(place: Place, witnesses: Collection[Place], labels: Labels) -> bool:
    in_line = [one for one in witnesses if one.column == place.column or one.row == place.row]
    asked = in_line if len(in_line) >= MOST_WITNESSES_ASKED else witnesses
    nearest = sorted(asked, key=lambda witness: (not witness.is_in_line(place), witness.distance(place)))
    return any(labels.are_alike(place, witness) for witness in nearest[:MOST_WITNESSES_ASKED])
