"""What each cell of the working should show, by the true counts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isnan

from xlgain.auditing.cells import Cells, Place, around
from xlgain.auditing.findings import Proof, Quantity
from xlgain.auditing.locating.pooling import scaled
from xlgain.auditing.recounting.parents import cited_parents
from xlgain.auditing.recounting.truth import Fault, Table, Tally, Truth
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.verify import Reading
from xlgain.auditing.words import Labels
from xlgain.auditing.working import BITS, GINI, NOISE, Measure, Mix, Node, Number, Score, Share, Split, Working
from xlgain.core import measures

from .steps import Step, class_step

_BITS = re.compile(r"\bbits?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Meaning:
    """One cell's place in the working, and the values that it may be meant to show."""

    quantity: Quantity
    subject: Node | Score | Step
    readings: tuple[Reading, ...]
    measure: Measure = BITS
    fault: Fault | None = None
    """Why it can't be confirmed."""

    @property
    def split(self) -> Split | None:
        """The split that it scores, or that it is a weight or a part of."""
        subject = self.subject
        if isinstance(subject, Score):
            return subject.splits[0]
        return subject.owner if isinstance(subject, Step) and isinstance(subject.owner, Split) else None

    @property
    def expected(self) -> float | None:
        values = [reading.value for reading in self.readings]
        return values[0] if values and max(values) - min(values) <= NOISE else None


