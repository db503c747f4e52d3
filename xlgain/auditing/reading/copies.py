"""The cells that only repeat a result, as a link or as a pasted number. They are as right as it is."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from xlgain.auditing.cells import Place
from xlgain.auditing.tracing.expressions import decimals, layers, same, typed_slack
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import Labels

from .meanings import Meaning
from .placing import may_be

PASTED_DECIMALS = 6
"""A number that agrees with a result to this many decimals is a copy of it, whatever its label."""
LABELLED_DECIMALS = 3
"""This many are enough if its label fits the result."""
FEWEST_PASTED = 2
"""A column with this many long copies in it is a column of pasted results."""
_HUNDREDTH = 0.01
"""Results are looked up to two decimals, so an equal one may be filed this far to either side."""


def find_copies(
    meanings: Mapping[Place, Meaning], typed: Iterable[Place], tracer: Tracer, labels: Labels
) -> dict[Place, Place]:
    """Return the cell that each copy repeats."""
    return _links(meanings, tracer) | _pasted(meanings, typed, tracer, labels)


def _links(meanings: Mapping[Place, Meaning], tracer: Tracer) -> dict[Place, Place]:
    links = {}
    for place, body in tracer.bodies.items():
        if not body.args or place in meanings:
            continue
        chosen = body
        if body.op in ("max", "min"):
            chosen = next((arg for arg in body.args if arg.value == body.value), body)
        source = next((layer.place for layer in layers(chosen) if layer.place in meanings), None)
        if source and chosen.value == tracer.body(source).value and meanings[source].quantity != "count":
            links[place] = source
    return links


def _pasted(
    meanings: Mapping[Place, Meaning], typed: Iterable[Place], tracer: Tracer, labels: Labels
) -> dict[Place, Place]:
    results: dict[float, list[Place]] = defaultdict(list)
    for place, meaning in meanings.items():
        if meaning.quantity != "count":
            results[round(tracer.body(place).value, 2)].append(place)
    copies, short = {}, {}
    for place in (place for place in typed if place not in meanings):
        value, hint = tracer.body(place).value, labels.hinted.get(place)
        keys = [round(round(value, 2) + step, 2) for step in (-_HUNDREDTH, 0, _HUNDREDTH)]
        near = [other for key in keys for other in results.get(key, ())]
        equal = [other for other in near if same(tracer.body(other).value, value, typed_slack(value))]
        equal = [
            other for other in equal if may_be(meanings[other].quantity, hint) or decimals(value) >= PASTED_DECIMALS
        ]
        if equal and decimals(value) >= (LABELLED_DECIMALS if hint else PASTED_DECIMALS):
            copies[place] = min(equal, key=lambda other: (_is_off(meanings[other], value), place.distance(other)))
        elif exact := [
            other for other in near if same(tracer.body(other).value, value) and not _is_off(meanings[other], value)
        ]:
            short[place] = min(exact, key=place.distance)

    # In a column of pasted results, a 0 or a 0.48 is pasted too.
    pasted = Counter(
        (place.sheet, place.column)
        for place in copies
        if decimals(tracer.body(place).value) >= PASTED_DECIMALS and not tracer.body(place).args
    )
    return copies | {
        place: other for place, other in short.items() if pasted[place.sheet, place.column] >= FEWEST_PASTED
    }


def _is_off(meaning: Meaning, value: float) -> bool:
    return meaning.expected is None or not same(meaning.expected, value, typed_slack(value))
