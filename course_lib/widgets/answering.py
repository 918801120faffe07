"""The widgets that a student answers in. Each lesson declares its own, in worksheets.py."""

from course_kit.course import Course
from course_kit.worksheet import hand_in as last_step
from course_kit.worksheet.booklet import Booklet
from course_kit.worksheet.panel import Panel


def booklet() -> Booklet:
    return Booklet.of(Course.of("course_lib"))


def worksheet(exercise: str) -> Panel:
    """An exercise's table to fill in, or its options to click. It writes the answer cell."""
    return booklet().worksheet(exercise)


def question(name: str) -> Panel:
    """A short ungraded question, explained as soon as it is answered."""
    return booklet().question(name)


def hand_in(lesson: str) -> Panel:
    """A button that saves the notebook, runs `check_notebook` on it, and offers the file."""
    return last_step.hand_in(booklet().tutor.course, lesson)
