"""The sentences that the terminal, the marking sheet and the marked copy share."""

import re
from collections.abc import Iterator, Sequence

from xlgain.auditing.findings import Checked, Finding, Proof, spelled
from xlgain.tables.wording import counted

from .report import FileReport

QUANTITIES = {
    "gini": "Gini",
    "weighted": "weighted impurity",
    "split_info": "SplitInfo",
    "gain_ratio": "gain ratio",
    "choice": "score of the root that it names",
}
MOST_NAMED = 12
"""Of the branches or the ranges in a proof, and of the attributes that have no score. The JSON has them all."""

_SEPARATOR = re.compile(r""""[^"]*"|'[^']*'|\{[^}]*\}|\[[^][]*\]|[A-Za-z_][\w.]*|([,.])""")


def with_semicolons(formula: str) -> str:
    """Return a formula as it is typed where the decimal mark is a comma.

    >>> with_semicolons('=IF(A1="a,b",0.5,LOG(B1,2))')
    '=IF(A1="a,b";0,5;LOG(B1;2))'
    """
    return _SEPARATOR.sub(lambda match: {",": ";", ".": ","}.get(match[1], match[0]), formula)


def quantity(cell: Finding) -> str:
    return QUANTITIES.get(cell.quantity, cell.quantity)


def shown(cell: Finding) -> tuple[float | None, float | None]:
    """Return the found and expected values to four decimals, or to as many more as tell them apart."""
    found, expected = cell.found, cell.expected
    places = 4
    if found is not None and expected is not None and cell.verdict != "right":
        places = next((places for places in range(4, 9) if round(found, places) != round(expected, places)), 4)
    return _rounded(found, places), _rounded(expected, places)


def _rounded(number: float | None, places: int) -> float | None:
    return None if number is None else round(number, places) + 0.0


def values(cell: Finding) -> str:
    """Return such as "is 0.663, should be 0.9852"."""
    found, expected = shown(cell)
    now = "shows no number" if found is None else f"is {found:.12g}"
    if expected in (None, found) or cell.verdict not in ("wrong", "follows"):
        return now
    return f"{now}, should be {expected:.12g}"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def proof(cell: Finding) -> str:
    """Return the numbers that a verdict rests on, where they stand, and what vouches for them."""
    own = cell.proof
    if own is None:
        return ""
    if not own.counts:
        return f"Proof: worked out from {_listed(own.cells)}."
    numbers = f"{'counts' if own.is_counted else 'shares'} {_listed([spelled(row) for row in own.counts])}"
    weights = f" with weights {spelled(own.weights)}" if own.weights and not own.is_counted else ""
    cells = f" for {_listed(own.cells)}" if own.cells else ""
    return f"Proof: the {numbers}{weights}{cells}, {_basis(own)}."


def _basis(own: Proof) -> str:
    if own.basis == "rows":
        return f"recounted from {own.source}"
    if own.basis == "margins":
        return "which agree with the sheet's own totals but were not recounted"
    return "taken as the sheet states them"


def cure(cell: Finding) -> list[str]:
    """Return what to type, in both spellings where they differ."""
    if not cell.correction:
        return []
    other = with_semicolons(cell.correction)
    hint = "with semicolons" if ";" in other else "with a decimal comma"
    return [f"Write: {cell.correction}", *([f"Or, {hint}: {other}"] if other != cell.correction else [])]


def headline(report: FileReport) -> str:
    """Return the outcome in a few words. Finding no working is never called correct."""
    if report.outcome == "mistakes":
        return counted(len(report.grouped()), "mistake")
    if report.verified:
        return f"No mistakes in the {counted(report.verified, 'cell')} that could be checked"
    return "Nothing could be checked" if report.cells else "No working was found, so nothing was checked"


def coverage(report: FileReport) -> list[str]:
    """Return how much was checked and how much wasn't."""
    counts = report.counts
    verdicts = [
        f"{counts['right']:,} right",
        f"{counts['wrong']:,} wrong",
        *([f"{counts['follows']:,} following from a mistake"] if counts["follows"] else []),
        *([f"{counts['fragile']:,} fragile"] if counts["fragile"] else []),
    ]
    sentences = []
    if report.cells:
        sentences.append(f"Working left unchecked: {counted(counts['unchecked'], 'cell')}.")
    others = {"other formula" if report.cells else "formula": report.other_formulas, "picture": report.pictures}
    if left := [counted(count, thing) for thing, count in others.items() if count]:
        sentences.append(f"No verdict on {' and '.join(left)}.")
    checked = f"Checked {counted(report.verified, 'cell')}: {', '.join(verdicts)}." if report.verified else ""
    return list(filter(None, [checked, " ".join(sentences)]))


def _root(checked: Checked) -> Iterator[str]:
    picked, right, unscored = checked.root_picked, checked.root_right, checked.root_unscored
    if picked is None:
        return
    if unscored:
        yield f"The working has no score at the root for {_listed(unscored)}."
    if right in (unscored or ()):
        yield f"The root is {right}, which scores better than {picked}, the best of the others."
    elif right and right != picked:
        yield f"The mistakes change the root: the working picks {picked}, and its scores, once mended, pick {right}."
    elif right and unscored == ():
        yield f"Every attribute is scored, and the scores pick {picked}, which is the right root."
    elif right:
        yield f"Of the {checked.root_scored} attributes that the working scores at the root, {picked} is the best."


def effect(report: FileReport) -> list[str]:
    """Return whether the mistakes change the tree, as far as the working shows."""
    checked = report.checked
    picked, right = checked.root_picked, checked.root_right
    sentences = list(_root(checked))
    for choice in checked.choices:
        if choice.changes and (choice.picked, choice.right) != (picked, right):
            node = f"the node of {choice.rows:g} rows" if choice.rows else "a node"
            sentences.append(
                f"The mistakes change the split at {node} on {choice.sheet}: "
                f"the working picks {choice.picked}, and the right one is {choice.right}."
            )
    return sentences
