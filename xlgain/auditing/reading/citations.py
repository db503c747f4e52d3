"""The split that each weighted sum or gain reads, and whether it reads that split soundly."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import isnan

from xlgain.auditing.cells import Place
from xlgain.auditing.findings import Quantity
from xlgain.auditing.locating.lines import is_compact
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.pooling import is_parent
from xlgain.auditing.recognising.combinations import Addend, Combination
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.working import NOISE, Branch, Node, Share, Split

NEIGHBOURS = ((-1, 0), (1, 0), (0, -1), (0, 1))
EXACT_DECIMALS = 9
"""Impurities that agree to this many decimals differ only by floating-point noise."""


@dataclass(frozen=True)
class Citation:
    """What one formula does with the impurities that it reads."""

    combination: Combination
    split: Split | None
    is_sound: bool
    """Whether it weights all the split's branches as it should, with the right signs."""
    through: Place | None = None
    """The cell that a gain subtracts, where the weighted sum has its own."""

    @property
    def parent(self) -> Node | None:
        return self.combination.parent.node if self.combination.parent else None

    @property
    def quantity(self) -> Quantity:
        return "gain" if self.combination.parent else "weighted"


class Splits:
    """The splits of a workbook: those in its layout, and those that only a formula brings together."""

    def __init__(self, parents: Parents, orphans: Mapping[Place, Node]) -> None:
        self._parents = parents
        self._orphans = orphans
        """The impurities that no formula reads."""
        self._of: dict[Node, Split] = {}
        self._made: dict[tuple[Node, ...], Split] = {}
        self.all: list[Split] = []
        self.given_cells: dict[Place, Node] = {}
        """The cells that a formula reads as the impurity of a branch that has none."""

    def add_if_proved(self, combination: Combination) -> None:
        """Take the branches of a sum whose weights come to 1 and whose classes add up to a node's.

        A slip would not leave both true.
        """
        nodes = tuple(child.node for child in combination.children)
        if any(self._with_neighbour(child, is_repeat=False).node is not child.node for child in combination.children):
            return
        if len(nodes) < 2 or nodes in self._made or not combination.weights_add_up:
            return
        known = self.of_node(nodes[0])
        if len(set(nodes)) < len(nodes) or (known and set(known.nodes) == set(nodes)):
            return
        own = self._own(list(combination.children), combination)
        if own and _has_weights(own, _filled(combination)) and self._pools(own, combination):
            self._kept(replace(own, is_whole=True))

    def add(self, split: Split) -> Split:
        self.all.append(split)
        for node in split.nodes:
            if node not in self._of or not self._of[node].is_whole:
                self._of[node] = split
        return split

    def of_node(self, node: Node) -> Split | None:
        return self._of.get(node)

    def read_by(self, combination: Combination, place: Place) -> Split | None:
        """Return the split that a formula is meant to read."""
        children: list[Addend] = []
        for child in combination.children:
            children.append(self._with_neighbour(child, any(child.node is other.node for other in children)))
        laid_out = self._most_cited({child.node for child in children}, place)
        own = self._own(children, combination)
        if laid_out is None:
            return self._kept(own) if own else None
        if own and set(own.nodes) == set(laid_out.nodes):
            return laid_out
        if own and combination.weights_add_up and not self._is_overruled(own, laid_out, combination):
            return self._kept(own)
        is_own_table = own is not None and _weights_own_rows(own, children) and not set(own.nodes) < set(laid_out.nodes)
        if (laid_out.is_whole and not is_own_table) or _is_divided_by_total(laid_out, children):
            return self._with_cells(laid_out, children)
        if is_own_table and laid_out in self.all and laid_out.nodes not in self._made:
            self.all.remove(laid_out)
        return self._kept(own) if own else None

    def _is_overruled(self, own: Split, laid_out: Split, combination: Combination) -> bool:
        """Whether a sum whose weights come to 1 is meant for the table in the layout, and not for what it reads."""
        if not laid_out.is_whole or self._pools(own, combination):
            return False
        if combination.parent and is_parent(combination.parent.node, laid_out):
            return True
        is_smaller = set(own.nodes) < set(laid_out.nodes) and own.is_counted and _has_weights(own, _filled(combination))
        return not is_smaller and not set(laid_out.nodes) < set(own.nodes)

    def _with_neighbour(self, child: Addend, is_repeat: bool) -> Addend:
        """Correct a reference that is one cell out: it reads no impurity, and nothing reads the one beside it."""
        cell = child.node.place
        if cell is None or (child.node.mixes and not is_repeat):
            return child
        beside = [self._orphans[place] for move in NEIGHBOURS if (place := cell.moved(*move)) in self._orphans]
        beside = [node for node in beside if has_size(node, child.weight)]
        return child._replace(node=beside[0]) if len(beside) == 1 else child

    def _most_cited(self, cited: set[Node], place: Place) -> Split | None:
        votes = Counter(self._of[node] for node in cited if node in self._of)
        if not votes:
            return None
        split = max(votes, key=lambda split: (votes[split], -min(place.distance(node.home) for node in split.nodes)))
        return split if 2 * votes[split] >= sum(bool(node.mixes) for node in cited) else None

    def _pools(self, split: Split, combination: Combination) -> bool:
        """Whether a split's branches add up to some node."""
        if combination.parent and is_parent(combination.parent.node, split):
            return True
        if split.is_counted and self._parents.of(split, is_sized=True):
            return True
        return not combination.parent and any(node in self._parents.starts for node in self._parents.of(split))

    def _own(self, children: list[Addend], combination: Combination) -> Split | None:
        """Return the split of just the branches that a formula reads."""
        pairs = [pair for pair in zip(children, combination.weights, strict=True) if _is_filled(*pair)]
        children, weights = [child for child, _ in pairs], [weight for _, weight in pairs]
        nodes = [child.node for child in children]
        if not nodes or len(set(nodes)) < len(nodes):
            return None
        if len(combination.children) < 2 and not _has_one_branch(combination):
            return None
        mixes = [node.mix for node in nodes if node.mix]
        if len(mixes) == len(nodes) and all(mix.kind != "shares" and (mix.size or mix.adds_up) for mix in mixes):
            counted = Split(tuple(map(Branch, nodes)))
            if all(mix.kind == "counts" for mix in mixes) or _has_weights(counted, weights):
                return counted
            if self._pools(counted, combination) and not (combination.weights_add_up and _fit_fractions(children)):
                return counted
        return Split(tuple(map(Branch, nodes, weights)))

    def _kept(self, split: Split) -> Split:
        if split.nodes not in self._made:
            self._made[split.nodes] = self.add(split)
        return self._made[split.nodes]

    def _with_cells(self, split: Split, children: list[Addend]) -> Split:
        """Take an unknown cell for the impurity of the one branch of its size that has no cell."""
        for child in children:
            cell = child.node.place
            if cell and not child.node.mixes and not isnan(child.node.shown):
                vacant = [
                    node
                    for node, weight in zip(split.nodes, split.weights, strict=True)
                    if node.place is None and not node.is_worked and node not in self.given_cells.values()
                    if same(weight, child.weight.value, child.weight.slack + NOISE)
                ]
                if vacant:
                    self.given_cells.setdefault(cell, min(vacant, key=lambda node: cell.distance(node.home)))
        return split