class Meanings:
    def __init__(self, working: Working, truth: Truth, cells: Cells, labels: Labels) -> None:
        self._working = working
        self._truth = truth
        self._cells = cells
        self._labels = labels
        self._cited = cited_parents(working)
        self._measures: dict[Node | Split, Measure] = {}
        self._proofs: dict[Split, Proof] = {}
        self._known = {score.splits[0]: score.known for score in working.scores.values() if score.quantity == "gain"}
        for split in working.splits:
            self._choose_measure(split)

    def _choose_measure(self, split: Split) -> None:
        """One base and one measure. Another base is only a unit, unless it is mixed with bits or labelled so."""
        parents = [node for node in self._cited[split] if node.measure]
        telling = [node for node in (*split.nodes, *parents[:1]) if node.measure and node.shown and not node.is_assumed]
        used = [node.measure for node in telling or split.nodes if node.measure] or [self._measure_by_value(split)]
        names = Counter(measure.name for measure in used)
        of_parents = {node.measure.name for node in parents if node.measure}
        name = max(names, key=lambda name: (names[name], name in of_parents))
        bases = {measure.base for measure in used if measure.name == name}
        says_bits = any(self._says_bits(node.home) for node in (*split.nodes, *parents))
        base = bases.pop() if len(bases) == 1 and not says_bits else BITS.base
        measure = Measure(name, base) if base > 1 else BITS
        self._measures[split] = measure
        for node in split.nodes:
            self._measures.setdefault(node, measure)
        for node in self._cited[split]:
            if (node.measure is None or node.measure.name == name) and self._measures.get(node) != BITS:
                self._measures[node] = measure

    def _measure_by_value(self, split: Split) -> Measure:
        is_gini = any(self._labels.quantity(node.home) == "gini" for node in split.nodes)
        return GINI if is_gini else BITS

    def _says_bits(self, place: Place) -> bool:
        return any(_BITS.search(label) for label in self._labels.of(place)[:2])

    def measure(self, part: Node | Split) -> Measure:
        if part in self._measures or isinstance(part, Split):
            return self._measures.get(part, BITS)
        own = part.measure or BITS
        is_meant_as_bits = own.base != BITS.base and (self._says_bits(part.home) or not own.base > 1)
        return own._replace(base=BITS.base) if is_meant_as_bits else own

    def all(self, steps: Mapping[Place, Step]) -> dict[Place, Meaning]:
        working = self._working
        found = {place: one for place, step in steps.items() if (one := self.of_step(step)).readings}
        for place, meaning in (pair for node in working.all_nodes for pair in self.of_counts(node)):
            rival = found[place].readings if place in found else ()
            found[place] = replace(meaning, readings=meaning.readings + rival)
        found |= {place: self.of_node(node) for place, node in working.nodes.items()}
        return found | {place: self.of_score(self._with_blanks(score)) for place, score in working.scores.items()}

    def _with_blanks(self, score: Score) -> Score:
        """C4.5 takes the rows whose value is unknown for one more branch of SplitInfo."""
        if score.quantity != "split_info" or score.parent is None:
            return score
        mix, split = score.parent.mix, score.splits[0]
        if mix is None or not mix.adds_up or not mix.size or not split.is_counted:
            return score
        sizes = [size for size in split.sizes if size]
        has_one_more = len([value for value in mix.values if value]) == len(sizes) + 1 and set(sizes) <= set(mix.values)
        known = sum(sizes) / mix.size
        agrees_with_gain = same(self._known.get(split, known), known, NOISE)
        return replace(score, known=known) if has_one_more and agrees_with_gain else score

    def of_node(self, node: Node) -> Meaning:
        measure = self.measure(node)
        tallies = self._truth.nodes.get(node, ())
        readings = tuple(Reading(measure.of(tally.values), self._node_proof(tally)) for tally in tallies)
        return Meaning(measure.name, node, readings, measure, self._truth.faults.get(node))

    def of_counts(self, node: Node) -> Iterator[tuple[Place, Meaning]]:
        """Yield a node's counts and total, if any of them is off."""
        for tally in self._truth.nodes.get(node, ()):
            mix = tally.mix
            if not mix or mix.kind != "counts" or not tally.is_counted or tally.basis == "stated":
                continue
            size = sum(tally.values)
            numbers = list(zip(mix.numbers, tally.values, strict=False))
            numbers += [(total, size) for total in _totals(mix, self._working.weights.get(node))]
            if any(not same(number.value, true, NOISE) for number, true in numbers):
                proof = self._node_proof(tally)
                yield from (
                    (number.place, Meaning("count", node, (Reading(true, proof),)))
                    for number, true in numbers
                    if number.place
                )

    def of_step(self, step: Step) -> Meaning:
        owner, measure = step.owner, self.measure(step.owner)
        quantity: Quantity = "share" if step.role in ("share", "weight") else "term"
        readings = []
        if isinstance(owner, Node):
            for tally in self._truth.nodes.get(owner, ()):
                if step.index < len(tally.values) and sum(tally.values) != 0 and tally.mix is owner.mix:
                    value = class_step(step.role, scaled(tally.values, 1)[step.index], measure)
                    readings.append(Reading(step.scale * value, self._node_proof(tally)))
        elif table := self._truth.tables.get(owner):
            impurity = measure.of(table.rows[step.index].values) if step.role == "part" else 1.0
            readings.append(Reading(step.scale * table.weights[step.index] * impurity, self._split_proof(owner, table)))
        return Meaning(quantity, step, tuple(one for one in readings if not isnan(one.value)), measure)

    def of_score(self, score: Score) -> Meaning:
        measure = self.measure(score.splits[0])
        faults = [self._truth.faults[split] for split in score.splits if split in self._truth.faults]
        tables = [(split, self._truth.tables.get(split)) for split in score.splits]
        if score.quantity == "split_info" and faults and not faults[0].is_of_gain:
            return Meaning(score.quantity, score, (), measure, Fault(faults[0].message))
        if any(table is None for _, table in tables):
            return Meaning(score.quantity, score, (), measure, faults[0] if len(faults) == len(tables) else None)
        readings = [
            Reading(value, self._split_proof(split, table))
            for split, table in tables
            if table
            for value in score_values(score, table, self.measure(split))
        ]
        return Meaning(score.quantity, score, tuple(readings), measure)

    def _node_proof(self, tally: Tally) -> Proof:
        cells = self._ranges([tally.mix.places] if tally.mix else [])
        return Proof((tally.values,), tally.is_counted, tally.basis, cells, source=tally.source)

    def _split_proof(self, split: Split, table: Table) -> Proof:
        if split not in self._proofs:
            cells = self._ranges([row.mix.places for row in table.rows if row.mix])
            is_counted = all(row.is_counted for row in table.rows)
            counts = tuple(row.values if is_counted else scaled(row.values, 1) for row in table.rows)
            source = table.parents[0].source if table.basis == "rows" else ""
            self._proofs[split] = Proof(counts, is_counted, table.basis, cells, table.weights, source)
        return self._proofs[split]

    def _ranges(self, groups: Sequence[Sequence[Place]]) -> tuple[str, ...]:
        """Return some cells as one range if they fill it, or else group by group."""
        places = [place for group in groups for place in group]
        if not places:
            return ()
        box = around(places)
        if box.height * box.width == len(set(places)):
            return (self._cells.range_name(box),)
        parts = groups if len(groups) > 1 else [[place] for place in places]
        return tuple(name for part in parts for name in self._ranges([part]))


def _totals(mix: Mix, weight: Share | None) -> Iterator[Number]:
    """Yield the numbers that should be the sum of a node's counts."""
    total = mix.total
    if mix.places:
        if total and total.place and all(map(total.place.is_in_line, mix.places)):
            yield total
    elif weight and weight.top and weight.top != total and all(one.summed for one in (weight.top, *mix.numbers)):
        yield weight.top


def score_values(score: Score, table: Table, measure: Measure) -> list[float]:
    """Return a score's true value, for each parent that its table may have."""
    weighted = sum(weight * measure.of(row.values) for weight, row in zip(table.weights, table.rows, strict=True))
    if score.quantity == "weighted":
        return [weighted]
    shares = [weight * score.known for weight in table.weights]
    split_info = measures.entropy([*shares, 1 - score.known], measure.base)
    if score.quantity == "split_info":
        return [split_info]
    gains = [score.known * max(0.0, measure.of(parent.values) - weighted) for parent in table.parents]
    return gains if score.quantity == "gain" else [measures.ratio(gain, split_info) for gain in gains]
