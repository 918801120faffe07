"""Where a lesson lies in an nbgrader course's folder, and that folder's configuration."""

from pathlib import Path

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")  # `nbgrader submit` adds these.
CONFIG_FILE = "nbgrader_config.py"
CONFIG = '''\
"""Written by cluster-course grade. Change grades by running that command again."""

c = get_config()  # noqa: F821

# Stock nbgrader would run student code unconfined, replace the scores, and put hidden tests and
# rubrics in feedback. Each of these stops with a message instead.
refuse = ["course_kit.nbgrader_api.formgrader.Refuse"]
c.Autograde.sanitize_preprocessors = refuse
c.GenerateAssignment.preprocessors = refuse
c.GenerateFeedback.preprocessors = refuse
c.CourseDirectory.feedback_directory = "unused_feedback"
c.CourseDirectory.db_url = "sqlite:///gradebook.db"  # The folder's full name may not fit in a URL.
'''


def lesson_name(assignment: str, notebook: str) -> str:
    """A lesson is one notebook of an assignment.

    >>> lesson_name("ps1", "problem1"), lesson_name("01_loops", "01_loops")
    ('ps1/problem1', '01_loops')
    """
    return assignment if notebook == assignment else f"{assignment}/{notebook}"


def assignment_and_notebook(lesson: str) -> tuple[str, str]:
    assignment, _, notebook = lesson.partition("/")
    return assignment, notebook or assignment


def notebook_path(folder: Path, lesson: str) -> Path:
    """`folder` is the course's `source/`, or a student's part of `submitted/` or `autograded/`."""
    assignment, notebook = assignment_and_notebook(lesson)
    return folder / assignment / f"{notebook}.ipynb"
