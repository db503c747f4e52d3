"""Grading a class, from the folders that the lecturer names to the files written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from xlgain.classroom.course_systems import Import
from xlgain.classroom.record import KEYS, TOLERANCE, read_record
from xlgain.classroom.roster import Roster
from xlgain.core.errors import InputError
from xlgain.files.gather import Entry, gather
from xlgain.files.output import check_target, new_folder
from xlgain.files.workers import Loss, map_in_order
from xlgain.tables.wording import listed

from . import overrides as lecturer
from .feedback import feedback_page
from .gradebook import gradebook_csv, gradebook_xlsx
from .papers import Layout, Submission, read_submission
from .results import Graded, Scheme
from .returning import roster_to_fill, uploads
from .scoring import grade_class

Progress = Callable[[Iterable[Submission], int], Iterable[Submission]]

_GRADEBOOKS = {"gradebook.csv": gradebook_csv, "gradebook.xlsx": gradebook_xlsx}


@dataclass(frozen=True)
class Job:
    """What `xlgain grade` was asked to do. None is the default."""

    class_folder: Path
    submissions: Sequence[Path]
    output: Path
    tolerance: float | None = None
    points: float | None = None
    overrides: Path | None = None
    roster: Path | None = None
    """A course system's export to fill in, in place of the one that the class was set from."""
    grade_column: str | None = None
    force: bool = False


@dataclass(frozen=True)
class Outcome:
    graded: Graded
    imports: Sequence[Import]
    warnings: Sequence[str]


def grade(job: Job, progress: Progress = lambda submissions, total: submissions) -> Outcome:
    """Mark the submissions and write everything, or raise an InputError and write nothing."""
    record = read_record(job.class_folder)
    scheme = Scheme(record, job.tolerance or TOLERANCE, job.points)
    roster = roster_to_fill(Roster.from_json(record.roster), job.roster, job.grade_column)
    kept = job.output / lecturer.FILE_NAME
    overrides_file = job.overrides or (kept if kept.exists() else None)
    overrides = lecturer.read_overrides(overrides_file, record, scheme.out_of) if overrides_file else {}
    for name in _GRADEBOOKS:
        check_target(job.output / name, force=job.force)
    lecturer.check_scale(overrides, job.output / "gradebook.csv", scheme.out_of)
    entries = _entries(job)
    submissions = map_in_order(partial(read_submission, Layout.of(record)), entries, _lost)
    graded = grade_class(scheme, roster, progress(submissions, len(entries)), overrides)

    pages = {result.variant.id: feedback_page(scheme, result) for result in graded.results}
    files = {name: write(graded) for name, write in _GRADEBOOKS.items()}
    files |= {f"feedback/{PurePosixPath(one.file).stem}.html": pages[one.id] for one in record.variants}
    if not overrides_file:
        files[lecturer.FILE_NAME] = lecturer.empty_overrides()
    imports = list(uploads(graded, roster, pages, job.grade_column))
    files |= {one.file_name: one.content for one in imports}
    inputs = [*job.submissions, *filter(None, (job.roster, overrides_file))]
    with new_folder(job.output, force=job.force, inputs=inputs) as folder:
        (folder / "feedback").mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
    return Outcome(graded, imports, _warnings(job, graded, roster))


def _lost(entry: Entry, loss: Loss) -> Submission:
    return Submission(entry, problem=loss.message("the file"))


def _entries(job: Job) -> list[Entry]:
    if any(path.is_dir() and job.output.is_dir() and path.samefile(job.output) for path in job.submissions):
        raise InputError(f"{job.output} holds the submissions; choose another folder for the output")
    # The keys would be found there too, and give everyone full marks.
    keys = (job.class_folder if job.class_folder.is_dir() else job.class_folder.parent).resolve() / KEYS
    for path in job.submissions:
        if keys.is_dir() and path.resolve() in keys.parents:
            raise InputError(f"{path} has the class's keys in it; give a folder that holds only the submissions")
    entries = gather(job.submissions, skip=job.output)
    if not entries:
        raise InputError(f"there are no files in {listed(list(map(str, job.submissions)))}; give the submissions")
    return entries


def _warnings(job: Job, graded: Graded, roster: Roster) -> list[str]:
    ids = {student.id for student in roster.students}
    absent = [one.variant.id for one in graded.results if one.score is not None and one.variant.id not in ids]
    where = job.roster or "the roster"
    return [f"not found in {where}, so their grades have to be entered by hand: {listed(absent)}"] if absent else []
