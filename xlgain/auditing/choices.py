"""The attribute that the working picks at each node, the one that it should, and the one that its author names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isnan

from xlgain.core import measures

from .cells import Place
from .conclusion import wrong_conclusion
from .findings import Choice, Explanation
from .races import TIE, Candidate, Race, find_races
from .reading.meanings import Meaning
from .reading.recaps import Attributes
from .recounting.sources import Population
from .recounting.truth import Truth
from .tracing.tracer import Tracer
from .verify import Claim
from .words import Labels, mentions

SCORE_DECIMALS = 9
"""Scores that agree to this many decimals differ only by the arithmetic, so the first of them is picked."""


@dataclass(frozen=True)
class Choices:
    made: tuple[Choice, ...] = ()
    root: Choice | None = None
    scored: int = 0
    unscored: tuple[str, ...] | None = None
    conclusion: tuple[Claim, Explanation] | None = None


def find_choices(
    meanings: Mapping[Place, Meaning], truth: Truth, attributes: Attributes, tracer: Tracer, labels: Labels
) -> Choices:
    races = list(find_races(meanings, truth, attributes, tracer))
    sheets = tracer.cells.sheets
    made = {race: _choice(race.candidates, sheets[race.candidates[0].place.sheet].name, race.rows) for race in races}
    first = max(races, key=lambda race: race.rows or 0, default=None)
    if first is None or _is_below_root(first, attributes):
        return Choices(tuple(made.values()))
    root = made[first]
    unscored, better = _unscored(first, attributes, meanings)
    if better:
        made[first] = root = Choice(root.sheet, root.picked, better, root.rows)
    scored = len({candidate.name for candidate in first.candidates})
    return Choices(tuple(made.values()), root, scored, unscored, wrong_conclusion(first, races, tracer, labels))


def _best(ranking: Sequence[Candidate]) -> Candidate:
    return max((one for one in ranking if not isnan(one.shown)), key=lambda one: round(one.shown, SCORE_DECIMALS))


def _choice(ranking: Sequence[Candidate], sheet: str, rows: float | None) -> Choice:
    picked = _best(ranking)
    true = {one: one.true for one in ranking if one.true is not None}
    if len(true) < len(ranking):
        return Choice(sheet, picked.name, None, rows)
    right = max(true, key=true.__getitem__)
    return Choice(sheet, picked.name, picked.name if true[picked] >= true[right] - TIE else right.name, rows)


def _is_below_root(race: Race, attributes: Attributes) -> bool:
    return any(fit.population.conditions for one in race.candidates if (fit := attributes.fits.get(one.split)))


def _unscored(
    race: Race, attributes: Attributes, meanings: Mapping[Place, Meaning]
) -> tuple[tuple[str, ...] | None, str | None]:
    """Return the raw rows' attributes that have no score, and the one of them that beats all that have."""
    fits = [fit for one in race.candidates if (fit := attributes.fits.get(one.split))]
    if not fits:
        return None, None
    root = fits[0].population
    table = root.table
    columns = [
        column for column in _attributes(root) if not any(mentions(name, table.headings[column]) for name in race.names)
    ]
    if len(fits) < len(race.candidates) and len(columns) <= len(race.candidates) - len(fits):
        return None, None
    meaning = meanings[race.candidates[0].place]
    gains = {
        table.headings[column]: _score(root, column, meaning)
        for column in columns
        if table.is_text(column) and column in root.categories()
    }
    true = [one.true for one in race.candidates if one.true is not None]
    best = max(gains, key=gains.__getitem__, default=None)
    unscored = tuple(table.headings[column] for column in columns)
    if best is None or not len(true) == len(race.candidates) == len(fits):
        return unscored, None
    return unscored, best if gains[best] > max(true) + TIE else None


def _attributes(root: Population) -> list[int]:
    """What stands after the class is most often worked out from it, unless the class comes first."""
    columns = range(root.target) if root.target else range(1, len(root.table.headings))
    return [column for column in columns if _is_attribute(root, column)]


def _is_attribute(root: Population, column: int) -> bool:
    """A column with one value is none, and nor is one that names or numbers the rows."""
    values = root.groups(column)
    numbers = sorted(value for value in values if isinstance(value, float))
    is_numbering = len(numbers) == len(root.rows) and numbers[-1] - numbers[0] == len(numbers) - 1
    return len(values) > 1 and not is_numbering and (bool(numbers) or 2 * len(values) <= len(root.rows))


def _score(root: Population, column: int, meaning: Meaning) -> float:
    table = [root.count(rows) for rows in root.groups(column).values()]
    weighted = measures.weighted(table, lambda row: meaning.measure.of(list(row)))
    if meaning.quantity == "weighted":
        return -weighted
    gain = meaning.measure.of(measures.pooled(table)) - weighted
    if meaning.quantity == "gain":
        return gain
    return measures.ratio(gain, measures.split_info(table) * meaning.measure.bit)
