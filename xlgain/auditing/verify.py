"""The only source of verdicts. It knows nothing of layout, labels or spelling.

The promise:

- `right`: the cell shows the true value, under every reading of it that survives. A sound step on right cells may
  carry their rounding.
- `fragile`: the same, but its formula is faulty; or it shows an error that nothing reads.
- `follows`: it is a sound step on a cell that is wrong.
- `wrong`: it is filled, it is surely meant as this step, and no cell that it reads could be the cause. And either
  every reading disagrees with it by more than rounding explains, or the numbers that it adds up break a law.
- `unchecked`: anything else. So a doubt in an earlier stage costs a finding, and makes no false one.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

from .cells import Place
from .findings import Proof, Quantity, Verdict
from .tracing.expressions import MOST_SLACK, same


class Reading(NamedTuple):
    """One thing that a cell may be meant as."""

    value: float
    """What `core` gives on the counts of the proof."""
    proof: Proof


@dataclass(frozen=True)
class Claim:
    """A cell of the working, and all that its verdict depends on."""

    place: Place
    quantity: Quantity
    found: float
    """What it shows; NaN for an error."""
    readings: tuple[Reading, ...]
    tolerance: float
    """It is right within this."""
    allowance: float
    """It is wrong only beyond this. In between, early rounding could explain it."""
    inputs: frozenset[Place] = frozenset()
    """The other cells of the working that it stands on."""
    redone: float = nan
    """What its formula gives when each input has its true value."""
    is_true_to_inputs: bool = False
    """Whether it is what its step gives on the inputs as they stand, right or wrong."""
    is_evident: bool = True
    """Whether it is surely meant as one of its readings, and reads no cell whose meaning is unknown."""
    is_in_doubt: bool = False
    """Whether something contradicts the counts of its readings."""
    breaks_law: bool = False
    """Whether the numbers that it adds up can't all be right, though the sheet doesn't show which is off."""
    is_faulty: bool = False
    """Whether its formula would fail on other counts."""
    is_spare: bool = False
    """Whether it is a pure or empty node's error, from the log of 0, that no formula reads."""


class Ruling(NamedTuple):
    verdict: Verdict
    sources: frozenset[Place] = frozenset()
    """The wrong cells that it inherits from."""


def verify(claims: Iterable[Claim]) -> dict[Place, Ruling]:
    """Rule on each claim. A claim must come after its inputs."""
    rulings: dict[Place, Ruling] = {}
    for claim in claims:
        inputs = {place: rulings[place] for place in claim.inputs if place in rulings}
        rulings[claim.place] = _rule(claim, inputs)
    return rulings


def _rule(claim: Claim, inputs: Mapping[Place, Ruling]) -> Ruling:
    if claim.breaks_law:
        return Ruling("wrong" if claim.is_evident else "unchecked")
    if _equals_all(claim.found, claim, claim.tolerance):
        return _confirmed(claim)

    is_sound_step = claim.is_true_to_inputs or _equals_all(claim.redone, claim, claim.tolerance)
    if is_sound_step and (sources := _wrong_among(inputs)):
        return Ruling("follows", sources)
    if is_sound_step and any(ruling.verdict == "unchecked" for ruling in inputs.values()):
        return Ruling("unchecked")
    if is_sound_step and _equals_all(claim.found, claim, MOST_SLACK):
        return _confirmed(claim)

    if claim.is_evident and _misses_all(claim.found, claim) and _misses_all(claim.redone, claim):
        return Ruling("fragile" if claim.is_spare else "wrong")
    return Ruling("unchecked")


def _confirmed(claim: Claim) -> Ruling:
    if claim.is_in_doubt:
        return Ruling("unchecked")
    return Ruling("fragile" if claim.is_faulty else "right")


def _equals_all(value: float, claim: Claim, within: float) -> bool:
    return bool(claim.readings) and all(same(value, reading.value, within) for reading in claim.readings)


def _misses_all(value: float, claim: Claim) -> bool:
    """An error, or a typed number's missing `redone`, misses everything."""
    return bool(claim.readings) and not any(same(value, reading.value, claim.allowance) for reading in claim.readings)


def _wrong_among(inputs: Mapping[Place, Ruling]) -> frozenset[Place]:
    wrong = frozenset(place for place, ruling in inputs.items() if ruling.verdict == "wrong")
    return wrong.union(*(ruling.sources for ruling in inputs.values()))
