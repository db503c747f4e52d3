"""A workbook whose calculation needs more memory than any computer has."""

from tests.support.packages import written
from xlgain.files import workers

TOO_MUCH_MEMORY = "needs more than the limit of 200 MB of memory to calculate; open it in a spreadsheet"


def doubling_text(times=45):
    """Return a table beside a text that is doubled again and again, with no saved results."""

    def fill(book, sheet):
        sheet.write_column("A1", ["text", "abc", *(f"=A{row}&A{row}" for row in range(2, times + 2))])
        sheet.write_column("B1", ["play", "yes", "no"])

    return written(fill)


def lower_memory_limit(monkeypatch):
    monkeypatch.setattr(workers, "MAX_WORK_BYTES", 200_000_000)