def has_size(node: Node, weight: Share) -> bool:
    """Whether a node can have the rows that a weight counts."""
    top, mix = weight.top, node.mix
    if top is None or mix is None or mix.kind == "shares" or not mix.size:
        return True
    return same(top.value, mix.size) or (mix.kind == "fractions" and not top.value % mix.size)


def _is_filled(child: Addend, weight: Share) -> bool:
    """An unknown cell with a weight of 0 is an empty branch, and says nothing."""
    return bool(child.node.mixes or weight.value > 0)


def _filled(combination: Combination) -> list[Share]:
    pairs = zip(combination.children, combination.weights, strict=True)
    return [weight for child, weight in pairs if _is_filled(child, weight)]


def _has_one_branch(combination: Combination) -> bool:
    """Whether a formula with one child is of an attribute with one value, or of one whose other branches are pure."""
    child, parent = combination.children[0], combination.parent
    if not combination.weights_add_up:
        return parent is not None
    return child.weight.top is not None if parent is None else is_parent(parent.node, Split((Branch(child.node),)))


def _weights_own_rows(own: Split, children: list[Addend]) -> bool:
    """Whether a formula weights each branch of one table by its own rows. Then only a count or the total can be off."""
    tops = {child.node: child.weight.top for child in children}
    is_sized = all(
        (top := tops[node]) and same(top.value, size) for node, size in zip(own.nodes, own.sizes, strict=True)
    )
    return own.is_counted and is_sized and is_compact(own)


def _is_divided_by_total(split: Split, children: list[Addend]) -> bool:
    return any(child.weight.bottom and same(child.weight.bottom.value, sum(split.sizes)) for child in children)


def _has_weights(split: Split, weights: list[Share]) -> bool:
    return all(same(own, one.value, one.slack + NOISE) for own, one in zip(split.weights, weights, strict=True))


def _fit_fractions(children: list[Addend]) -> bool:
    """Whether each branch's fractions could be in their lowest terms, given the rows that its weight counts."""
    return all(child.weight.top and has_size(child.node, child.weight) for child in children)


def is_sound(combination: Combination, split: Split) -> bool:
    """Whether a formula gives each branch its weight. It may leave out a pure one."""
    sign = -1 if combination.parent else 1
    if combination.parent and combination.parent.sign < 0:
        return False
    weights: dict[float, float] = defaultdict(float)
    slack = NOISE
    for child, weight in zip(combination.children, combination.weights, strict=True):
        weights[_value(child.node)] += weight.value * child.sign * sign if weight.value > 0 else 0.0
        slack += weight.slack
    for node, own in zip(split.nodes, split.weights, strict=True):
        weights[_value(node)] -= own
    is_whole = split.is_whole or combination.weights_add_up
    return is_whole and all(not value or abs(left) <= slack for value, left in weights.items())


def _value(node: Node) -> float:
    """Return what a node shows, so that equal branches may stand for each other."""
    if not isnan(node.shown):
        return round(node.shown, EXACT_DECIMALS)
    if node.place is None and node.mix and node.measure:
        return round(node.measure.of(node.mix.values), EXACT_DECIMALS)
    return 0.0 if node.place is None or node.mix is None else -1.0


def with_children(combination: Combination, nodes: Iterable[Node]) -> Combination:
    children = tuple(child._replace(node=node) for child, node in zip(combination.children, nodes, strict=True))
    return replace(combination, children=children)
