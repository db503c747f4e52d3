"""The report as data: JSON for programs, and the marking sheet for a spreadsheet."""

from collections.abc import Sequence
from math import isfinite
from typing import Any, get_args

from xlgain.auditing.findings import Finding, Proof, Verdict
from xlgain.files.output import csv_bytes

from . import wording
from .report import FileReport

MARKING_SHEET = "marking.csv"
_MOST_CELLS_NAMED = 50
_COUNTED: tuple[Verdict, ...] = ("right", "follows", "fragile")
_HEADINGS = (
    "file result mistakes unchecked other_formulas checked right follows fragile root_picked root_right tree_changes "
    "causes wrong_cells notes marked_copy"
)


def file_record(report: FileReport) -> dict[str, Any]:
    """Return one file's part of the JSON."""
    checked = report.checked
    return {
        "path": report.path,
        "error": report.error,
        "result": report.outcome,
        "counts": {verdict: report.counts[verdict] for verdict in get_args(Verdict)},
        "other_formulas": report.other_formulas,
        "pictures": report.pictures,
        "root_picked": checked.root_picked,
        "root_right": checked.root_right,
        "root_unscored": None if checked.root_unscored is None else list(checked.root_unscored),
        "tree_changes": checked.tree_changes,
        "choices": [
            {"sheet": choice.sheet, "rows": choice.rows, "picked": choice.picked, "right": choice.right}
            for choice in checked.choices
        ],
        "notes": list(report.notes),
        "marked_copy": report.marked_copy,
        "cells": [_cell_record(cell) for cell in report.cells],
    }


def _cell_record(cell: Finding) -> dict[str, Any]:
    return {
        "sheet": cell.sheet,
        "cell": cell.cell,
        "quantity": cell.quantity,
        "verdict": cell.verdict,
        "found": _finite(cell.found),
        "expected": _finite(cell.expected),
        "cause": cell.cause,
        "follows_from": list(cell.follows_from),
        "message": cell.message,
        "correction": cell.correction,
        "correction_with_semicolons": cell.correction and wording.with_semicolons(cell.correction),
        "proof": cell.proof and _proof_record(cell.proof),
    }


def _proof_record(proof: Proof) -> dict[str, Any]:
    return {
        "kind": "cells" if not proof.counts else "counts" if proof.is_counted else "shares",
        "numbers": [list(row) for row in proof.counts],
        "weights": list(proof.weights),
        "cells": list(proof.cells),
        "basis": proof.basis,
        "source": proof.source or None,
    }


def _finite(number: float | None) -> float | None:
    return number if number is not None and isfinite(number) else None


def marking_sheet(reports: Sequence[FileReport]) -> bytes:
    """Return the CSV file, with a row for each audited file."""
    return csv_bytes([_HEADINGS.split(), *map(_marking_row, reports)])


def _marking_row(report: FileReport) -> list[object]:
    checked, counts = report.checked, report.counts
    numbers = counts["unchecked"], report.other_formulas, report.verified
    mistakes = [cell for cell, _ in report.grouped()]
    places = [cell.place for cell in mistakes[:_MOST_CELLS_NAMED]] + ["..."] * (len(mistakes) > _MOST_CELLS_NAMED)
    nothing = [f"{wording.headline(report)}.", *wording.coverage(report)] if not report.verified else []
    return [
        report.path,
        report.outcome,
        # Where nothing was checked, a 0 would sort among the best work.
        len(mistakes) if report.verified else "",
        *("" if report.error else number for number in (*numbers, *(counts[verdict] for verdict in _COUNTED))),
        checked.root_picked,
        checked.root_right,
        "yes" if checked.tree_changes else "no" if checked.root_right else "",
        "; ".join(dict.fromkeys(cell.cause for cell in mistakes if cell.cause)),
        "; ".join(places),
        report.error or " ".join([*nothing, *report.notes]),
        report.marked_copy,
    ]
