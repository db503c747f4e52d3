"""The reports, on findings that are written out here."""

import csv
import json
from dataclasses import replace
from math import inf

import pytest

from xlgain.auditing.findings import Checked, Choice, Finding, Proof
from xlgain.auditing.reports.records import file_record, marking_sheet
from xlgain.auditing.reports.report import FileReport
from xlgain.auditing.reports.text import text_lines
from xlgain.auditing.reports.wording import effect, values, with_semicolons

WRONG = Finding("Work", "F2", "entropy", "wrong", 0.29659, 0.98523, "log base 10", (), "No base.", "=-0.5*LOG(A1,2)")
FOLLOWS = Finding("Work", "H4", "gain", "follows", 0.45, 0.15, None, ("Work!F2",))
RIGHT = Finding("Work", "F3", "entropy", "right", 1, 1)
UNCHECKED = Finding("Recap", "B1", "gain", "unchecked", 0.2, None)
MISTAKEN = FileReport(
    "a.xlsx",
    Checked((WRONG, RIGHT, FOLLOWS, UNCHECKED), (), (Choice("Work", "Pot", "Soil", 5),), "Light", "Water"),
    other_formulas=3,
    pictures=1,
)
EMPTY = FileReport("=b.xlsx", pictures=2)
UNREAD = FileReport("c.pdf", error="c.pdf is a PDF")


def test_the_text_groups_cells_under_their_mistake_and_says_what_was_not_checked():
    assert list(text_lines([MISTAKEN], width=120)) == [
        "a.xlsx: 1 mistake",
        "",
        "  Work!F2  log base 10: the entropy is 0.2966, should be 0.9852",
        "      No base.",
        "      Write: =-0.5*LOG(A1,2)",
        "      Or, with semicolons: =-0,5*LOG(A1;2)",
        "      Carried into H4.",
        "",
        "  Check by eye: Recap!B1.",
        "  The mistakes change the root: the working picks Light, and its scores, once mended, pick Water.",
        "  The mistakes change the split at the node of 5 rows on Work: "
        "the working picks Pot, and the right one is Soil.",
        "  Checked 3 cells: 1 right, 1 wrong, 1 following from a mistake.",
        "  Working left unchecked: 1 cell. No verdict on 3 other formulas and 1 picture.",
    ]


def test_nothing_checked_is_never_called_correct():
    only_unchecked = FileReport("d.xlsx", Checked((UNCHECKED,)))
    lines = list(text_lines([EMPTY, only_unchecked, UNREAD]))
    assert lines[:2] == ["=b.xlsx: no working was found, so nothing was checked", "  No verdict on 2 pictures."]
    assert "d.xlsx: nothing could be checked" in lines
    assert lines[-1] == "3 files: 2 with nothing checked, 1 unreadable."


def test_a_long_list_is_cut_unless_everything_is_asked_for():
    many = FileReport("a", Checked(tuple(Finding("S", f"A{row}", "count", "wrong", 1, 2) for row in range(1, 31))))
    assert "  ... and 10 more; --all lists them." in text_lines([many])
    assert "  S!A30  wrong: the count is 1, should be 2" in text_lines([many], everything=True)


def test_values_get_the_decimals_that_tell_them_apart():
    assert values(Finding("S", "A1", "gain", "wrong", 0.244901, 0.244932)) == "is 0.2449, should be 0.24493"


def test_the_marking_sheet_has_a_row_per_file_and_no_zero_for_work_that_was_not_checked():
    rows = list(csv.DictReader(marking_sheet([MISTAKEN, EMPTY, UNREAD]).decode("utf-8-sig").splitlines()))
    columns = ("file", "result", "mistakes", "other_formulas", "root_picked", "root_right", "tree_changes")
    assert [[row[column] for column in columns] for row in rows] == [
        ["a.xlsx", "mistakes", "1", "3", "Light", "Water", "yes"],
        ["'=b.xlsx", "nothing checked", "", "0", "", "", ""],
        ["c.pdf", "unreadable", "", "", "", "", ""],
    ]
    assert (rows[0]["unchecked"], rows[2]["notes"]) == ("1", "c.pdf is a PDF")


def test_the_json_holds_no_number_that_json_lacks():
    record = file_record(FileReport("a", Checked((Finding("S", "A1", "gain", "wrong", inf, float("nan")),))))
    assert json.loads(json.dumps(record, allow_nan=False))["cells"][0]["found"] is None


@pytest.mark.parametrize(
    ("english", "other"),
    [
        ("=COUNTIFS(A:A,\"<=7.5\",'a, b.c'!B:B,1.5)", "=COUNTIFS(A:A;\"<=7.5\";'a, b.c'!B:B;1,5)"),
        ("=STDEV.S(T[[#This Row],[a.b]],A1)", "=STDEV.S(T[[#This Row];[a.b]];A1)"),
        ("0.971", "0,971"),
    ],
)
def test_semicolons_and_decimal_commas(english, other):
    assert with_semicolons(english) == other


