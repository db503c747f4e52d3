"""The cells between the counts and the scores: shares, logs, terms, weights and weighted parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import isnan, log, nan
from typing import Literal, NamedTuple

from xlgain.auditing.cells import Offset, Place
from xlgain.auditing.locating.witnesses import Sighting, chance_of, columns
from xlgain.auditing.recognising.impurities import Impurities
from xlgain.auditing.recognising.sums import Sum
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import Labels
from xlgain.auditing.working import Measure, Node, Share, Split, Working

Role = Literal["share", "log", "term", "weight", "part"]

REACH = 12
"""A typed step is looked for this many cells along the row and the column of what it is worked from."""
LARGEST_STEP = 2
"""A typed number that is larger than this is not taken for a step."""
_IN_LINE = [move for step in range(-REACH, REACH + 1) if step for move in ((0, step), (step, 0))]


@dataclass(frozen=True)
class Step:
    role: Role
    owner: Node | Split
    index: int
    """Of its class, or its branch."""
    scale: float = 1.0
    """What the author multiplies it by: -1 for a term left negative, or the rows for a part not yet divided."""

    @property
    def key(self) -> tuple[Role, Node | Split, int]:
        """Which step it is, whatever its scale."""
        return self.role, self.owner, self.index


class Spot(NamedTuple):
    role: Role
    offset: Offset
    is_negative: bool = False


def class_step(role: Role, share: float, measure: Measure) -> float:
    """Return one class's share, log or term."""
    if role == "log":
        return log(share, measure.base) if share > 0 else nan
    return measure.term(share) if role == "term" else share


def find_steps(working: Working, impurities: Impurities, tracer: Tracer, labels: Labels) -> dict[Place, Step]:
    """Return the steps that formulas read, and the typed ones that stand in a pattern."""
    cited = [
        one for place, node in working.nodes.items() for one in _of_node(node, impurities.sums.get(place), impurities)
    ]
    scored = dict.fromkeys(split for score in working.scores.values() for split in score.splits)
    cited += [one for split in scored for one in _of_split(split, working, tracer)]
    # A cell that two nodes read is one node's step and the other's slipped reference.
    owners = Counter(place for place, _ in cited)
    taken = {*working.nodes, *working.scores}
    taken.update(
        place for node in working.nodes.values() for mix in node.mixes if mix.kind == "counts" for place in mix.places
    )
    steps = {place: step for place, step in cited if owners[place] == 1 and place not in taken}

    open_nodes = [node for place, node in working.nodes.items() if place not in impurities.sound or _reads_typed(node)]
    candidates = [step for node in open_nodes for step in _class_steps(node)]
    candidates += [step for split in scored for step in _branch_steps(split)]

    def is_free(place: Place) -> bool:
        return place not in taken and place not in owners and _is_typed(place, tracer)

    sightings = [Sighting(_spot(step, place), place, step, 0.0) for place, step in steps.items() if _anchor(step)]
    sightings += [one for step in candidates for one in _matches(step, tracer, is_free)]

    def places_of(spot: Spot, _: list[Place]) -> dict[Place, Step]:
        own = [
            (anchor.moved(*spot.offset), step)
            for step in candidates
            if step.role == spot.role and (anchor := _anchor(step))
        ]
        return {place: replace(step, scale=-1.0 if spot.is_negative else 1.0) for place, step in own if is_free(place)}

    found = list(columns(sightings, places_of, lambda *_: True, labels))
    filled = {step.key for step in steps.values()}
    sighted = {one.place for one in sightings if one.value}
    odd = [{place: step for place, step in column.odd.items() if place not in sighted} for column in found]
    for placed in [column.fitting for column in found] + odd:
        for place, step in placed.items():
            if place not in steps and step.key not in filled:
                steps[place] = step
                filled.add(step.key)
    return steps


def _reads_typed(node: Node) -> bool:
    return node.mix is not None and node.mix.kind != "counts" and bool(node.mix.places)


def _is_typed(place: Place, tracer: Tracer) -> bool:
    number = tracer.cells.number(place)
    return number is not None and abs(number) <= LARGEST_STEP and not tracer.cells.formula(place)


def _of_node(node: Node, own: Sum | None, impurities: Impurities) -> Iterator[tuple[Place, Step]]:
    mix = node.mix
    # A formula that reads one class twice doesn't say which step is of which class.
    if mix is None or len(set(mix.places)) < len(mix.places):
        return
    if mix.kind != "counts" and mix.places and all(map(mix.places[0].is_in_line, mix.places)):
        yield from ((place, Step("share", node, index)) for index, place in enumerate(mix.places))
    if own is None or not any(term.product.path or term.share.place for term in own.terms):
        return
    scale = _term_scale(own, impurities)
    shares = [term.share.place for term in own.terms if term.share.place]
    is_in_line = all(map(shares[0].is_in_line, shares)) if shares else False
    for position, term in enumerate(own.terms):
        cells = [number.place for number in (term.share, term.share.top) if number and number.place in mix.places]
        is_stray = mix.kind == "shares" and bool(mix.places) and term.share.place is not None
        if not cells and (is_stray or len(own.terms) != len(mix.numbers)):
            continue
        index = mix.places.index(cells[0]) if cells and cells[0] else position
        share = term.share.place
        is_same_outside = term.outside is None or term.outside.place == share
        if share and is_in_line and share not in mix.places and is_same_outside:
            yield share, Step("share", node, index)
        for cell in term.product.path:
            if cell in impurities.sums and len(impurities.sums[cell].terms) == 1 and len(own.terms) > 1:
                yield cell, Step("term", node, index, scale)
            elif cell in impurities.steps and cell not in impurities.sums and term.outside and scale in (1, -1):
                yield cell, Step("log", node, index)


