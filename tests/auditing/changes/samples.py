"""The generators' workbooks as Books, each with the truth about its cells."""

from dataclasses import dataclass, field, replace
from random import Random

from tests.auditing.handmade.exercises import EXERCISES, exercise, miscalculated_text, restated
from tests.auditing.handmade.layouts import LAYOUTS
from tests.auditing.handmade.slips import SLIPS
from tests.auditing.handmade.workbook import HABITS, SHEET, handmade
from xlgain.books.book import Book
from xlgain.books.read import read_book
from xlgain.files.source import Blob

from .cells import Place, contents, is_formula, numbers, pasted, recalculated, typed_in
from .slips import HAND_SLIPS, IN_FORMULAS, TYPED_OVER

KINDS = (*LAYOUTS, *EXERCISES)
RESULTS = ("impurity", "weighted", "gain", "split", "ratio")
CLEAR_MISS = 0.01
NOISE = 1e-9
ATTEMPTS = 50


@dataclass(frozen=True)
class Sample:
    book: Book
    truth: dict
    """What each cell of working would show with no slip."""
    keys: dict
    decimals: int | None
    """What its numbers are rounded to."""
    blamed: frozenset = frozenset()
    """The cells in which a slip was made."""
    misses: dict = field(default_factory=dict)
    """How far the slip has moved each cell that it reached."""

    @property
    def results(self):
        return [place for place, key in self.keys.items() if key.quantity in RESULTS]

    @property
    def gains(self):
        """The gains of the first node, each with the name of its attribute."""
        places = {}
        for place, key in self.keys.items():
            if key.quantity == "gain":
                places.setdefault(key.attribute, place)
        return {place: name for name, place in places.items()}

    @property
    def mistaken(self):
        """The slips, and the results that they have moved by more than rounding could."""
        least = CLEAR_MISS + (10**-self.decimals if self.decimals else 0)
        return self.blamed | {place for place in self.results if self.misses.get(place, 0) > least}

    def pasted(self, decimals):
        coarsest = min(filter(None, (decimals, self.decimals)), default=None)
        return replace(self, book=pasted(self.book, decimals), decimals=coarsest)


def showing(content, number):
    """Return what to type over a cell's content to make it show a number."""
    return restated(content, number) if isinstance(content, str) and not is_formula(content) else number


def _misses(shown, truth):
    return {place: abs(shown[place] - right) for place, right in truth.items() if abs(shown[place] - right) > NOISE}


def _sample(made, decimals):
    shown, truth, keys = (
        {Place.at(SHEET, address): value for address, value in cells.items()}
        for cells in (made.values, made.truth, made.keys)
    )
    blamed = frozenset(Place.at(SHEET, address) for address in made.blamed)
    book = read_book(Blob("sample.xlsx", made.content))
    return Sample(book, truth, keys, decimals, blamed, _misses(shown, truth))


def right(kind, seed):
    """Return a workbook with no mistake. Half of those that can have a habit have one."""
    if kind in EXERCISES:
        made = exercise(seed, kind)
        return _sample(made, made.places)
    random = Random(f"{seed} {kind}")
    made = handmade(f"{seed} {kind}", layout=kind, habits=tuple(random.sample(list(HABITS), random.randint(0, 1))))
    return _sample(made, made.style.places)


SEEDED_SLIPS = (*SLIPS, "miscalculated_text")


def seeded(slip, seed):
    """Return a workbook with one of the generators' own slips."""
    if slip not in SLIPS:
        made = miscalculated_text(seed)
        return _sample(made, made.places)
    # Many texts head the weighted Gini "Gain", so that is a slip only with entropy.
    made = handmade(seed, slip, **({"measure": "entropy"} if slip == "weighted_as_gain" else {}))
    return _sample(made, made.style.places)


def slips_for(kind):
    """Return the slips of the hand that a kind of working has room for."""
    if kind == "text":
        return (TYPED_OVER,)
    # Where each term has its own cell, the logs are not in the results.
    return tuple(slip for slip in HAND_SLIPS if slip != "log_base" or not kind.startswith("shares"))


def _slipped_contents(sample, slip, random):
    held = contents(sample.book)
    for place in random.sample(sample.results, len(sample.results)):
        if slip == TYPED_OVER:
            number, step = sample.truth[place], random.uniform(0.02, 0.2)
            yield place, showing(held[place], round(number - step if number > step else number + step, 3))
        elif is_formula(held[place]):
            ways = list(IN_FORMULAS[slip](held[place]))
            yield from ((place, formula) for formula in random.sample(ways, len(ways)))


def slipped(kind, slip, seed):
    """Return a workbook with a slip of the hand in one result, which it moves clearly."""
    for attempt in range(ATTEMPTS):
        name = f"{seed} {slip} {attempt}"
        sample = right(kind, name)
        before = numbers(sample.book)
        for place, content in _slipped_contents(sample, slip, Random(f"{name} {kind}")):
            book = recalculated(typed_in(sample.book, {place: content}))
            after = numbers(book)
            has_no_errors = before.keys() <= after.keys()
            if has_no_errors and abs(after[place] - before[place]) > CLEAR_MISS:
                return replace(sample, book=book, blamed=frozenset([place]), misses=_misses(after, before))
    raise ValueError(f"{slip} can't be made in {kind}")
