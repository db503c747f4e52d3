"""The cells whose formulas work out one node's impurity, or try to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from xlgain.auditing.cells import Place
from xlgain.auditing.tracing.expressions import EXACT, Expr, core, layers, own_parts, same
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import IMPURITIES, Labels
from xlgain.auditing.working import BITS, GINI, NOISE, Mix, Node

from .products import Expansion, Product
from .shares import complement_of, number_of, share_of
from .sums import Sum, mix_of, sums_in

MOST_CLASSES = 50
COMMON_VALUES = (0.0, 0.5, 1.0)
"""So many formulas give these that they say nothing about what a formula computes."""


@dataclass(frozen=True)
class Impurities:
    sound: dict[Place, Node] = field(default_factory=dict)
    """The cells that give the impurity of the classes that they read."""
    sums: dict[Place, Sum] = field(default_factory=dict)
    """The terms of those cells, and of every other that adds up one node's: a near miss, or a step on the way."""
    steps: set[Place] = field(default_factory=set)
    """The cells that another sum takes further."""
    later: set[Place] = field(default_factory=set)
    """The cells that combine impurities."""


def recognise_impurities(tracer: Tracer, labels: Labels, called: dict[Place, Node]) -> Impurities:
    """`called` holds the cells that call ENTROPY or GINI."""
    found = Impurities(dict(called))
    expansion = Expansion(found.sound)
    for place, body in list(tracer.bodies.items()):
        if place in found.sound or not body.args or not expansion.is_working(body):
            continue
        sums, others = sums_in(expansion.of(body))
        if len(sums) == 1 and not others and _is_bare_log(sums[0]):
            found.steps.add(place)
        elif (whole := _one_node(sums, others, found.sound)) and not _weights_a_sum(whole, found.sums):
            _add_sum(found, place, body, whole, others)
        elif sums or any(factor.place in found.sound for product in others for factor in product.above):
            found.later.add(place)
        if place not in found.sound and body.rich and (node := _by_value(place, body, labels)):
            found.sound[place] = node
            found.later.discard(place)
    return found


def _one_node(sums: list[Sum], others: list[Product], sound: dict[Place, Node]) -> Sum | None:
    """Return a formula's terms as one sum, unless they belong to several nodes."""
    if not sums or any(factor.place in sound for product in others for factor in product.above):
        return None
    is_weighted = any(len(product.above) + len(product.below) > 1 for product in others)
    if len(sums) == 1:
        return None if sums[0].is_sound and is_weighted else sums[0]
    if sum(one.is_sound and len(one.terms) > 1 for one in sums) or len({_bracket(one) for one in sums}) > 1:
        return None
    if all(one.is_sound for one in sums):
        return None
    return Sum(tuple(term for one in sums for term in one.terms), sums[0].one)


def _is_bare_log(one: Sum) -> bool:
    return len(one.terms) == 1 and one.terms[0].form == "log" and one.terms[0].outside is None


def _weights_a_sum(whole: Sum, sums: dict[Place, Sum]) -> bool:
    """Whether a formula only multiplies another cell's sum of terms by something."""
    inner = [sums[cell] for cell in whole.cells if cell in sums and len(sums[cell].terms) == len(whole.terms)]
    factors = len(whole.terms[0].product.above)
    return not whole.is_plain and any(len(one.terms[0].product.above) < factors for one in inner)


def _bracket(one: Sum) -> tuple[Expr, ...]:
    return one.terms[0].product.bracket


def _add_sum(found: Impurities, place: Place, body: Expr, whole: Sum, others: list[Product]) -> None:
    found.sums[place] = whole
    # One term with a share of 1 is complete, but is as likely to be a term of a pure node as that node's entropy.
    is_several = len(whole.terms) > 1 or whole.one is not None or bool(others)
    if whole.is_plain and is_several and all(abs(product.value) <= NOISE for product in others):
        found.sound[place] = Node(place, whole.mixes, whole.measure, place, body.value, is_worked=True)
    read = {cell for term in whole.terms for cell in term.product.path if cell in found.sums}
    if place in found.sound:
        found.steps.update(read)
    else:
        found.steps.update(cell for cell in read if len(found.sums[cell].terms) < len(whole.terms))


def _by_value(place: Place, body: Expr, labels: Labels) -> Node | None:
    """Recognise any other spelling by its result: it equals the impurity of what it reads, to the last digit."""
    if not 0 < body.value < MOST_CLASSES or any(same(body.value, value) for value in COMMON_VALUES):
        return None
    for mix in mixes_read(body):
        if same(BITS.of(mix.values), body.value, EXACT):
            return Node(place, (mix,), BITS, place, body.value, is_worked=True)
        # Twice p times q has other uses than Gini.
        if same(GINI.of(mix.values), body.value, EXACT) and (
            mix.kind == "counts" or labels.quantity(place) in IMPURITIES
        ):
            return Node(place, (mix,), GINI, place, body.value, is_worked=True)
    return None


def mixes_read(body: Expr) -> Iterator[Mix]:
    """Yield the counts that a formula reads, less their total, and the shares that it reads, if they come to 1."""
    parts = list(own_parts(body))
    if any(part.place and part.curved for part in parts):
        return
    cells = {part.place: part for part in parts if part.place and not part.is_blank}
    counts = [number_of(part) for _, part in sorted(cells.items()) if part.is_whole]
    if 1 < len(counts) <= MOST_CLASSES:
        largest = max(counts, key=lambda number: number.value)
        rest = tuple(number for number in counts if number is not largest)
        if len(rest) > 1 and same(sum(number.value for number in rest), largest.value):
            yield Mix("counts", rest, largest)
        else:
            yield Mix("counts", tuple(counts))
    fractions = {part.value: part for part in parts if 0 < part.value < 1 and _is_share(part)}
    if len(fractions) > 1 and (mix := mix_of([share_of(part) for part in fractions.values()])).adds_up:
        yield mix


def _is_share(part: Expr) -> bool:
    is_cell = any(layer.place for layer in layers(part))
    return not part.rich and (is_cell or core(part).op == "quotient" or bool(complement_of(part)))
