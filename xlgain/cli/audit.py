"""`xlgain audit`: check hand calculations."""

import argparse
import json
import shutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from glob import glob
from pathlib import Path

from xlgain.auditing.reports.records import MARKING_SHEET, marking_sheet
from xlgain.auditing.reports.report import FileReport
from xlgain.auditing.reports.text import text_lines
from xlgain.auditing.run import Report, as_data, audit_entries, find_files
from xlgain.core.errors import FileError
from xlgain.files.output import check_target, new_folder, write_file
from xlgain.tables.wording import counted

from .console import add_force_option, printable, with_progress
from .data_options import add_data_options, load

FOUND_MISTAKES = 1
NO_WORKING = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a workbook (xlsx, xlsm, ods, xls), a folder or a zip")
    parser.add_argument("--json", action="store_true", help="print every recognised cell as JSON")
    parser.add_argument("--all", action="store_true", help="list every recognised cell, right ones too")
    parser.add_argument("--mark", type=Path, metavar="DIR", help=f"write marked copies and {MARKING_SHEET} here")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the marking sheet, a row per file, here")
    parser.add_argument("--data", metavar="FILE", help="the raw rows to recount from, or a built-in table's name")
    add_force_option(parser)
    add_data_options(parser)
    parser.epilog = "Exit status: 0 no mistakes found; 1 mistakes; 2 bad usage or input; 3 no working to check."


def run(args: argparse.Namespace) -> int:
    paths = (path for given in args.paths for path in _expanded(given))
    entries = find_files(paths, skip=[Path(own) for own in (args.mark, args.csv, args.data) if own])
    inputs = [*{entry.path for entry in entries}, *([Path(args.data)] if args.data else [])]
    if args.csv:
        check_target(args.csv, force=args.force, inputs=inputs)
    if args.mark:
        check_target(args.mark / MARKING_SHEET, force=args.force, inputs=inputs)
    data, target, notes = None, args.target, []
    if args.data:
        dataset = load(args)
        data, target = as_data(dataset), dataset.target.name
        notes = [f"The data is {dataset.name}, with {counted(dataset.rows, 'row')}.", *dataset.notes]
    with ExitStack() as outputs:
        stage = args.mark and outputs.enter_context(new_folder(args.mark, force=args.force, inputs=inputs))
        with closing(audit_entries(entries, data=data, target=target, mark=stage)) as audits:
            reports = tuple(with_progress(audits, len(entries), "Auditing"))
        if len(reports) == 1 and reports[0].error:
            _refuse(reports, args)
        if stage:
            (stage / MARKING_SHEET).write_bytes(marking_sheet(reports))
    if args.csv:
        write_file(args.csv, marking_sheet(reports), force=True, inputs=inputs)
    _print(reports, args, notes)
    return _status(reports)


def _expanded(path: str) -> list[str]:
    """Windows' shells leave `*.xlsx` for the program to expand."""
    if sys.platform != "win32" or Path(path).exists():
        return [path]
    return sorted(match for match in glob(path) if not Path(match).name.startswith("~$")) or [path]  # noqa: PTH207


def _refuse(reports: tuple[FileReport, ...], args: argparse.Namespace) -> None:
    if args.json:
        _print(reports, args, [])
    raise FileError(reports[0].error)


def _print(reports: tuple[FileReport, ...], args: argparse.Namespace, notes: list[str]) -> None:
    if args.json:
        print(json.dumps(Report(reports).to_dict()))
        return
    width = min(max(shutil.get_terminal_size((100, 24)).columns - 1, 40), 120)
    lines = [*notes, *[""] * bool(notes), *text_lines(reports, width=width, everything=args.all)]
    if args.mark:
        copies = counted(sum(bool(report.marked_copy) for report in reports), "marked copy", "marked copies")
        lines.append(f"Wrote {copies} and {MARKING_SHEET} in {args.mark}")
    if args.csv:
        lines.append(f"Wrote {args.csv}")
    if len(reports) > 1 and not (args.mark or args.csv):
        lines.append("Add --mark DIR for marked copies and a marking sheet, or --csv FILE for the sheet alone.")
    print("\n".join(map(printable, lines)))


def _status(reports: Sequence[FileReport]) -> int:
    outcomes = {report.outcome for report in reports}
    if outcomes == {"unreadable"}:
        raise FileError(f"none of the {len(reports):,} files could be read; the report says why for each")
    if "mistakes" in outcomes:
        return FOUND_MISTAKES
    return 0 if "no mistakes found" in outcomes else NO_WORKING
