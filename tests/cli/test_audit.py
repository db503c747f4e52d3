import csv
import json
import subprocess
import sys

import openpyxl
import pytest

import xlgain as package
from tests.auditing.engine.cases import thesis
from tests.auditing.engine.sheets import WEATHER, workbook
from tests.books.runaway import TOO_MUCH_MEMORY, doubling_text, lower_memory_limit
from tests.sheets.editing.rules import assert_valid
from tests.support.command import assert_refused, xlgain
from tests.support.office import convert
from tests.support.packages import unzipped, written, zipped

WIND = [["weak", 6, 2], ["strong", 3, 3]]


def homework(second_log="LOG({},2)", wind=WIND):
    """Return the working for wind on the weather table, with no saved results. Its gain is 0.048127."""

    def fill(book, sheet):
        sheet.write_row("A1", ["wind", "yes", "no", "total", "entropy", "gain"])
        for row, counts in enumerate([*wind, ["all", 9, 5]], 2):
            log = second_log if row == 3 else "LOG({},2)"
            terms = "".join(f"-{share}*{log.format(share)}" for share in (f"B{row}/D{row}", f"C{row}/D{row}"))
            sheet.write_row(f"A{row}", [*counts, f"=B{row}+C{row}", f"={terms}"])
        sheet.write("F4", "=E4-(D2/D4*E2+D3/D4*E3)")

    return written(fill).content


RIGHT, WRONG = homework(), homework("LOG({})")
SHOPPING = written(lambda book, sheet: sheet.write_row("A1", ["tea", 2, 3, "=B1*C1"])).content


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "ana/homework.xlsx": RIGHT,
        "bo/homework.xlsx": WRONG,
        "cy/list.xlsx": SHOPPING,
        "di/scan.pdf": b"%PDF-1.4",
    }
    for name, content in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True)
        (tmp_path / "class" / name).write_bytes(content)
    (tmp_path / "class.zip").write_bytes(zipped(files))
    return tmp_path


def cells(*words):
    (file,) = json.loads(xlgain("audit", "--json", *words).out)["files"]
    return {cell["cell"]: cell for cell in file["cells"]}


@pytest.mark.parametrize(
    ("paths", "status"),
    [(["ana"], 0), (["bo"], 1), (["cy"], 3), (["ana", "cy", "di"], 0), (["cy", "di"], 3), ([""], 1)],
)
def test_exit_status(paths, status):
    assert xlgain("audit", *(f"class/{path}" for path in paths)).status == status


def test_bad_input_gets_one_line_and_no_output(folder):
    (folder / "empty").mkdir()
    assert_refused(xlgain("audit", "absent.xlsx"), "absent.xlsx", "doesn't exist")
    assert_refused(xlgain("audit", "empty"), "no files")
    assert_refused(xlgain("audit", "class/di/scan.pdf", "--mark", "marked"), "a PDF")
    assert_refused(xlgain("audit", "class", "--data", "weather", "--target", "nothing"), "nothing")
    assert not (folder / "marked").exists()


def test_the_json_names_the_cell_the_cause_and_what_follows():
    found = cells("class/bo/homework.xlsx")
    assert (found["E3"]["verdict"], found["E3"]["cause"], found["E2"]["verdict"]) == ("wrong", "log base 10", "right")
    assert (found["E3"]["found"], found["E3"]["expected"]) == pytest.approx((0.30103, 1), abs=1e-5)
    assert (found["F4"]["verdict"], found["F4"]["follows_from"]) == ("follows", ["Sheet1!E3"])
    assert found["F4"]["expected"] == pytest.approx(0.048127, abs=1e-6)
    assert ";2)" in found["E3"]["correction_with_semicolons"]


def test_the_json_is_printed_for_a_file_that_cannot_be_read():
    result = xlgain("audit", "--json", "class/di/scan.pdf")
    assert (result.status, "a PDF" in json.loads(result.out)["files"][0]["error"]) == (2, True)


