"""Each cell's meaning, made into a claim that can be ruled on without knowing the sheet."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from math import isnan, log, nan

from xlgain.auditing.cells import Place
from xlgain.auditing.findings import Quantity
from xlgain.auditing.locating.witnesses import STEP_ROUNDING, WHOLE_ROUNDING, rounding_of
from xlgain.auditing.tracing.expressions import MOST_SLACK, Expr, core, own_parts, same, typed_slack
from xlgain.auditing.tracing.redoing import Redoing, TrueNumber
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.verify import Claim
from xlgain.auditing.words import IMPURITIES, Labels
from xlgain.auditing.working import NOISE, Node, Score

from .meanings import Meaning
from .shown import Shown
from .steps import Step

EARLY_ROUNDING = 0.01
"""A result with a rounded number in it is never called wrong for less than this."""
ROUGH_ROUNDING = 0.02
"""Nor for less than this, if it is typed to two decimals, as the steps before it then were."""
_UNITS = (1.0, log(2), 1 / log(2), log(2, 10), 1 / log(2, 10))
"""The factors between bits and the units of natural and common logs."""
_ORDER = (
    "count",
    "share",
    "log",
    "term",
    "entropy",
    "gini",
    "weight",
    "part",
    "weighted",
    "gain",
    "split_info",
    "gain_ratio",
)


class Claims:
    def __init__(
        self, meanings: Mapping[Place, Meaning], doubtful: set[Place], shown: Shown, tracer: Tracer, labels: Labels
    ) -> None:
        """`doubtful` are the cells that may be meant as something else."""
        self._tracer = tracer
        self._shown = shown
        self._labels = labels
        self._doubtful = doubtful
        self.meanings = dict(meanings)
        for place in self._turned():
            del self.meanings[place]
        self.true = {place: value for place, one in self.meanings.items() if (value := one.expected) is not None}

    def all(self) -> list[Claim]:
        """Return the claims, each after those that it stands on."""
        claims = [self._claim(place, meaning) for place, meaning in self.meanings.items()]
        return sorted(
            claims,
            key=lambda claim: (
                _rank(self.meanings[claim.place]),
                self._tracer.body(claim.place).depth,
                len(claim.inputs) == 1,
            ),
        )

    def _turned(self) -> set[Place]:
        """Return the cells that are negative or in another unit until a later step puts them right."""
        off, right = set(), []
        for place, meaning in self.meanings.items():
            found, true = self._tracer.body(place).value, meaning.expected
            if true and same(found, true, NOISE):
                right.append(place)
            elif true and any(same(abs(found), abs(true) * unit, NOISE) for unit in _UNITS):
                off.add(place)
        waiting = right if off else []
        seen = set(waiting)
        while waiting:
            for part in own_parts(self._tracer.body(waiting.pop())):
                if part.place and part.place not in seen and (part.place in off or part.place not in self.meanings):
                    seen.add(part.place)
                    waiting.append(part.place)
        return seen & off

    @cached_property
    def _read(self) -> set[Place | None]:
        return {part.place for body in self._tracer.bodies.values() if body.args for part in own_parts(body)}

    def _claim(self, place: Place, meaning: Meaning) -> Claim:
        body = self._tracer.body(place)
        claim = Claim(
            place,
            meaning.quantity,
            body.value,
            meaning.readings,
            NOISE,
            NOISE,
            is_evident=place not in self._doubtful,
            is_in_doubt=meaning.fault is not None,
        )
        if place in self.true and same(body.value, self.true[place], NOISE):
            return replace(claim, is_faulty=_reads_a_class_twice(meaning))
        if meaning.quantity == "count":
            redoing = self.redoing(place)
            return replace(claim, redone=redoing.of(body).value if body.args else nan, inputs=frozenset(redoing.inputs))
        is_typed = not body.args or (body.op == "stated" and not body.args[0].args)
        claim = self._typed(claim, meaning) if is_typed else self._worked(claim, meaning, body)
        adds_up_inputs = claim.is_true_to_inputs or not is_typed
        return replace(
            claim,
            breaks_law=adds_up_inputs and self._is_first_to_show_fault(claim, meaning),
            is_spare=isnan(body.value) and self._is_unread_zero(place, meaning),
        )

    def _is_unread_zero(self, place: Place, meaning: Meaning) -> bool:
        return not isinstance(meaning.subject, Score) and meaning.expected == 0 and place not in self._read

    def _is_first_to_show_fault(self, claim: Claim, meaning: Meaning) -> bool:
        """Whether a broken law shows in a cell, and in none that it reads."""
        fault = meaning.fault
        if fault is None or fault.cause is None or not _shows_fault(meaning.quantity, fault.is_of_gain):
            return False
        inputs = [self.meanings[place] for place in claim.inputs if place in self.meanings]
        return not any(one.fault is fault and _shows_fault(one.quantity, fault.is_of_gain) for one in inputs)

    def _typed(self, claim: Claim, meaning: Meaning) -> Claim:
        tolerance = rounding_of(claim.found)
        worked = self._shown.of(claim.place, meaning.subject)
        own = next((one for one in worked if one.inputs and same(claim.found, one.value, tolerance)), None)
        is_rough = claim.found % 1 and typed_slack(claim.found) >= EARLY_ROUNDING and meaning.quantity != "share"
        allowance = max(ROUGH_ROUNDING if is_rough else EARLY_ROUNDING, min(_rounding_of_shares(meaning), MOST_SLACK))
        inputs = frozenset(place for place in (own.inputs if own else ()) if place != claim.place)
        return replace(claim, tolerance=tolerance, allowance=allowance, inputs=inputs, is_true_to_inputs=bool(inputs))

    def _worked(self, claim: Claim, meaning: Meaning, body: Expr) -> Claim:
        redoing = self.redoing(claim.place)
        working = body.args[0] if body.op == "stated" else body
        redone = redoing.of(working)
        own = rounding_of(body.value) if body.op == "stated" else 0.0
        is_as_stated = body.op != "stated" or same(body.value, working.value, own + min(working.slack, EARLY_ROUNDING))
        tolerance = NOISE + own + min(redone.slack, EARLY_ROUNDING)
        if _has_typed_parent(meaning):
            tolerance += WHOLE_ROUNDING
        has_typed = bool(body.slack or working.slack) or _has_typed_parent(meaning)
        shown = self._shown.of(claim.place, meaning.subject)
        equal = [one for one in shown if same(working.value, one.value, tolerance)]
        is_true = is_as_stated and any(one.inputs & redoing.inputs or not meaning.readings for one in equal)
        due = frozenset().union(*(one.inputs for one in shown))
        return replace(
            claim,
            tolerance=tolerance,
            allowance=max(tolerance, redone.slack, EARLY_ROUNDING if has_typed else 0.0),
            inputs=frozenset(redoing.inputs - {claim.place}),
            redone=redone.value if is_as_stated else nan,
            is_true_to_inputs=is_true,
            is_evident=claim.is_evident and (not meaning.readings or self._is_understood(redoing, meaning, due)),
        )

    def _is_understood(self, redoing: Redoing, meaning: Meaning, due: frozenset[Place]) -> bool:
        """Whether each cell that a formula reads has a known true value, or is a plain number.

        `due` are the cells that it should read.
        """
        unknown = [cell for cell in redoing.inputs if cell not in self.true]
        if any(cell in due or isinstance(self.meanings[cell].subject, Node) for cell in unknown):
            return False
        lacks_divisor = meaning.quantity == "gain_ratio" and len(redoing.inputs) < 2
        for cell, body in redoing.between.items():
            if isinstance(meaning.subject, Score) and self._is_stray_link(body, due):
                return False
            if lacks_divisor and body.curved:
                return False
            if self._is_typed_impurity(cell, body) or _may_hide_working(body, meaning):
                return False
        return True

    def _is_stray_link(self, body: Expr, due: frozenset[Place]) -> bool:
        return body.op == "ref" and body.place in self.meanings and body.place not in due

    def _is_typed_impurity(self, cell: Place, body: Expr) -> bool:
        return self._labels.hinted.get(cell) in IMPURITIES and body.op == "constant" and bool(body.value % 1)

    def redoing(self, place: Place) -> Redoing:
        return Redoing(self.true, self.meanings, self._true_number(place))

    def _true_number(self, place: Place) -> TrueNumber:
        """A number typed into a score stands for the cell of its table that shows it."""
        subject = self.meanings[place].subject
        copies = list(self._copies(place, subject)) if isinstance(subject, Score) else []

        def true_number(typed: float) -> tuple[float, Place | None] | None:
            rounding = max(typed_slack(typed), STEP_ROUNDING)
            for shown, true, cell in copies:
                if same(typed, shown, rounding) and not same(typed, true, rounding):
                    return true, cell
            nearest = min(
                (true for _, true, _ in copies if same(typed, true, rounding)),
                key=lambda true: abs(true - typed),
                default=None,
            )
            return None if nearest is None else (nearest, None)

        return true_number

    def _copies(self, place: Place, score: Score) -> Iterator[tuple[float, float, Place | None]]:
        for value, cell in self._shown.sources(place, score):
            if cell is None or cell in self.true:
                yield value, value if cell is None else self.true[cell], cell


def _rank(meaning: Meaning) -> int:
    return _ORDER.index(meaning.subject.role if isinstance(meaning.subject, Step) else meaning.quantity)


def _shows_fault(quantity: Quantity, is_of_gain: bool) -> bool:
    """Whether a cell is where a broken law shows: it adds up the numbers that don't add up."""
    return quantity == "gain" or (not is_of_gain and quantity in ("entropy", "gini", "weighted"))


def _may_hide_working(body: Expr, meaning: Meaning) -> bool:
    """Whether a formula that can't be traced gives a fraction, or gives an error to a step of a split."""
    if core(body).op != "opaque":
        return False
    return body.value % 1 > 0 or (isnan(body.value) and meaning.split is not None)


def _has_typed_parent(meaning: Meaning) -> bool:
    parent = meaning.subject.parent if isinstance(meaning.subject, Score) else None
    return parent is not None and parent.place is None and not parent.mixes and parent.shown == 1


def _rounding_of_shares(meaning: Meaning) -> float:
    subject = meaning.subject
    if isinstance(subject, Step):
        return 0.0
    nodes = subject.splits[0].nodes if isinstance(subject, Score) else (subject,)
    return max((node.mix.slack for node in nodes if node.mix), default=0.0)


def _reads_a_class_twice(meaning: Meaning) -> bool:
    node = meaning.subject
    return isinstance(node, Node) and node.mix is not None and len(set(node.mix.places)) < len(node.mix.places)
