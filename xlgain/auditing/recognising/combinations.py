"""The formulas that add up or divide impurities: weighted sums, gains, ratios, and whatever comes close."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import copysign, isnan, nan
from typing import NamedTuple

from xlgain.auditing.cells import Place
from xlgain.auditing.tracing.expressions import Expr, core, layers, same
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import IMPURITIES, Labels
from xlgain.auditing.working import NOISE, Node, Share

from .impurities import Impurities
from .products import Expansion, Product, quotient
from .shares import share_from
from .sums import Sum, sums_in

NEAREST_TERM = 2
"""The cells of one node's terms stand side by side, or with a share between them."""


class Addend(NamedTuple):
    """An impurity in a sum, and what multiplies it."""

    node: Node
    weight: Share
    sign: float
    path: tuple[Place, ...]
    """The cells that it came through, outermost first."""


@dataclass(frozen=True)
class Combination:
    children: tuple[Addend, ...]
    parent: Addend | None = None

    @property
    def addends(self) -> tuple[Addend, ...]:
        return (self.parent, *self.children) if self.parent else self.children

    @property
    def scale(self) -> float:
        """What multiplies the whole of a gain."""
        return self.parent.weight.value if self.parent and self.parent.weight.value > 0 else 1.0

    @property
    def weights(self) -> list[Share]:
        """The children's weights, without what multiplies the whole."""
        weights = [child.weight for child in self.children]
        if self.scale == 1:
            return weights
        return [Share(weight.value / self.scale, weight.slack / self.scale) for weight in weights]

    @property
    def weights_add_up(self) -> bool:
        weights = self.weights
        return same(sum(weight.value for weight in weights), 1, sum(weight.slack for weight in weights) + NOISE)


class Combinations:
    """Reads formulas as sums of weighted impurities. An impurity that is not yet a node becomes one with no mix."""

    def __init__(self, tracer: Tracer, labels: Labels, nodes: Mapping[Place, Node], impurities: Impurities) -> None:
        self._tracer = tracer
        self._labels = labels
        self._nodes = nodes
        self._sums = impurities.sums
        self._expansion = Expansion(nodes)
        self._columns = {(place.sheet, place.column) for place in nodes}
        self._made: dict[object, Node] = {}
        self._by_counts = {
            (node.mix.places, node.measure): node for node in nodes.values() if node.mix and node.mix.places
        }

    def stands_on_working(self, body: Expr) -> bool:
        return self._expansion.is_working(body)

    def of(self, expr: Expr) -> Combination | None:
        """Return a formula, or a part of one, as a sum of impurities, unless it divides by one."""
        products = self._expansion.of(expr)
        if any(self._is_impurity(factor) for product in products for factor in product.below):
            return None
        sums, others = sums_in(products)
        if not all(one.is_attempt for one in sums):
            return None
        addends = [self._inline(one) for one in sums]
        # Whatever else a node's own cell adds up is part of that node.
        cells = {addend.node.place for addend in addends}
        addends += self._read([product for product in others if cells.isdisjoint(product.path)])
        return _with_parent(_merged(addends)) if addends else None

    def _is_impurity(self, factor: Expr) -> bool:
        return factor.place in self._nodes or (core(factor).op == "sum" and factor.rich)

    def _inline(self, one: Sum) -> Addend:
        first, cell = one.terms[0].product, self._own_cell(one)
        key = cell or first.above
        if key not in self._made:
            self._made[key] = self._inline_node(one, cell)
        path = first.path[: first.path.index(cell)] if cell else first.path
        return Addend(self._made[key], *self._weight(one, cell), path)

    def _inline_node(self, one: Sum, cell: Place | None) -> Node:
        if cell:
            return Node(cell, one.mixes, one.measure, cell, self._tracer.body(cell).value, is_worked=True)
        mix = one.mixes[0]
        home = mix.places[0] if mix.places else one.terms[0].product.above[0].home
        node = Node(home, one.mixes, one.measure, None, one.measure.of(mix.values) if one.is_sound else nan, True)
        return self._by_counts.setdefault((mix.places, one.measure), node) if one.is_sound and mix.places else node

    def _own_cell(self, one: Sum) -> Place | None:
        """Return the cell that holds just this impurity, with no weight in it."""
        cells = [cell for cell in one.cells if cell in self._sums and len(self._sums[cell].terms) == len(one.terms)]
        inside = len(one.terms[0].product.above)
        unweighted = [cell for cell in cells if not _is_weighted(self._sums[cell])]
        cells = [cell for cell in unweighted if len(self._sums[cell].terms[0].product.above) < inside] or unweighted
        if not cells or (len(one.terms) == 1 and self._has_sibling_term(cells[0])):
            return None
        return self._behind_links(cells)

    def _behind_links(self, cells: list[Place]) -> Place:
        """Return the sum that a chain of links passes on. A link to one term is itself meant as the sum."""
        source = next((cell for cell in cells if self._tracer.body(cell).op != "ref"), cells[0])
        is_sum = self._tracer.body(source).op == "sum" or len(self._sums[source].terms) > 1
        return source if is_sum else cells[max(cells.index(source) - 1, 0)]

    def _has_sibling_term(self, cell: Place) -> bool:
        """Whether a cell is one term of several, since the cell beside it has the term of the other share."""
        steps = [step for step in range(-NEAREST_TERM, NEAREST_TERM + 1) if step]
        beside = [self._sums.get(cell.moved(*move)) for step in steps for move in ((0, step), (step, 0))]
        own = self._sums[cell].terms[0]
        if own.product.path:
            return False
        return any(
            one
            and len(one.terms) == 1
            and cell not in one.cells
            and one.terms[0].share.value + own.share.value <= 1 + NOISE
            for one in beside
        )

    def _weight(self, one: Sum, cell: Place | None) -> tuple[Share, float]:
        term = max(one.terms, key=lambda term: term.share.value)
        product = term.product
        if cell:
            own = max(self._sums[cell].terms, key=lambda term: term.share.value).product
            outer, sign = set(own.above + own.below), product.sign * own.sign
            above, below = ([f for f in factors if f not in outer] for factors in (product.above, product.below))
        else:
            above, below = ([f for f in factors if f in product.bracket] for factors in (product.above, product.below))
            sign = copysign(1, -term.factor if term.form == "square" else term.factor)
        weight = share_from(above, [factor for factor in below if factor.op != "log"])
        if not cell and not isnan(term.factor) and not same(weight.value, abs(term.factor), NOISE):
            weight = Share(abs(term.factor), term.share.slack)
        return weight, sign

    def _read(self, products: list[Product]) -> list[Addend]:
        """Return the impurities in some products. One that multiplies a range has the sum of the weights."""
        found: dict[tuple[Expr, float], Addend] = {}
        for factor, addend in (pair for product in products for pair in self._addends(product)):
            if known := found.get((factor, addend.sign)):
                first, second = known.weight, addend.weight
                addend = known._replace(weight=Share(first.value + second.value, first.slack + second.slack))
            found[factor, addend.sign] = addend
        return list(found.values())

    def _addends(self, product: Product) -> list[tuple[Expr, Addend]]:
        """Return a product as a weighted impurity; one that multiplies several gives each."""
        cited = [factor for factor in product.above if factor.place in self._nodes]
        rest = list(product.above)
        chosen = cited or [max(reversed(rest), key=self._likeness)]
        rest = [factor for factor in rest if factor not in chosen]
        weight = share_from(rest, product.below)
        sign = product.sign * copysign(1, quotient(tuple(rest), ()))
        return [(factor, Addend(self._node(factor), weight, sign, product.path)) for factor in chosen]

    def _likeness(self, factor: Expr) -> tuple[bool, ...]:
        """Rank a product's factors by how much each looks like the impurity, and not like the weight."""
        is_labelled = bool(factor.place) and self._labels.quantity(factor.place or factor.home) in IMPURITIES
        is_in_column = factor.place is not None and (factor.place.sheet, factor.place.column) in self._columns
        is_size = factor.is_whole and factor.value > 1
        return not is_size, core(factor).op != "quotient", is_in_column, is_labelled

    def _node(self, factor: Expr) -> Node:
        cells = [layer.place for layer in layers(factor) if layer.place]
        place = factor.place
        # A link to a typed number only passes it on.
        if cells and place not in self._nodes and core(factor).op == "constant" and not factor.is_blank:
            place = cells[-1]
        if place and place in self._nodes:
            return self._nodes[place]
        return self._made.setdefault(place or factor, Node(place or factor.home, place=place, shown=factor.value))