@pytest.mark.parametrize("source", ["class", "class.zip"])
def test_marked_copies_keep_their_subfolders_beside_a_marking_sheet(folder, source):
    assert xlgain("audit", source, "--mark", "marked").status == 1
    with (folder / "marked/marking.csv").open(encoding="utf-8-sig") as sheet:
        rows = [(row["result"], row["mistakes"], row["marked_copy"]) for row in csv.DictReader(sheet)]
    assert rows == [
        ("no mistakes found", "0", "ana/homework.xlsx"),
        ("mistakes", "1", "bo/homework.xlsx"),
        ("nothing checked", "", "cy/list.xlsx"),
        ("unreadable", "", ""),
    ]
    assert_valid((folder / "marked/bo/homework.xlsx").read_bytes())
    copy = openpyxl.load_workbook(folder / "marked/bo/homework.xlsx")
    assert "log base 10" in copy["Sheet1"]["E3"].comment.text
    assert len({copy["Sheet1"][cell].fill.fgColor.rgb for cell in ("A1", "E2", "E3", "F4")}) == 4
    links = [cell.hyperlink.location for cell in copy["Audit"]["A"] if cell.hyperlink]
    assert links == ["'Sheet1'!E3", "'Sheet1'!F4", "'Sheet1'!E2", "'Sheet1'!E4"]


def test_a_marked_copy_audits_as_its_original_did():
    xlgain("audit", "class/bo/homework.xlsx", "--mark", "marked")
    assert cells("marked/homework.xlsx") == cells("class/bo/homework.xlsx")


def test_nothing_is_overwritten_without_force_and_no_input_ever(folder):
    xlgain("audit", "class", "--mark", "marked", "--csv", "sheet.csv")
    assert_refused(xlgain("audit", "class", "--mark", "marked"), "--force")
    assert_refused(xlgain("audit", "class", "--csv", "sheet.csv"), "--force")
    assert xlgain("audit", "class", "--mark", "marked", "--force").status == 1
    assert_refused(xlgain("audit", "class", "--mark", "class", "--force"), "input")
    assert (folder / "class/bo/homework.xlsx").read_bytes() == WRONG


def test_outputs_inside_the_folder_are_not_audited_again():
    runs = [xlgain("audit", "class", "--mark", "class/marked", "--csv", "class/all.csv", "--force") for _ in range(2)]
    assert runs[0].out == runs[1].out


def test_a_data_file_shows_a_miscount_whose_margins_add_up(folder):
    (folder / "miscount.xlsx").write_bytes(homework(wind=[["weak", 5, 3], ["strong", 4, 2]]))
    assert xlgain("audit", "miscount.xlsx").status == 0
    found = cells("miscount.xlsx", "--data", "weather", "--target", "PLAY")
    assert (found["B2"]["cause"], found["B2"]["expected"]) == ("miscount", 6)
    assert [cell.cell for cell in package.audit("miscount.xlsx", data="weather").mistakes] == ["B2", "C2", "B3", "C3"]


def test_a_file_that_floods_the_memory_is_the_only_one_lost(folder, monkeypatch):
    lower_memory_limit(monkeypatch)
    (folder / "class/ana/runaway.xlsx").write_bytes(doubling_text().content)
    assert_refused(xlgain("audit", "class/ana/runaway.xlsx"), f"runaway.xlsx {TOO_MUCH_MEMORY}")
    files = json.loads(xlgain("audit", "--json", "class/ana", "class/bo").out)["files"]
    assert [file["result"] for file in files] == ["no mistakes found", "unreadable", "mistakes"]
    assert TOO_MUCH_MEMORY in files[1]["error"]


@pytest.mark.parametrize("setting", ["", "threading.Thread(target=threading.Event().wait, daemon=True).start()"])
def test_a_script_needs_no_main_guard_and_may_have_threads_as_jupyter_has(folder, setting):
    (folder / "runaway.xlsx").write_bytes(doubling_text().content)
    (folder / "script.py").write_text(f"""
import threading, xlgain, xlgain.files.workers
xlgain.files.workers.MAX_WORK_BYTES = 200_000_000
{setting}
print("once")
print([file.outcome for file in xlgain.audit(["runaway.xlsx", "class/bo"]).files])
""")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("once\n['unreadable', 'mistakes']\n", "")


