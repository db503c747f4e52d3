"""The report as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import wrap

from xlgain.auditing.findings import Finding
from xlgain.tables.wording import counted

from . import wording
from .report import FileReport

MOST_LISTED = 20
"""Of one file's mistakes, and of the cells in one list, unless everything is asked for."""


def text_lines(reports: Sequence[FileReport], *, width: int = 100, everything: bool = False) -> Iterator[str]:
    """Yield the report on each file and, for several, a table of them all."""
    for number, report in enumerate(reports):
        if number:
            yield ""
        yield from _FileText(report, width, None if everything else MOST_LISTED).lines()
    if len(reports) > 1:
        yield from ("", *_table(reports), "", _totals(reports))


class _FileText:
    def __init__(self, report: FileReport, width: int, most: int | None) -> None:
        self.report, self.width, self.most = report, width, most

    def lines(self) -> Iterator[str]:
        report = self.report
        if report.error:
            yield report.error if report.path in report.error else f"{report.path}: {report.error}"
            return
        headline = wording.headline(report)
        yield f"{report.path}: {headline[0].lower()}{headline[1:]}"
        groups = [*report.grouped(), *((cell, []) for cell in report.having("fragile"))]
        for cell, heirs in groups[: self.most]:
            yield ""
            yield from self._cell(cell, heirs)
        if self.most and len(groups) > self.most:
            yield from ("", f"  ... and {len(groups) - self.most:,} more; --all lists them.")
        if groups:
            yield ""
        if not self.most:
            for cell in (*report.having("follows"), *report.having("unchecked"), *report.having("right")):
                yield from self._cell(cell, [])
        elif unchecked := report.having("unchecked"):
            yield from self._wrapped(f"Check by eye: {self._places(unchecked)}.", 2)
        for sentence in (*wording.effect(report), *wording.coverage(report), *report.notes):
            yield from self._wrapped(sentence, 2)

    def _cell(self, cell: Finding, heirs: list[Finding]) -> Iterator[str]:
        label = {"wrong": cell.cause or "wrong", "fragile": ", ".join(filter(None, ["fragile", cell.cause]))}
        verdict = label.get(cell.verdict, cell.verdict)
        yield f"  {cell.place}  {verdict}: the {wording.quantity(cell)} {wording.values(cell)}"
        if cell.verdict != "right":
            yield from self._wrapped(cell.message, 6)
        if not self.most:
            yield from self._wrapped(wording.proof(cell), 6)
        # A formula is never wrapped, so that it can be copied.
        yield from (f"      {line}" for line in wording.cure(cell))
        if heirs:
            yield from self._wrapped(f"Carried into {self._places(heirs, cell.sheet)}.", 6)

    def _places(self, cells: list[Finding], sheet: str | None = None) -> str:
        """Return a list of addresses that names a sheet only where it changes."""
        places = []
        for cell in cells[: self.most]:
            places.append(cell.cell if cell.sheet == sheet else cell.place)
            sheet = cell.sheet
        return ", ".join(places) + (f" and {len(cells) - len(places):,} more" if len(cells) > len(places) else "")

    def _wrapped(self, text: str, indent: int) -> Iterator[str]:
        lines = wrap(text, self.width - indent, break_long_words=False, break_on_hyphens=False)
        return (" " * indent + line for line in lines)


def _table(reports: Sequence[FileReport]) -> Iterator[str]:
    yield "Mistakes  Checked  Unchecked  Other formulas  File"
    for report in reports:
        numbers = f"{len(report.grouped()):8,}  {report.verified:7,}  {report.counts['unchecked']:9,}"
        remark = "  (the tree changes)" if report.checked.tree_changes else ""
        if report.outcome in ("unreadable", "nothing checked"):
            numbers, remark = f"{'-':>8}  {0:7}  {report.counts['unchecked'] or '-':>9}", f"  ({report.outcome})"
        others = "-" if report.error else f"{report.other_formulas:,}"
        yield f"{numbers}  {others:>14}  {report.path}{remark}"


def _totals(reports: Sequence[FileReport]) -> str:
    outcomes = Counter(report.outcome for report in reports)
    phrases = {
        "with mistakes": outcomes["mistakes"],
        "with no mistakes found": outcomes["no mistakes found"],
        "with nothing checked": outcomes["nothing checked"],
        "unreadable": outcomes["unreadable"],
    }
    parts = (f"{count:,} {phrase}" for phrase, count in phrases.items() if count)
    return f"{counted(len(reports), 'file')}: {', '.join(parts)}."
