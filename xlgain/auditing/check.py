"""The audit of one workbook, stage by stage."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import e, isfinite

from xlgain.books.address import a1
from xlgain.books.book import Book

from .cells import Cells, Place
from .choices import find_choices
from .explaining.causes import Explainer
from .explaining.remarks import UNREAD, remark
from .explaining.repairs import Repairs
from .findings import Checked, Data, Explanation, Finding
from .locating.witnesses import TELLING_DECIMALS, is_rounding_of
from .reading.claims import Claims
from .reading.copies import find_copies
from .reading.meanings import Meaning
from .study import Study, study
from .tracing.expressions import decimals
from .verify import Claim, Ruling, verify
from .working import NOISE

_STEPS = ("count", "share", "term")
"""These are reported only where they are at fault."""


def check_book(book: Book, data: Data | None = None, target: str | None = None) -> Checked:
    """Check the working in a workbook. `data` is the lecturer's table, and `target` its class column."""
    found = study(Cells(book), data, target)
    tracer, labels = found.tracer, found.labels
    made = Claims(found.meanings, found.doubtful, found.shown, tracer, labels)
    claims = {claim.place: claim for claim in (*made.all(), *found.calls.claims())}
    explanations = found.calls.explanations()

    copies = find_copies(made.meanings, found.typed, tracer, labels)
    claims |= {place: _copy(claims[source], place, tracer.body(place).value) for place, source in copies.items()}
    choices = find_choices(made.meanings, found.truth, found.attributes, tracer, labels)
    if choices.conclusion:
        claim, explanation = choices.conclusion
        claims[claim.place], explanations[claim.place] = claim, explanation

    rulings = _rule_and_explain(claims, explanations, made, found)
    findings = dict(_unread(found, claims))
    for place, claim in claims.items():
        ruling = rulings[place]
        is_minor = claim.quantity in _STEPS or place in copies or _is_guess(claim, ruling, found)
        if is_minor and ruling.verdict in ("right", "unchecked"):
            continue
        explanation = explanations.get(place) or remark(claim, ruling, made.meanings.get(place), tracer.cells)
        findings[place] = _finding(claim, ruling, explanation, tracer.cells)
    return Checked(
        tuple(findings[place] for place in sorted(findings)),
        (*found.notes, *_units(made.meanings, rulings)),
        choices.made,
        choices.root.picked if choices.root else None,
        choices.root.right if choices.root else None,
        choices.scored,
        choices.unscored,
    )


def _is_guess(claim: Claim, ruling: Ruling, found: Study) -> bool:
    """Whether a cell was most likely misread, and is no working of its own."""
    if claim.place not in found.doubtful:
        return False
    if not found.is_tree:
        return claim.place in found.impurities.sums and claim.place not in found.impurities.sound
    if (
        ruling.verdict != "unchecked"
        or found.tracer.body(claim.place).args
        or decimals(claim.found) <= TELLING_DECIMALS
    ):
        return False
    # A typed answer may repeat a result that is worked out elsewhere.
    others = (meaning.expected for place, meaning in found.meanings.items() if place not in found.doubtful)
    return any(is_rounding_of(claim.found, value) for value in others if value)


def _copy(source: Claim, place: Place, value: float) -> Claim:
    """A cell that repeats another can inherit its mistake, but is never accused."""
    inputs = frozenset([source.place])
    return replace(source, place=place, found=value, inputs=inputs, is_true_to_inputs=True, is_evident=False)


def _rule_and_explain(
    claims: dict[Place, Claim], explanations: dict[Place, Explanation], made: Claims, found: Study
) -> dict[Place, Ruling]:
    """Rule on the claims, and explain the wrong ones. A formula that no slip explains may be some other method."""
    rulings = verify(claims.values())
    right = [place for place, ruling in rulings.items() if ruling.verdict == "right"]
    explainer = Explainer(found, made, Repairs(found.tracer, made, right))
    for place, ruling in rulings.items():
        if ruling.verdict == "wrong" and place not in explanations:
            explanation = explainer.explain(claims[place])
            if explainer.is_convincing(claims[place], explanation):
                explanations[place] = explanation
            else:
                claims[place] = replace(claims[place], is_evident=False)
    return verify(claims.values())


def _unread(found: Study, claims: Mapping[Place, Claim]) -> Iterator[tuple[Place, Finding]]:
    for place, quantity in found.unread.items():
        if place not in claims:
            claim = Claim(place, quantity, found.tracer.body(place).value, (), NOISE, NOISE)
            yield place, _finding(claim, Ruling("unchecked"), UNREAD, found.tracer.cells)


def _units(meanings: Mapping[Place, Meaning], rulings: Mapping[Place, Ruling]) -> Iterator[str]:
    bases = {meaning.measure.base for place, meaning in meanings.items() if rulings[place].verdict == "right"}
    for base in sorted(bases - {2.0}):
        yield (
            f"Entropies here are in base {'e' if base == e else f'{base:.4g}'}, not in bits. "
            "That is a choice of unit, and no mistake."
        )


def _finding(claim: Claim, ruling: Ruling, explanation: Explanation, cells: Cells) -> Finding:
    values = [reading.value for reading in claim.readings]
    is_known = ruling.verdict != "unchecked" and bool(values) and max(values) - min(values) <= claim.tolerance
    is_at_fault = ruling.verdict in ("wrong", "fragile")
    return Finding(
        cells.sheets[claim.place.sheet].name,
        a1(claim.place.row, claim.place.column),
        claim.quantity,
        ruling.verdict,
        claim.found if isfinite(claim.found) else None,
        values[0] if is_known else None,
        explanation.cause if is_at_fault else None,
        tuple(cells.name(place) for place in sorted(ruling.sources)),
        explanation.message,
        explanation.correction if is_at_fault else None,
        claim.readings[0].proof if is_known else None,
    )
