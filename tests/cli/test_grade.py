"""What `xlgain grade` writes, its options, and the lecturer's overrides."""

import re
from zipfile import ZipFile

import openpyxl
import pytest

from tests.books.runaway import TOO_MUCH_MEMORY, doubling_text, lower_memory_limit
from tests.classroom.exports import MOODLE
from tests.classroom.grading.course import Course, folder_of
from tests.support.command import assert_refused, xlgain, xlgain_process

NAMES = {"007": "José Núñez", "../../up": "=HYPERLINK(A1)", "a/b": "<script>alert(1)</script>", "=1+1": "../Li\\Wei"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(
        tmp_path_factory.mktemp("course"), "id,name\n" + "".join(f"{id},{name}\n" for id, name in NAMES.items())
    )


@pytest.fixture(scope="module")
def slipped(course):
    """One student's answer that can be in base 10, and their workbook with that slip alone."""
    answer = next(one for one in course.variants["007"].answers if "log base 10" in dict(one.slips) and one.marks >= 1)
    return answer, course.filled("007", course.right_answers("007") | {answer.id: answer.right * 0.30103})


@pytest.fixture
def submissions(course, slipped, tmp_path):
    return folder_of(tmp_path / "in", {"a.xlsx": slipped[1], "b.xlsx": course.key("a/b")})


def page(folder, stem="007"):
    return (folder / "feedback" / f"{stem}.html").read_text(encoding="utf-8")


def test_a_slip_is_named_to_the_lecturer_and_the_student(course, slipped, submissions, tmp_path):
    answer, out = slipped[0], tmp_path / "out"
    rows, printed = course.grade(submissions, out)
    assert list(rows["007"])[:4] == ["id", "name", "score", "max_score"]
    assert (float(rows["007"]["score"]), rows["007"]["slips"]) == (course.full_marks - answer.marks, "log base 10")
    assert float(rows["007"][answer.question]) == float(rows["a/b"][answer.question]) - answer.marks
    assert "4 students: 2 marked, 2 missing." in printed
    assert "log base 10 (1)" in printed
    assert re.search(f"{answer.id}\\. .*Wrong: log base 10.*The answer is {round(answer.right, 4)}", page(out))
    book = openpyxl.load_workbook(out / "gradebook.xlsx")
    assert [cell.value for cell in book["Gradebook"][2][:3]] == ["007", "José Núñez", course.full_marks - answer.marks]
    assert book["Gradebook"]["C3"].value is None
    assert (1, f"log base 10 ({answer.question})") in [row[:2] for row in book["Class"].values]
    assert [row[3:] for row in book["Answers"].values if row[0] == answer.id] == [(1, 0, 1, 0, "log base 10 (1)")]


def test_names_stay_text_and_inside_the_output_folder(course, tmp_path):
    out = tmp_path / "one" / "two" / "out"
    rows, _ = course.grade(course.folder / "keys", out)
    assert [(id, row["name"]) for id, row in rows.items()] == [
        ("007", "José Núñez"),
        ("../../up", "'=HYPERLINK(A1)"),
        ("a/b", "<script>alert(1)</script>"),
        ("'=1+1", "../Li\\Wei"),
    ]
    book = openpyxl.load_workbook(out / "gradebook.xlsx")
    assert dict(row[:2] for row in list(book["Gradebook"].values)[1:]) == NAMES
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    pages = list(tmp_path.rglob("*.html"))
    assert [path.parent for path in pages] == [out / "feedback"] * 4
    assert not any("<script" in path.read_text(encoding="utf-8") for path in pages)


def test_points_scale_the_total_and_tolerance_widens_the_answers(course, slipped, submissions, tmp_path):
    rows, _ = course.grade(submissions, tmp_path / "a", "--points", "7,5")
    assert float(rows["007"]["score"]) == pytest.approx(7.5 * (1 - slipped[0].marks / course.full_marks), abs=0.005)
    assert (rows["a/b"]["score"], rows["a/b"]["max_score"]) == ("7.5", "7.5")
    rows, _ = course.grade(submissions, tmp_path / "b", "--tolerance", slipped[0].right * 0.7)
    assert float(rows["007"]["score"]) == course.full_marks


def test_overrides_survive_regrading(course, slipped, submissions, tmp_path):
    answer, out = slipped[0], tmp_path / "out"
    course.grade(submissions, out)
    assert course.grade(submissions, out, "--force")[0]["007"]["notes"] == ""
    # As Excel saves it in German: semicolons, decimal commas, and no leading zeros.
    text = f"id;question;marks;comment\n7;{answer.id.lower()};0,5;Method <b>right</b>\na/b;Q1;0;\n'=1+1;;3;On paper\n"
    (out / "overrides.csv").write_text(text)
    first_question = sum(one.marks for one in course.variants["a/b"].answers if one.question == "Q1")
    for _ in range(2):
        rows, _ = course.grade(submissions, out, "--force")
        assert float(rows["007"]["score"]) == course.full_marks - answer.marks + 0.5
        assert (rows["a/b"]["Q1"], rows["a/b"]["notes"]) == ("0", "overridden: Q1")
        assert float(rows["a/b"]["score"]) == course.full_marks - first_question
        assert (rows["'=1+1"]["score"], rows["'=1+1"]["status"]) == ("3", "marked")
    assert (out / "overrides.csv").read_text() == text
    assert "Method &lt;b&gt;right" in page(out)
    elsewhere, _ = course.grade(submissions, tmp_path / "again", "--overrides", out / "overrides.csv")
    assert elsewhere == rows


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("008,,1,", 'the id "008"'),
        ("007,Q99,1,", 'the question "Q99"'),
        ("007,Q1a,99,", "a number from 0 to"),
        ("007,,-1,", "a number from 0 to"),
        ("007,,1/2,", "a number from 0 to"),
        ("007,,1,\n7,total,2,", "repeats"),
        ("../../up,Q1,0,", "no marked workbook"),
    ],
)
def test_an_override_is_never_ignored(course, submissions, tmp_path, rows, message):
    (tmp_path / "mine.csv").write_text(f"id,question,marks,comment\n{rows}\n")
    run = xlgain("grade", course.folder, submissions, "-o", tmp_path / "out", "--overrides", tmp_path / "mine.csv")
    assert_refused(run, "row ", message)
    assert not (tmp_path / "out").exists()


