"""The sums of terms in a formula: each is a node's impurity, or an attempt at one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan, nan

from xlgain.auditing.cells import Place
from xlgain.auditing.tracing.expressions import MOST_SLACK, core, same
from xlgain.auditing.working import GINI, NOISE, Measure, Mix, Number, Share

from .products import Product
from .terms import BASE_PRECISION, Term, term_of

PERCENT = 100.0


@dataclass(frozen=True)
class Sum:
    """Terms that belong together."""

    terms: tuple[Term, ...]
    one: Product | None = None
    """The 1 that a Gini's squares are taken from."""

    @cached_property
    def measure(self) -> Measure:
        """Its measure. Where the logs' bases differ, bits are meant."""
        if self.terms[0].form != "log":
            return GINI
        base = self.terms[0].base
        return Measure("entropy", base if all(term.base == base for term in self.terms) else 2.0)

    @cached_property
    def is_complete(self) -> bool:
        return _come_to_one([term.share for term in self.terms])

    @cached_property
    def scale(self) -> float:
        """What multiplies the impurity, or NaN if the terms disagree about that."""
        first = self.terms[0]
        telling = [term for term in self.terms if not isnan(term.factor)]
        if not telling or any((term.form, term.base) != (first.form, first.base) for term in self.terms):
            return nan
        largest = max(telling, key=lambda term: term.share.value)
        if not all(same(term.factor, largest.factor, _factor_slack(term) + _factor_slack(largest)) for term in telling):
            return nan
        if first.form != "square":
            return largest.factor
        return -largest.factor if self.one and same(self.one.value, -largest.factor) else nan

    @property
    def is_attempt(self) -> bool:
        """Whether it has the look of an impurity. Squares with no 1, and a lone p·(1-p), are as often a variance."""
        return self.terms[0].form == "log" or self.one is not None or self.is_sound

    @property
    def is_sound(self) -> bool:
        """Whether it is some multiple of a node's impurity."""
        return self.is_complete and not isnan(self.scale)

    @property
    def is_near_miss(self) -> bool:
        """Whether it is surely a try at one node's impurity, and not a divergence, a cross-entropy or a part."""
        has_a_term = any(not one.outside or same(one.outside.value, one.share.value, MOST_SLACK) for one in self.terms)
        is_scaled = self.is_sound and len(self.terms) > 1 and not same(abs(self.scale), 1, BASE_PRECISION)
        return self.is_attempt and has_a_term and (len(self.terms) > 1 or self.one is not None) and not is_scaled

    @property
    def has_weight(self) -> bool:
        """Whether its terms stand in a bracket that a weight multiplies."""
        return all(term.is_weighted and term.product.bracket for term in self.terms)

    @property
    def is_part(self) -> bool:
        """Whether it is a branch's impurity times its weight."""
        is_weighted = self.is_sound and all(term.is_weighted for term in self.terms)
        return is_weighted and (self.has_weight or (abs(self.scale) <= 1 + NOISE and self.measure.base == 2))

    @property
    def is_plain(self) -> bool:
        """Whether it is a node's impurity as it stands."""
        return (
            self.is_sound
            and not self.is_part
            and same(self.scale, 1, min(_factor_slack(term) for term in self.terms if term.share.value))
        )

    @cached_property
    def mixes(self) -> tuple[Mix, ...]:
        """The classes that it may be the impurity of: those that add up, or else those inside its logs."""
        inside = [term.share for term in self.terms]
        if self.is_sound:
            return (mix_of(inside),)
        outside = [term.outside or term.share for term in self.terms]
        totals = [share.bottom for share in (*inside, *outside) if share.bottom]
        mixes = [mix_of(shares, totals) for shares in (inside, outside)]
        mixes.sort(key=lambda mix: not mix.places)
        return tuple({mix.values: mix for mix in reversed(mixes) if mix.adds_up}.values())[::-1] or (mixes[0],)

    @property
    def cells(self) -> list[Place]:
        """The cells that all its terms came through, outermost first."""
        return [place for place in self.terms[0].product.path if all(place in term.product.path for term in self.terms)]


def _factor_slack(term: Term) -> float:
    """Return how far a term's factor may be off, where its share was rounded in one place and not in the other."""
    slack = term.share.slack + (term.outside.slack if term.outside else 0.0)
    return NOISE + (abs(term.factor) * slack / term.share.value if term.form == "log" and term.share.value else 0.0)


def _come_to_one(shares: Sequence[Share]) -> bool:
    return same(sum(share.value for share in shares), 1, sum(share.slack for share in shares) + NOISE)


def mix_of(shares: Sequence[Share], totals: Sequence[Number] = ()) -> Mix:
    """Return the classes that some shares stand for. `totals` are others that their counts may be meant to reach."""
    tops = [share.top for share in shares if share.top]
    bottoms = [share.bottom for share in shares if share.bottom]
    if len(tops) == len(shares):
        size = sum(top.value for top in tops)
        total = next((total for total in (*bottoms, *totals) if same(total.value, size, NOISE)), None)
        is_typed = all(number.is_literal for number in tops)
        usual = Counter(bottoms).most_common(1)[0][0]
        is_percent = usual.value == PERCENT and usual.is_literal and not is_typed
        # Fractions such as 1/2, 1/4 and 1/4 have no one total.
        is_reduced = total is None and _come_to_one(shares) and len({bottom.value for bottom in bottoms}) > 1
        if not is_reduced and not is_percent:
            if is_typed:
                tops = [top._replace(place=share.place) for top, share in zip(tops, shares, strict=True)]
            return Mix("fractions" if is_typed else "counts", _in_reading_order(tops), total or usual)
    return Mix("shares", _in_reading_order([Number(share.value, share.slack, share.place) for share in shares]))


def _in_reading_order(numbers: list[Number]) -> tuple[Number, ...]:
    if all(number.place for number in numbers):
        return tuple(sorted(numbers, key=lambda number: number.place or ()))
    return tuple(numbers)


def sums_in(products: list[Product]) -> tuple[list[Sum], list[Product]]:
    """Return the sums of terms among some products, and the other products."""
    terms, others = [], []
    for product in products:
        if term := term_of(product):
            terms.append(term)
        else:
            others.append(product)
    sums = []
    for group in _grouped(terms):
        one = _one_of(group, others) if group[0].form == "square" else None
        others = [product for product in others if product is not one]
        sums.append(Sum(tuple(group), one))
    return sums, others


def _grouped(terms: list[Term]) -> Iterator[list[Term]]:
    """Yield the terms in runs that each end with their bracket, or where their shares reach 1."""
    group: list[Term] = []
    reached = 0.0
    for term in terms:
        is_full = reached > 1 / 2 and term.share.value > NOISE and _come_to_one([one.share for one in group])
        if group and (is_full or term.product.bracket != group[0].product.bracket):
            yield group
            group, reached = [], 0.0
        group.append(term)
        reached += term.share.value
    if group:
        yield group


def _one_of(group: list[Term], others: list[Product]) -> Product | None:
    """Return the product that is the 1 of a Gini, times whatever multiplies its squares."""
    for product in others:
        has_one = any(core(factor).op == "constant" and factor.value == 1 for factor in product.above)
        if has_one and same(abs(product.value), abs(group[0].factor)):
            return product
    return None
