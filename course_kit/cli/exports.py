"""Commands for what surrounds grading: a class to try it on, and grades for the LMS."""

from collections import defaultdict
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CourseError
from .kit import Kit, Only

app = typer.Typer()


class ScaleName(StrEnum):
    percent = auto()
    chilean = auto()
    maximum = auto()


@app.command()
def export(
    context: typer.Context,
    out: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of `grade`.")],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="LESSON", help="A lesson of the LMS assignment; repeatable."),
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option(
            *("--lms", "--moodle", "--canvas"),
            metavar="FILE",
            help="Fill in a copy of this grading worksheet or gradebook.",
            dir_okay=False,
        ),
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(help="The gradebook's column: its title or number.")
    ] = None,
    scale: Annotated[
        ScaleName | None, typer.Option(help="By default the LMS's maximum, or else percent.")
    ] = None,
    pass_at: Annotated[
        float | None, typer.Option(help="The percentage for a Chilean 4.0; 60 by default.")
    ] = None,
    reviewed: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="You have reviewed them; repeatable."),
    ] = None,
    all_reviewed: Annotated[
        bool, typer.Option("--all-reviewed", help="You have reviewed everyone who needed it.")
    ] = False,
    pending_as_zero: Annotated[
        bool, typer.Option("--pending-as-zero", help="Count unmarked answers as 0.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace grades that the LMS's file already has.")
    ] = False,
) -> None:
    """Write the final grades and feedback for the LMS."""
    from .. import lms
    from ..grade import load_results, publish
    from ..grade.folder import Manifest
    from ..grade.people.arrivals import note_grade_file

    if files and files[1:]:
        raise CourseError("Give one file from the LMS at a time.")
    given = files[0] if files else None
    chosen = lms.Scale(scale or "", pass_at)

    def write() -> lms.Export:
        grades = publish(out, context.obj)
        cleared = [grade.student.id for grade in grades] if all_reviewed else reviewed or []
        return lms.export(
            list(load_results(out)),
            out,
            chosen,
            lms.Waivers(cleared, pending_as_zero, overwrite),
            only=only or (),
            batches=Manifest.read(out).batches,
            file=given,
            assignment=assignment,
        )

    result = write()
    if result.target and note_grade_file(out, result.target, result.lessons):
        result = write()  # The file has said who is in each group.
    print(f"Refreshed grades.csv, feedback/ and report.html in {out}.")
    for path in result.files:
        print(f"Wrote {path}")
    if given:
        print(f"The import replaces any grade given to its students since you got {given.name}.")
    print(f"\nLessons: {', '.join(result.lessons)}.")
    print(f"Final grades: {len(result.final)} of {len(result.grades)}.")
    if short := [g.student.id for g in result.grades if g.missing and g.student.id in result.final]:
        print(f"  With a lesson not handed in, counted as 0: {_some(short)}")
    if result.no_page:
        print(f"  With no number by which the LMS could take a page: {_some(result.no_page)}")
    if result.absent:
        print(f"In the LMS's file with no submission, left as they were: {result.absent}.")
    by_reason = defaultdict(list)
    for student, why in result.held.items():
        by_reason[why].append(student)
    for why, students in by_reason.items():
        print(f"Held back ({why}):\n  {_some(students)}")


def _some(students: list[str], limit: int = 8) -> str:
    others = f" and {len(students) - limit} more" if len(students) > limit else ""
    return ", ".join(students[:limit]) + others


@app.command()
def sample_class(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    students: Annotated[int, typer.Option(min=1, max=5000, help="How many.")] = 12,
    only: Only = None,
    moodle: Annotated[
        bool, typer.Option("--moodle", help="Write a Moodle ZIP, its worksheet and a class list.")
    ] = False,
    kit: Kit = Path(),
) -> None:
    """Make a simulated class to try grading on. It holds solutions."""
    from ..sample import EXPECTED, write_class

    source = write_class(folder, students, kit, context.obj, only or (), moodle=moodle)
    print(f"Simulated students: {students}, in {source}. Their points: {folder / EXPECTED}")