def test_python_gives_the_same_report():
    report = package.audit("class/bo/homework.xlsx")
    assert report.to_dict() == json.loads(xlgain("audit", "--json", "class/bo/homework.xlsx").out)
    assert str(report).splitlines()[0] == xlgain("audit", "class/bo/homework.xlsx").out.splitlines()[0]
    with pytest.raises(ValueError, match="a PDF"):
        package.audit("class/di/scan.pdf")


def test_a_sheets_name_cannot_steer_the_terminal(folder):
    parts = unzipped(WRONG)
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b"Sheet1", "a\x9b2Jb".encode())
    (folder / "odd.xlsx").write_bytes(zipped(parts))
    assert "a 2Jb!E3" in xlgain("audit", "odd.xlsx").out


def test_a_plain_audit_does_without_pandas_and_numpy():
    code = "import sys; from xlgain.cli.main import main; main(['audit', 'class']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).returncode == 0


@pytest.mark.office
@pytest.mark.parametrize(("kind", "copy"), [("ods", "homework.ods"), ("xls", "homework.xlsx")])
def test_other_formats_get_the_same_verdicts_and_a_marked_copy(folder, kind, copy):
    (path,) = convert([folder / "class/bo/homework.xlsx"], folder, to=kind)
    verdicts = [
        {address: cell["verdict"] for address, cell in cells(*words).items()}
        for words in (["class/bo/homework.xlsx"], [path, "--mark", "marked"], [f"marked/{copy}"])
    ]
    assert verdicts[0] == verdicts[1] == verdicts[2]


def test_the_json_proves_each_cell_by_the_sheets_own_totals_or_by_the_rows():
    found = cells("class/bo/homework.xlsx")
    assert found["F4"]["proof"] == {
        "kind": "counts",
        "numbers": [[6, 2], [3, 3]],
        "weights": pytest.approx([8 / 14, 6 / 14]),
        "cells": ["Sheet1!B2:C3"],
        "basis": "margins",
        "source": None,
    }
    assert (found["E4"]["proof"]["numbers"], found["E4"]["proof"]["basis"]) == ([[9, 5]], "stated")
    proof = cells("class/bo/homework.xlsx", "--data", "weather")["E2"]["proof"]
    assert (proof["numbers"], proof["basis"], proof["source"]) == ([[6, 2]], "rows", "weather where wind is weak")


def test_all_lists_the_right_cells_with_their_proofs():
    words = "audit", "class/ana/homework.xlsx", "--data", "weather"
    proof = "Proof: the counts (6, 2) for Sheet1!B2:C2, recounted from weather where wind is weak."
    assert f"Sheet1!E2 right: the entropy is 0.8113 {proof}" in " ".join(xlgain(*words, "--all").out.split())
    assert "Proof" not in xlgain(*words).out


def test_a_marked_copy_has_proofs_in_its_notes_and_in_a_table_of_right_cells(folder):
    xlgain("audit", "class/bo/homework.xlsx", "--mark", "marked")
    copy = openpyxl.load_workbook(folder / "marked/homework.xlsx")
    assert "Proof: the counts (3, 3) for Sheet1!B3:C3, which agree" in copy["Sheet1"]["E3"].comment.text
    assert "Proof: the counts (6, 2), (3, 3) for Sheet1!B2:C3" in copy["Sheet1"]["F4"].comment.text
    assert copy["Sheet1"]["E2"].comment is None
    rows = list(copy["Audit"].values)
    weak, root = rows[[row[0] for row in rows].index("Right cells, each with its proof") + 2 :]
    assert (weak[:4], root[:4]) == (
        ("Sheet1!E2", "right", "entropy", 0.8113),
        ("Sheet1!E4", "right", "entropy", 0.9403),
    )
    assert root[-1] == "Proof: the counts (9, 5) for Sheet1!B4:C4, taken as the sheet states them."


def test_the_json_names_the_attributes_with_no_score_at_the_root_where_the_rows_show_them(folder):
    (folder / "alone.xlsx").write_bytes(workbook(thesis()))
    (folder / "rows.xlsx").write_bytes(workbook(thesis(), Data=WEATHER))
    files = json.loads(xlgain("audit", "--json", "alone.xlsx", "rows.xlsx").out)["files"]
    assert [(file["root_right"], file["root_unscored"]) for file in files] == [("Outlook", None), ("Outlook", ["Temp"])]