def test_bad_usage_gets_one_line_and_writes_nothing(course, submissions, tmp_path):
    out, plain = tmp_path / "out", course.folder.parent / "roster.csv"
    (tmp_path / "empty").mkdir()
    for words, phrase in [
        ([submissions, course.folder], "class.json"),
        ([course.folder, tmp_path / "nowhere"], "doesn't exist"),
        ([course.folder, course.folder.parent], "keys in it"),
        ([course.folder, tmp_path / "empty"], "no files"),
        ([course.folder, submissions, "--points", "0"], "above 0"),
        ([course.folder, submissions, "--tolerance", "nan"], "above 0"),
        ([course.folder, submissions, "--roster", plain], "neither Moodle"),
        ([course.folder, submissions, "--grade-column", "Quiz"], "Canvas"),
    ]:
        assert_refused(xlgain("grade", *words, "-o", out), phrase)
    assert not out.exists()
    assert_refused(xlgain("grade", course.folder, submissions, "-o", submissions), "holds the submissions")


def test_regrading_needs_force_and_does_not_read_its_own_output(course, submissions):
    out = submissions / "graded"
    first = course.grade(submissions, out)
    assert_refused(xlgain("grade", course.folder, submissions, "-o", out), "--force")
    assert course.grade(submissions, out, "--force") == first


def test_moodle_gets_each_marked_student_s_page(tmp_path):
    course = Course(tmp_path, MOODLE)
    course.grade(folder_of(tmp_path / "in", {"a.xlsx": course.key("812")}), tmp_path / "out")
    archive = ZipFile(tmp_path / "out/moodle-feedback-pages.zip")
    assert archive.namelist() == ["José Núñez_812_assignsubmission_file_feedback.html"]
    assert archive.read(archive.namelist()[0]).decode() == page(tmp_path / "out", "812")


def test_grading_needs_neither_the_generator_nor_numpy(course, submissions, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    run = xlgain_process("grade", course.folder, submissions, "-o", tmp_path / "out")
    assert run.status == 0
    imported = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert "xlgain.classroom.record" in imported
    assert not imported & {"numpy", "pandas", "xlgain.mistakes", "xlgain.classroom.assigning"}


def test_a_file_that_floods_the_memory_does_not_stop_the_grading(course, submissions, tmp_path, monkeypatch):
    lower_memory_limit(monkeypatch)
    (submissions / "0.xlsx").write_bytes(doubling_text().content)
    rows, printed = course.grade(submissions, tmp_path / "out")
    assert f"0.xlsx: the file {TOO_MUCH_MEMORY}" in printed
    assert "4 students: 2 marked, 2 missing." in printed
    assert float(rows["a/b"]["score"]) == course.full_marks
