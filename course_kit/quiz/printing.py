"""One file with a sheet for each student, and another with the key."""

import hashlib
import re
import secrets
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

from jinja2 import PackageLoader

from ..atomic import write_text
from ..course import Course, select
from ..errors import CourseError
from ..i18n import language
from ..publish.markup import markdown
from ..publish.pages import TEMPLATES
from ..settings import assigned, read_settings
from ..tutor.variants import Data
from .problem import Blank, QuizProblem, Scatter, Shape

SEED = "seed.txt"


class Examinee(Protocol):
    name: str
    id: str


class Paper(NamedTuple):
    student: Examinee
    problems: list[tuple[QuizProblem, Data]]


def problems_of(course: Course, kit: Path, only: Sequence[str]) -> list[QuizProblem]:
    """Those of the lessons that are named, or else those that the assigned lessons ask for."""
    lessons = sorted({exercise.lesson for exercise in course.exercises.values()})
    found = {name: quiz for name in lessons if (quiz := course.names_in(name).get("QUIZ"))}
    offer = f"These lessons have one: {', '.join(found) or 'none'}."
    if only:
        names = select(only, lessons)
        if without := [name for name in names if name not in found]:
            raise CourseError(f"{without[0]} has no problem to do by hand. {offer}")
    else:
        left_out = set(read_settings(kit).leave_out)
        names = [
            name
            for name in assigned(kit, list(found))
            if {step.id for step in found[name].practice.steps.values()} - left_out
        ]
    if not names:
        raise CourseError(f"No assigned lesson has a problem to do by hand. {offer}")
    return [found[name] for name in names]


def seed_in(out: Path) -> str:
    """Drawn once for each folder, so nothing that is handed out or published leads to it."""
    path = out / SEED
    if not path.exists():
        if made := sorted(out.glob("key-??.html")):
            raise CourseError(
                f"{path} is missing, so the numbers of {made[0].name} cannot be drawn again. "
                "Put it back, or use a new --out for a new quiz."
            )
        write_text(path, secrets.token_hex(16) + "\n")
    seed = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch("[0-9a-f]{32}", seed):
        raise CourseError(f"{path} is damaged. Put it back, or use a new --out for a new quiz.")
    return seed


def write_quiz(
    out: Path,
    course: Course,
    problems: Sequence[QuizProblem],
    students: Iterable[Examinee],
    languages: Sequence[str],
) -> list[Path]:
    """A student has the same numbers in every language, whoever else is on the list."""
    seed = seed_in(out)
    papers = [Paper(s, [(p, _data(course, p, s, seed)) for p in problems]) for s in students]
    template = TEMPLATES.overlay(loader=PackageLoader(__package__, "")).get_template("quiz.html")
    paths = []
    for lang in languages:
        for name in ("key", "quiz"):  # A quiz is never there without its key.
            with language(lang):
                page = template.render(
                    lang=lang,
                    title=course.title,
                    code=hashlib.sha256(seed.encode()).hexdigest()[:4].upper(),
                    is_key=name == "key",
                    papers=papers,
                    render=cache(lambda text: markdown(text, trusted=True)),
                    is_figure=lambda part: isinstance(part, Scatter),
                    is_blank=lambda cell: isinstance(cell, Blank),
                    Shape=Shape,
                )
            paths.append(out / f"{name}-{lang}.html")
            write_text(paths[-1], page)
    return paths


def _data(course: Course, problem: QuizProblem, student: Examinee, seed: str) -> Data:
    return course.sheet(student.id, seed).data(next(iter(problem.practice.steps.values())))
