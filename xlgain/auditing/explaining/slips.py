"""The slip behind a wrong cell, named from the change that mends it, or else from its counts and its value."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from math import e, isnan

from xlgain import mistakes
from xlgain.auditing.cells import Place
from xlgain.auditing.findings import Proof
from xlgain.auditing.locating.pooling import padded
from xlgain.auditing.locating.witnesses import STEP_ROUNDING
from xlgain.auditing.reading.meanings import Meaning
from xlgain.auditing.reading.steps import Step
from xlgain.auditing.study import Study
from xlgain.auditing.tracing.expressions import own_parts, same, typed_slack
from xlgain.auditing.verify import Claim
from xlgain.auditing.working import BITS, GINI, NOISE, Node, Split
from xlgain.mistakes import Slip

from .edits import Edit
from .repairs import hides_error
from .spelling import IMPURITY_DECIMALS, number

MOST_OTHER_NODES = 12
"""Of the nodes whose numbers a cell may have kept by mistake."""

_LOG_BASE = 10.0
"""The base of LOG when it is given none."""
_BASES = {_LOG_BASE: mistakes.LOG_BASE_10, e: mistakes.LOG_BASE_E}
_BASE_NAMES = {_LOG_BASE: "10, as LOG is without a base", e: "e, as LN is"}
_LEFT_OUT = (mistakes.CHILD_LEFT_OUT, mistakes.TERM_LEFT_OUT)


class Diagnosis:
    """Of one wrong cell."""

    def __init__(self, study: Study, claim: Claim, meaning: Meaning) -> None:
        self._study = study
        self._claim = claim
        self._meaning = meaning
        self._proof = meaning.readings[0].proof
        self._body = study.tracer.body(claim.place)
        self._is_typed = not self._body.args or (self._body.op == "stated" and not self._body.args[0].args)
        self._tolerance = max(typed_slack(claim.found), NOISE) if self._is_typed else NOISE + self._body.slack

    def is_chance(self, edit: Edit) -> bool:
        """Whether a change of one number gives the true value only by luck, since a whole term is missing."""
        subject = self._meaning.subject
        return edit.kind == "swap" and isinstance(subject, Node) and self._by_counts(subject) is mistakes.TERM_LEFT_OUT

    def by_edit(self, edit: Edit) -> tuple[Slip, str]:
        """Return the slip that one change mends, and a sentence about it."""
        if edit.kind == "base":
            return self._other_base()
        if edit.kind == "sign":
            return mistakes.SIGN_OR_BRACKET, "A sign is the wrong way round, or a bracket is missing."
        if edit.kind == "square":
            return mistakes.SIGN_OR_BRACKET, "A share is not squared."
        slip = self.by_value()
        if edit.kind == "range":
            message = f"The range {edit.old} doesn't take in the right cells."
            return slip if slip in _LEFT_OUT else mistakes.SLIPPED_REFERENCE, message
        if slip in _LEFT_OUT and edit.is_forced:
            return slip, slip.explanation
        return self._by_swap(edit), f"It has {edit.old} where it needs {edit.new}."

    def _other_base(self) -> tuple[Slip, str]:
        bases = {part.args[1].value for part in own_parts(self._body) if part.op == "log"} - {BITS.base}
        base = min(bases, default=_LOG_BASE)
        name = _BASE_NAMES.get(base, number(base))
        message = f"A log is in base {name}, but the working is in bits, which need base 2."
        return _BASES.get(base, mistakes.MIXED_BASES), message

    def _by_swap(self, edit: Edit) -> Slip:
        is_number = edit.old[0].isdigit()
        if edit.is_divisor:
            return mistakes.WRONG_DIVISOR if self._meaning.quantity == "gain_ratio" else mistakes.WRONG_DENOMINATOR
        if self._meaning.quantity == "gain" and edit.new in self._parents_spelled():
            return mistakes.MIXED_MEASURES if self._starts_from_other_measure() else mistakes.WRONG_PARENT
        if not is_number or self._meaning.quantity == "gain_ratio":
            return mistakes.SLIPPED_REFERENCE
        if edit.old == "0":
            return mistakes.ZERO_FOR_IMPURE
        if "." in edit.old:
            return mistakes.STALE_COPY
        return mistakes.WRONG_WEIGHT if self._meaning.split else mistakes.MISCOUNT

    def _parent_counts(self) -> list[tuple[float, ...]]:
        split = self._meaning.split
        table = self._study.truth.tables.get(split) if split else None
        return [parent.values for parent in table.parents] if table else []

    def _parents_spelled(self) -> set[str]:
        """Return what a gain should start from, as a number and as a reference."""
        study, place = self._study, self._claim.place
        found = {number(round(self._meaning.measure.of(counts), IMPURITY_DECIMALS)) for counts in self._parent_counts()}
        parent = study.shown.parent_for(place, self._meaning)
        cell = study.shown.cell_of_node(parent) if parent else None
        return found | ({study.tracer.cells.address(cell, place)} if cell else set())

    def _starts_from_other_measure(self) -> bool:
        other = BITS if self._meaning.measure == GINI else GINI
        values = [other.of(counts) for counts in self._parent_counts()]
        start = next((part for part in own_parts(self._body) if part.op in ("ref", "constant")), self._body)
        return any(same(start.value, value, start.slack) for value in values)

    def by_value(self) -> Slip:
        """Return the slip that gives what the cell shows."""
        claim, subject = self._claim, self._meaning.subject
        if hides_error(self._body):
            return mistakes.LOG_OF_ZERO
        if self._body.op == "stated" and not self._is_typed and isnan(claim.redone):
            return mistakes.WRONG_RESULT
        if self._has_short_range():
            return mistakes.SLIPPED_REFERENCE
        if isinstance(subject, Node) and (slip := self._by_counts(subject)):
            return slip
        # Some slip or other gives any number of two decimals.
        is_rough = self._is_typed and typed_slack(claim.found) > STEP_ROUNDING
        if not is_rough and (slip := self._foreseen()):
            return slip
        if self._is_typed:
            return mistakes.STALE_COPY if self._repeats_a_node() else mistakes.WRONG_RESULT
        return self._of_node(subject) if isinstance(subject, Node) else self._of_step()

    def _has_short_range(self) -> bool:
        subject = self._meaning.subject
        node = subject.owner if isinstance(subject, Step) else subject
        mix = node.mix if isinstance(node, Node) else None
        return mix is not None and all(one.summed for one in mix.numbers) and mix.values != self._proof.counts[0]

    def _by_counts(self, node: Node) -> Slip | None:
        """Return the slip that shows in the counts that a node's cell has, whatever its value."""
        if self._is_typed:
            is_parent = any(score.parent is node for score in self._study.working.scores.values())
            if not self._claim.found:
                return mistakes.ZERO_FOR_IMPURE
            return mistakes.WRONG_PARENT if is_parent and not node.mixes else None
        own = self._study.impurities.sums.get(self._claim.place)
        if own is None or own.mixes[0].kind == "shares" or not self._proof.is_counted:
            return None
        read, true = (Counter(filter(None, counts)) for counts in (own.mixes[0].values, self._proof.counts[0]))
        totals = {term.share.bottom.value for term in own.terms if term.share.bottom}
        if totals == {sum(self._proof.counts[0])}:
            return mistakes.TERM_LEFT_OUT if read < true else None
        return mistakes.WRONG_DENOMINATOR if read == true else None

    def _foreseen(self) -> Slip | None:
        step, claim, bit = self._step(), self._claim, self._meaning.measure.bit
        if step is None:
            return None
        value = claim.found if isnan(claim.redone) else claim.redone
        slip = mistakes.diagnose(step, value if step.quantity == "gain_ratio" else value / bit, self._tolerance)
        if slip is None and step.quantity == "gain":
            # The branches may list their classes in different orders, and then only their own impurities are right.
            weighted = replace(step, quantity="weighted")
            excess = (self._meaning.readings[0].value - value) / bit
            slip = mistakes.diagnose(weighted, weighted.value + excess, self._tolerance)
        return None if slip is mistakes.ROUNDED_EARLY else slip

    def _step(self) -> mistakes.Step | None:
        subject, quantity, rows = self._meaning.subject, self._meaning.quantity, _table(self._proof)
        if quantity == "count" or quantity == "choice" or not sum(map(sum, rows)):
            return None
        if isinstance(subject, Step):
            if isinstance(subject.owner, Split) or subject.role == "log":
                return None
            rows[0].insert(0, rows[0].pop(subject.index))
        mixes = (node.mix for node in self._study.working.nodes.values())
        others = {mix.values for mix in mixes if mix and mix.kind != "shares" and mix.size}
        largest = sorted(others, key=sum, reverse=True)[:MOST_OTHER_NODES]
        return mistakes.Step(quantity, rows, self._meaning.measure.name, largest)

    def _repeats_a_node(self) -> bool:
        found, nodes = self._claim.found, self._study.working.nodes
        others = (node for place, node in nodes.items() if place != self._claim.place)
        return bool(found % 1) and any(same(node.shown, found, self._tolerance) for node in others)

    def _of_node(self, node: Node) -> Slip:
        if len(node.mixes) > 1 and any(mix.kind == "fractions" for mix in node.mixes):
            return mistakes.STALE_COPY
        if node.mix and node.mix.kind == "fractions" and node.mix.adds_up:
            return mistakes.MISCOUNT
        read: set[Place | None] = {part.place for part in own_parts(self._body)}
        return mistakes.SLIPPED_REFERENCE if node.mix and read.isdisjoint(node.mix.places) else mistakes.WRONG_RESULT

    def _of_step(self) -> Slip:
        split, quantity, working = self._meaning.split, self._meaning.quantity, self._study.working
        weights = [working.weights.get(node) for node in split.nodes] if split and self._proof.is_counted else []
        totals = {weight.bottom.value for weight in weights if weight and weight.bottom}
        if totals - {sum(map(sum, self._proof.counts))}:
            return mistakes.WRONG_DENOMINATOR
        if quantity == "gain_ratio":
            return mistakes.WRONG_DIVISOR
        if quantity in ("share", "weighted"):
            return mistakes.WRONG_WEIGHT if split else mistakes.MISCOUNT
        return mistakes.WRONG_RESULT


def _table(proof: Proof) -> list[list[float]]:
    """Return a proof's numbers as a table of counts, or of each class's share of all the rows."""
    if not proof.weights:
        return [list(row) for row in proof.counts]
    width, size = max(map(len, proof.counts)), sum(map(sum, proof.counts)) if proof.is_counted else 1
    rows = zip(proof.counts, proof.weights, strict=True)
    return [[count * weight * size / (sum(row) or 1) for count in padded(row, width)] for row, weight in rows]
