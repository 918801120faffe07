"""A simulated class to try grading on, with the points that each student earned."""

import json
import zipfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..atomic import replacing, write_text
from ..build.student import student_version
from ..course import Course
from ..errors import CourseError
from ..grade.masters import Master, load_masters, with_points
from ..i18n import language
from ..publish.grades import as_csv, number, total
from ..settings import assigned
from ..submission.lesson import Lesson
from ..tutor.variants import Dice
from .simulated_student import SimulatedStudent

EXPECTED = "expected_points.csv"
FIRST_PARTICIPANT = 5000


def write_class(
    folder: Path,
    students: int,
    kit: Path,
    course: Course,
    only: Sequence[str] = (),
    *,
    moodle: bool = False,
) -> Path:
    """Write the class, the same one every time, and return the path to give to `grade`."""
    if folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty. Choose a new folder for the simulated class.")
    masters = load_masters(kit, course)
    lessons = with_points(masters, only)
    lessons = lessons if only else assigned(kit, lessons)
    if not lessons:
        raise CourseError("No assigned lesson has points. Name one with --only.")
    for name in lessons:
        masters[name].require_definitions()
    rows: list[dict[str, str]] = []
    files = _submissions(students, [masters[x] for x in lessons], rows, moodle)
    if moodle:
        source = folder / "moodle_submissions.zip"
        with replacing(source) as draft, zipfile.ZipFile(draft, "w") as archive:
            for name, text in files:
                archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        write_text(folder / "moodle_worksheet.csv", _worksheet(students))
        roster = [(_moodle_name(index), _id(index)) for index in range(1, students + 1)]
        write_text(folder / "roster.csv", as_csv([("Name", "ID"), *roster]))
    else:
        source = folder
        for name, text in files:
            write_text(folder / name, text)
    write_text(folder / EXPECTED, as_csv([rows[0], *(row.values() for row in rows)]))
    return source


def _skill(index: int) -> int:
    """The first of every 15 students solves everything, and the second hands in blanks."""
    dice = Dice(f"skill/{index}")
    return {1: 100, 2: 0}.get(index % 15, dice.integer(25, 50) + dice.integer(15, 40))


def _id(index: int) -> str:
    return f"sim-{index:04}"


def _moodle_name(index: int) -> str:
    return f"Simulación {index:03}"


def _submissions(
    students: int, masters: list[Master], rows: list[dict[str, str]], moodle: bool
) -> Iterator[tuple[str, str]]:
    """Each notebook's path and text. A student's row is added once their notebooks are out."""
    languages = sorted({lang for master in masters for lang in master.versions})

    @cache
    def blank(lesson: Lesson, path: Path) -> NotebookNode:
        return student_version(nbformat.read(path, 4), lesson.course)

    for index in range(1, students + 1):
        lang, skill = languages[index % len(languages)], _skill(index)
        name = folder = f"simulated_{index:03}"
        if moodle:
            name = f"{_moodle_name(index)}_{FIRST_PARTICIPANT + index}"
            folder = f"{name}_assignsubmission_file"
        earned: list[tuple[str, float | None, float]] = []
        for master in masters:
            lesson = master.version(lang)
            student = SimulatedStudent(lesson.course.sheet(_id(index), lesson.term), skill)
            with language(lesson.lang):
                sources, scores = student.work(lesson)
            earned += [(part.id, scores[part.id], part.points or 0) for part in lesson.graded]
            notebook = blank(lesson, master.paths[lesson.lang])
            cells = [{**c, "source": sources.get(c.id, c.source)} for c in notebook.cells]
            text = json.dumps({**notebook, "cells": cells}, ensure_ascii=False, indent=1)
            yield f"{folder}/{master.name}.ipynb", text
        rows.append(
            {
                "student": name,
                "kind": {100: "solved", 0: "blank"}.get(skill, "partly right"),
                "language": lang,
                "score": number(total(score for _id, score, _points in earned)),
                "max_score": number(total(points for _id, _score, points in earned)),
                "pending": number(total(points for _id, score, points in earned if score is None)),
            }
            | {id: number(score) for id, score, _points in earned}
        )


def _worksheet(students: int) -> str:
    header = ["Identifier", "Full name", "Status", "Grade", "Maximum Grade"]
    rows = [[*header, "Grade can be changed", "Last modified (grade)", "Feedback comments"]]
    for index in range(1, students + 1):
        who = [f"Participant {FIRST_PARTICIPANT + index}", _moodle_name(index)]
        rows.append([*who, "Submitted for grading", "", "100.00", "Yes", "-", ""])
    return "\ufeff" + as_csv(rows)