def _term_scale(own: Sum, impurities: Impurities) -> float:
    """Return what the cells of a node's terms hold, as a multiple of the terms. The sum may turn or convert them."""
    cells = [(impurities.sums.get(cell), term) for term in own.terms for cell in term.product.path[:1]]
    pairs = [(cell.terms[0], term) for cell, term in cells if cell and len(cell.terms) == 1]
    if not pairs or own.terms[0].form != "log":
        return 1.0
    inner, outer = pairs[0]
    has_one_sign = len({term.product.sign for term, _ in pairs}) == 1
    if has_one_sign and not isnan(inner.factor):
        sign = 1.0 if inner.factor > 0 else -1.0
    else:
        sign = inner.product.sign * outer.product.sign
    if inner.base == outer.base or isnan(inner.base):
        return sign
    return sign * Measure("entropy", inner.base).bit / own.measure.bit


def _of_split(split: Split, working: Working, tracer: Tracer) -> Iterator[tuple[Place, Step]]:
    for index, (node, own) in enumerate(split.branches):
        weight = own or working.weights.get(node)
        if weight is None or weight.place is None:
            continue
        may_be_count = split.is_counted and not weight.value % 1
        is_share = weight.top is not None or (weight.place.is_in_line(node.home) and not may_be_count)
        # Another branch's weight is sound in itself, and only paired wrongly.
        equal = [other for other, true in enumerate(split.weights) if same(true, weight.value, weight.slack)]
        if is_share and weight.value <= 1 and (index in equal or not equal):
            yield weight.place, Step("weight", split, index)
    indices = {node: index for index, node in enumerate(split.nodes)}
    for place, node in working.parts.items():
        if node not in indices:
            continue
        weight, value = working.weights.get(node), tracer.body(place).value
        if weight and _is_size(weight) and same(value, weight.value * node.shown):
            continue
        yield place, Step("part", split, indices[node], -1.0 if value < 0 <= node.shown else 1.0)


def _is_size(weight: Share) -> bool:
    """Whether a weight is a branch's rows, not yet divided by the total."""
    return weight.value >= 1 and weight.bottom is None


def _class_steps(node: Node) -> Iterator[Step]:
    if node.mix is None:
        return
    roles: tuple[Role, ...] = ("share", "term") if node.mix.kind == "counts" else ("term",)
    for index in range(len(node.mix.places)):
        yield from (Step(role, node, index) for role in roles)


def _branch_steps(split: Split) -> Iterator[Step]:
    for index, node in enumerate(split.nodes):
        if node.place:
            yield from (Step("weight", split, index), Step("part", split, index))


def _anchor(step: Step) -> Place | None:
    """Return the cell that a step is worked from."""
    if isinstance(step.owner, Split):
        return step.owner.nodes[step.index].home
    places = step.owner.mix.places if step.owner.mix else ()
    return places[step.index] if places else None


def _spot(step: Step, place: Place) -> Spot:
    return Spot(step.role, (_anchor(step) or place).offset(place), step.scale < 0)


def _stated(step: Step) -> float:
    owner = step.owner
    if isinstance(owner, Split):
        return owner.weights[step.index] * (owner.nodes[step.index].shown if step.role == "part" else 1)
    if not owner.mix or not owner.mix.size or not owner.measure:
        return nan
    share = owner.mix.values[step.index] / (1 if owner.mix.kind == "shares" else owner.mix.size)
    return class_step(step.role, share, owner.measure)


def _matches(step: Step, tracer: Tracer, is_free: Callable[[Place], bool]) -> Iterator[Sighting[Spot, Step]]:
    anchor, value = _anchor(step), _stated(step)
    if anchor is None or isnan(value):
        return
    values = tracer.cells.sheets[anchor.sheet].values
    for rows, across in _IN_LINE:
        typed = values.get((anchor.row + rows, anchor.column + across))
        if type(typed) is float and abs(typed) <= 1 + value and (chance := chance_of(abs(typed), value)):
            place = anchor.moved(rows, across)
            if is_free(place):
                own = replace(step, scale=-1.0 if typed < 0 else 1.0)
                yield Sighting(_spot(own, place), place, own, typed, chance, REACH)
