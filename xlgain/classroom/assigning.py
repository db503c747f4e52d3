"""Writing a class's folder: students/ to hand out, and keys/ and class.json to keep."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from xlgain.core.errors import FileError, InputError
from xlgain.files.output import check_target, new_folder
from xlgain.files.workers import Loss, map_in_order
from xlgain.tables.wording import quoted

from .assignment import Assignment
from .course_systems import moodle_feedback_zip
from .problems import KINDS
from .record import FILE_NAME, KEYS, STUDENTS, ClassRecord, SlipText, Variant, dump_record, read_record
from .roster import Roster, Student


@dataclass(frozen=True)
class Written:
    """What is recorded of one student's workbook."""

    variant: Variant
    slips: dict[str, SlipText]


Progress = Callable[[Iterable[Written], int], Iterable[Written]]


def moodle_zip_name(earlier: int = 0) -> str:
    """Return the name of the zip that hands out workbooks in Moodle, after so many `earlier` students had theirs."""
    return f"moodle-feedback-from-{earlier + 1}.zip" if earlier else "moodle-feedback.zip"


def assign_class(
    roster: Roster,
    folder: Path,
    assignment: Assignment,
    *,
    force: bool = False,
    inputs: Sequence[Path] = (),
    progress: Progress = lambda items, total: items,
) -> ClassRecord:
    """Write a workbook and a key for each student, and the record of them all."""
    check_target(folder / FILE_NAME, force=force, inputs=inputs)
    titles = {f"Q{number}": KINDS[topic].title for number, topic in enumerate(assignment.topics, 1)}
    empty = ClassRecord(assignment.code, assignment.title, assignment.seed, titles, {}, (), {}, assignment.settings)
    with new_folder(folder, force=force, inputs=inputs) as stage:
        return _enrol(empty, assignment, roster, roster.students, stage, progress)


def add_students(
    roster: Roster, folder: Path, *, inputs: Sequence[Path] = (), progress: Progress = lambda items, total: items
) -> tuple[ClassRecord, list[Student]]:
    """Give a class's assignment to those on the roster who lack it, and return them. Nobody else's files change."""
    record = read_record(folder / FILE_NAME)
    try:
        assignment = Assignment.from_settings(record.seed, record.settings)
    except (LookupError, TypeError) as error:
        raise FileError(f"{folder / FILE_NAME} doesn't say how its class was set; assign to a new folder") from error
    known = {variant.id.casefold() for variant in record.variants}
    late = [student for student in roster.students if student.id.casefold() not in known]
    if late:
        enrolled = Roster.from_json(record.roster)
        _refuse_renumbered(enrolled, roster, late)
        for student, stem in Roster(tuple(late)).file_stems().items():
            if any((folder / part / f"{stem}.xlsx").exists() for part in (STUDENTS, KEYS)):
                raise FileError(f"{folder} has a workbook for {student} that is not of this class; move it away")
        with new_folder(folder, force=True, inputs=inputs) as stage:
            record = _enrol(record, assignment, _joined(enrolled, roster), late, stage, progress)
    return record, late


def _refuse_renumbered(old: Roster, new: Roster, late: Sequence[Student]) -> None:
    """Refuse students who are in the class under other ids. They would be taken for each other's classmates."""
    listed = {student.id.casefold() for student in new.students}
    gone = [student for student in old.students if student.id.casefold() not in listed]
    accounts, names = {one.account: one for one in gone if one.account}, {one.name: one for one in gone}
    again = [(one, twin) for one in late if (twin := accounts.get(one.account) or names.get(one.name))]
    # One late student may well be the namesake of one who is not listed.
    if again[1:] or any(one.account in accounts for one in late):
        student, twin = again[0]
        raise InputError(
            f"{quoted(student.name)} has the id {quoted(student.id)} here, and {quoted(twin.id)} in the class; "
            "give --id-column the column that the class was set with"
        )


def _joined(old: Roster, new: Roster) -> Roster:
    """Return the roster of a class that `new` adds to. A student who is no longer listed can still hand in."""
    if old.system != new.system and old.system != "plain":
        raise InputError(f"this class was set from a {old.system.title()} export; add students from a new one")
    known = {student.id.casefold() for student in old.students}
    listed = {student.id: student for student in new.students}
    kept = [listed.get(student.id, student) for student in old.students]
    return replace(new, students=(*kept, *(student for student in new.students if student.id.casefold() not in known)))


def _enrol(
    record: ClassRecord,
    assignment: Assignment,
    roster: Roster,
    students: Sequence[Student],
    stage: Path,
    progress: Progress,
) -> ClassRecord:
    """Write these students' files and the record with them in it."""
    for part in (STUDENTS, KEYS):
        (stage / part).mkdir()
    stems = roster.file_stems()
    jobs = [(student, f"{stems[student.id]}.xlsx") for student in students]
    written = list(progress(map_in_order(partial(_write_workbooks, assignment, stage), jobs, _refuse), len(jobs)))
    variants = (*record.variants, *(item.variant for item in written))
    if len({tuple((answer.id, answer.marks) for answer in variant.answers) for variant in variants}) > 1:
        raise InputError("this version of xlgain sets other questions than the class has; assign to a new folder")
    slips = {key: text for item in written for key, text in item.slips.items()} | dict(record.slips)
    record = replace(record, slips=dict(sorted(slips.items())), variants=variants, roster=roster.to_json())
    (stage / FILE_NAME).write_bytes(dump_record(record))
    if roster.system == "moodle":
        files = ((student, name, (stage / STUDENTS / name).read_bytes()) for student, name in jobs)
        (stage / moodle_zip_name(len(variants) - len(jobs))).write_bytes(moodle_feedback_zip(files))
    return record


def _refuse(job: tuple[Student, str], loss: Loss) -> NoReturn:
    raise FileError(f"writing {job[1]} {loss.cause}; try again, and report the fault if it comes back")


def _write_workbooks(assignment: Assignment, stage: Path, job: tuple[Student, str]) -> Written:
    student, file = job
    questions = assignment.questions(student)
    (stage / STUDENTS / file).write_bytes(assignment.workbook(student, questions, key=False))
    (stage / KEYS / file).write_bytes(assignment.workbook(student, questions, key=True))
    parts = [part for question in questions for part in question.parts]
    givens = tuple(question.given for question in questions if question.given)
    answers = tuple(part.answer for part in parts)
    slips = {slip.name: SlipText(slip.name, slip.explanation) for part in parts for slip in part.slips}
    return Written(Variant(student.id, student.name, assignment.code_of(student), file, answers, givens), slips)
