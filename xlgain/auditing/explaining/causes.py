"""What is said of a wrong cell: its cause, and what to type instead."""

from __future__ import annotations

from math import isnan

from xlgain import mistakes
from xlgain.auditing.cells import Place
from xlgain.auditing.findings import Explanation, Proof, spelled
from xlgain.auditing.locating.witnesses import rounding_of
from xlgain.auditing.reading.claims import Claims
from xlgain.auditing.reading.meanings import Meaning
from xlgain.auditing.reading.steps import Step
from xlgain.auditing.study import Study
from xlgain.auditing.tracing.expressions import own_parts, same
from xlgain.auditing.verify import Claim
from xlgain.auditing.working import Node

from .repairs import Repairs
from .slips import Diagnosis
from .spelling import IMPURITY_DECIMALS, Spelling, counting, number

MOST_BRANCHES_SPELLED = 12
MOST_COUNTS_COMPARED = 12
"""A counting formula is tried over the rows that this many of its neighbours count."""


class Explainer:
    def __init__(self, study: Study, claims: Claims, repairs: Repairs) -> None:
        self._study = study
        self._tracer = study.tracer
        self._cells = study.tracer.cells
        self._claims = claims
        self._repairs = repairs

    def explain(self, claim: Claim) -> Explanation:
        place, meaning = claim.place, self._claims.meanings[claim.place]
        if meaning.fault and not meaning.readings:
            return Explanation(meaning.fault.message, meaning.fault.cause)
        if place not in self._claims.true:
            values = " or ".join(dict.fromkeys(f"{reading.value:.4g}" for reading in meaning.readings))
            message = f"It fits none of the counts that it may be meant for, which give {values}."
            return Explanation(message, Diagnosis(self._study, claim, meaning).by_value().name)
        if meaning.quantity == "count":
            return self._miscount(place, meaning)
        diagnosis, counts = Diagnosis(self._study, claim, meaning), _counts_sentence(meaning.readings[0].proof)
        edit = self._repairs.edit(place, self._own_cells(place, meaning), self._own_numbers(meaning))
        if edit and not diagnosis.is_chance(edit):
            slip, message = diagnosis.by_edit(edit)
            if edit.kind == "swap":
                message = f"{message} {counts}".strip()
            return Explanation(message, slip.name, edit.formula)
        slip = diagnosis.by_value()
        return Explanation(f"{slip.explanation} {counts}".strip(), slip.name, self._correction(place, meaning))

    def is_convincing(self, claim: Claim, explanation: Explanation) -> bool:
        """Whether a formula is a slip, and not some other method: its slip has a name, or cells like it are right."""
        if explanation.cause != mistakes.WRONG_RESULT.name or claim.breaks_law or not self._cells.formula(claim.place):
            return True
        return self._study.labels.quantity(claim.place) == claim.quantity or self._repairs.has_model(claim.place)

    def _correction(self, place: Place, meaning: Meaning) -> str | None:
        body, true = self._tracer.body(place), self._claims.true[place]
        if self._cells.formula(place) is None:
            # In a line of text, only the result can be mended.
            has_working = body.op == "stated" and bool(body.args[0].args)
            is_sound = not has_working or same(body.args[0].value, true, rounding_of(body.value))
            return self._repairs.retyped(place) if is_sound else None
        guarded = [f"=IFERROR({(self._cells.formula(place) or '')[1:]},0)"] if isnan(body.value) else []
        copied = self._repairs.like_others(place) if true else guarded
        afresh = Spelling(place, self._study).formula(meaning.subject)
        return next((one for one in (*copied, afresh) if one and self._repairs.works(place, one)), None)

    def _miscount(self, place: Place, meaning: Meaning) -> Explanation:
        proof, body = meaning.readings[0].proof, self._tracer.body(place)
        counts = spelled(proof.counts[0])
        node = meaning.subject
        mix = node.mix if isinstance(node, Node) else None
        if mix and mix.total and mix.total.place == place and mix.values == proof.counts[0] and body.args:
            added = "+".join(self._cells.address(cell, place) for cell in mix.places)
            return Explanation(f"It should add up the counts {counts}.", mistakes.SLIPPED_REFERENCE.name, f"={added}")
        if proof.source:
            why = f"The classes of {proof.source} count {counts}."
        else:
            why = f"The table adds up only if this row's counts are {counts}."
        if body.op != "count" and not any(part.place for part in own_parts(body)):
            return Explanation(why, mistakes.MISCOUNT.name, number(self._claims.true[place]))
        mixes = [node.mix for node in self._study.working.nodes.values() if node.mix]
        others = sorted((cell for mix in mixes for cell in mix.places if cell.is_in_line(place)), key=place.distance)
        if formula := self._repairs.recounted(place, self._study.tables, others[:MOST_COUNTS_COMPARED]):
            message = f"Its range doesn't cover the right rows. {why}"
            return Explanation(message, mistakes.SLIPPED_REFERENCE.name, formula)
        edit = self._repairs.edit(place, self._own_cells(place, meaning), [])
        return Explanation(why, mistakes.MISCOUNT.name, edit.formula if edit else self._counting(place, meaning))

    def _counting(self, place: Place, meaning: Meaning) -> str | None:
        node = meaning.subject
        tallies = self._study.truth.nodes.get(node, ()) if isinstance(node, Node) else ()
        populations = [tally.population for tally in tallies if tally.population]
        formulas = (formula for rows in populations for formula in counting(rows, place, self._cells))
        return next((formula for formula in formulas if self._repairs.works(place, formula)), None)

    def _own_cells(self, place: Place, meaning: Meaning) -> list[Place]:
        """Return the cells that a step should read, its parent's first."""
        subject, shown = meaning.subject, self._study.shown
        owner = subject.owner if isinstance(subject, Step) else subject
        own: tuple[Node, ...] = (owner,) if isinstance(owner, Node) else ()
        if meaning.split:
            own = meaning.split.nodes
        nodes = [node for node in (shown.parent_for(place, meaning), *own) if node]
        cells = [shown.cell_of_node(node) for node in nodes]
        cells += [node.mix.total.place for node in nodes if node.mix and node.mix.total]
        cells += sorted(cell for worked in shown.of(place, subject) for cell in worked.inputs)
        return [cell for cell in dict.fromkeys(cells) if cell and cell != place]

    def _own_numbers(self, meaning: Meaning) -> list[str]:
        """Return the numbers that a step could have typed in: the total first, then the sizes and the impurities."""
        proof = meaning.readings[0].proof
        table = self._study.truth.tables.get(meaning.split) if meaning.split else None
        numbers = [sum(map(sum, proof.counts)), *map(sum, proof.counts)] if proof.is_counted else []
        if table and table.parents and table.parents[0].is_counted:
            size = sum(table.parents[0].values)
            numbers = [size, *(size * weight for weight in table.weights)]
        if table:
            numbers += [
                round(meaning.measure.of(row.values), IMPURITY_DECIMALS) for row in (*table.parents[:1], *table.rows)
            ]
        elif proof.is_counted:
            numbers += proof.counts[0]
        return list(dict.fromkeys(map(number, numbers)))


def _counts_sentence(proof: Proof) -> str:
    kind = "counts" if proof.is_counted else "shares"
    if len(proof.counts) == 1:
        return f"The node's {kind} are {spelled(proof.counts[0])}."
    if len(proof.counts) > MOST_BRANCHES_SPELLED:
        return ""
    return f"The branches' {kind} are {', '.join(map(spelled, proof.counts))}."