PROOFS = {
    "recounted": (
        Proof(((6, 2), (3, 3)), True, "rows", ("B2:C3",), source="the rows at Data!A1"),
        {"kind": "counts", "numbers": [[6, 2], [3, 3]], "basis": "rows", "source": "the rows at Data!A1"},
        "Proof: the counts (6, 2), (3, 3) for B2:C3, recounted from the rows at Data!A1.",
    ),
    "adding up": (
        Proof(((9, 5),), True, "margins", ("B4", "D4")),
        {"kind": "counts", "numbers": [[9, 5]], "basis": "margins"},
        "Proof: the counts (9, 5) for B4, D4, which agree with the sheet's own totals but were not recounted.",
    ),
    "shares": (
        Proof(((0.75, 0.25), (0.5, 0.5)), False, "stated", weights=(0.6, 0.4)),
        {"kind": "shares", "numbers": [[0.75, 0.25], [0.5, 0.5]], "weights": [0.6, 0.4], "basis": "stated"},
        "Proof: the shares (0.75, 0.25), (0.5, 0.5) with weights (0.6, 0.4), taken as the sheet states them.",
    ),
    "scores": (
        Proof((), True, "stated", ("H3", "H7")),
        {"kind": "cells", "numbers": [], "basis": "stated"},
        "Proof: worked out from H3, H7.",
    ),
}


def proved(finding, proof):
    return FileReport("a", Checked((replace(finding, proof=proof),)))


@pytest.mark.parametrize("name", PROOFS)
def test_the_json_gives_the_proof(name):
    proof, record, _ = PROOFS[name]
    (cell,) = json.loads(json.dumps(file_record(proved(RIGHT, proof))))["cells"]
    assert cell["proof"] == {"weights": [], "cells": list(proof.cells), "source": None} | record


def test_an_unchecked_cell_has_no_proof():
    report = proved(UNCHECKED, None)
    assert file_record(report)["cells"][0]["proof"] is None
    assert "Proof" not in "".join(text_lines([report], everything=True))


@pytest.mark.parametrize("finding", [RIGHT, WRONG], ids=["right", "wrong"])
@pytest.mark.parametrize("name", PROOFS)
def test_the_text_gives_the_proof_only_when_everything_is_asked_for(name, finding):
    proof, _, sentence = PROOFS[name]
    assert f"      {sentence}" in text_lines([proved(finding, proof)], width=120, everything=True)
    assert "Proof" not in "".join(text_lines([proved(finding, proof)]))


def test_a_long_proof_is_cut_in_the_text_and_whole_in_the_json():
    report = proved(RIGHT, Proof(tuple((row, 1) for row in range(1, 16)), True, "stated"))
    assert "(12, 1) and 3 more," in "".join(text_lines([report], width=200, everything=True))
    assert len(file_record(report)["cells"][0]["proof"]["numbers"]) == 15


@pytest.mark.parametrize(("unscored", "listed"), [(None, None), ((), []), (("Soil", "Pot"), ["Soil", "Pot"])])
def test_the_json_tells_no_unscored_attribute_from_not_knowing(unscored, listed):
    assert file_record(FileReport("a", Checked(root_unscored=unscored)))["root_unscored"] == listed


UNSCORED = "The working has no score at the root for Soil, Pot."
BEST_OF_TWO = "Of the 2 attributes that the working scores at the root, Light is the best."


@pytest.mark.parametrize(
    ("right", "unscored", "sentences"),
    [
        ("Light", (), ["Every attribute is scored, and the scores pick Light, which is the right root."]),
        ("Light", None, [BEST_OF_TWO]),
        ("Light", ("Soil", "Pot"), [UNSCORED, BEST_OF_TWO]),
        (
            "Soil",
            ("Soil", "Pot"),
            [UNSCORED, "The root is Soil, which scores better than Light, the best of the others."],
        ),
        (
            "Water",
            (),
            ["The mistakes change the root: the working picks Light, and its scores, once mended, pick Water."],
        ),
        (None, (), []),
    ],
)
def test_the_sentence_about_the_root_claims_no_more_than_is_known(right, unscored, sentences):
    checked = Checked(root_picked="Light", root_right=right, root_scored=2, root_unscored=unscored)
    assert effect(FileReport("a", checked)) == sentences


def test_working_that_picks_no_root_gets_no_sentence_about_it():
    assert effect(FileReport("a", Checked(root_unscored=("Soil",)))) == []
