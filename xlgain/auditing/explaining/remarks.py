"""What is said of a cell that is not wrong, but isn't simply right either."""

from __future__ import annotations

from xlgain import mistakes
from xlgain.auditing.cells import Cells
from xlgain.auditing.findings import Explanation
from xlgain.auditing.reading.meanings import Meaning
from xlgain.auditing.verify import Claim, Ruling

UNREAD = Explanation("It looks like working, but could not be tied to any counts.")


def remark(claim: Claim, ruling: Ruling, meaning: Meaning | None, cells: Cells) -> Explanation:
    if ruling.verdict == "fragile" and claim.is_faulty:
        message = "It reads one class twice, and is right only because the counts are equal."
        return Explanation(message, mistakes.SLIPPED_REFERENCE.name)
    if ruling.verdict == "fragile":
        return Explanation(mistakes.LOG_OF_ZERO.explanation, mistakes.LOG_OF_ZERO.name)
    if ruling.verdict == "follows":
        sources = ", ".join(map(cells.name, sorted(ruling.sources)))
        return Explanation(f"This step is sound, but it stands on {sources}.")
    if ruling.verdict == "unchecked":
        return Explanation(meaning.fault.message) if meaning and meaning.fault else _doubt(claim)
    return Explanation()


def _doubt(claim: Claim) -> Explanation:
    values = list(dict.fromkeys(f"{reading.value:.4g}" for reading in claim.readings))
    if not values:
        return UNREAD
    if len(values) > 1:
        return Explanation(f"Its counts can be read in several ways, which give {' or '.join(values)}.")
    if abs(claim.found - claim.readings[0].value) <= claim.allowance:
        return Explanation(f"Its counts give {values[0]}. Early rounding could explain the difference.")
    return Explanation(f"The counts near it give {values[0]}, but it may be meant as something else.")