def _is_weighted(one: Sum) -> bool:
    return one.is_part or one.has_weight or (one.is_sound and not same(abs(one.scale), 1, NOISE) and abs(one.scale) < 1)


def _merged(addends: list[Addend]) -> list[Addend]:
    """Add up the weights of a parent that stands in each term, as in w1*(H-H1) + w2*(H-H2)."""
    for first in addends:
        again = [addend for addend in addends if addend.node is first.node and addend.sign == first.sign]
        if len(again) == 1:
            break
        if 2 * len(again) == len(addends) and all(a.sign != first.sign for a in addends if a not in again):
            whole = Share(sum(addend.weight.value for addend in again), sum(addend.weight.slack for addend in again))
            return [first._replace(weight=whole, path=()), *(addend for addend in addends if addend not in again)]
    return addends


def _with_parent(addends: list[Addend]) -> Combination:
    """Tell the parent from the children. It has no weight or the largest, and as a rule the other sign."""
    if len(addends) == 1:
        return Combination((addends[0],))
    heaviest = max(addend.weight.value for addend in addends)
    signs = [addend.sign for addend in addends]
    alone = [one for one in addends if signs.count(one.sign) == 1 and one.weight.value >= heaviest - NOISE]
    bare = [one for one in addends if one.weight == Share(1.0)]
    if not bare and not _may_be_scaled_gain(addends, heaviest):
        alone = []
    candidates = [one for one in bare if one in alone] or (bare if len(bare) < len(addends) else []) or alone
    if not candidates:
        return Combination(tuple(addends))
    parent = max(candidates, key=lambda one: (one.sign, one.node.mix.size if one.node.mix else 0))
    return Combination(tuple(addend for addend in addends if addend is not parent), parent)


def _may_be_scaled_gain(addends: list[Addend], heaviest: float) -> bool:
    """Whether a sum is a whole gain times something, as in C4.5's rule for blanks."""
    if len(addends) > 2:
        return sum(one.weight.value for one in addends) >= 2 * heaviest - NOISE
    first, second = addends
    # Half of one impurity less half of another is more often a weighted sum with a wrong sign.
    is_one_node = bool(first.node.mix and second.node.mix and first.node.mix.values == second.node.mix.values)
    return same(first.weight.value, second.weight.value) and (is_one_node or not same(heaviest, 1 / 2))
