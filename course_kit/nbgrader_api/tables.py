"""The tables of nbgrader's gradebook.

Rows are read and written directly: nbgrader's objects add up the whole class whenever they load.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..errors import CourseError
from .layout import assignment_and_notebook

DATABASE = "gradebook.db"
NEW_ID = "lower(hex(randomblob(16)))"
NOTEBOOK = """(SELECT n.id FROM notebook n JOIN assignment a ON a.id = n.assignment_id
    WHERE a.name = :assignment AND n.name = :notebook)"""
SUBMITTED = """(SELECT s.id FROM submitted_assignment s JOIN assignment a ON a.id = s.assignment_id
    WHERE a.name = :assignment AND s.student_id = :student)"""
CELL = "notebook_id = :id AND (SELECT name FROM base_cell WHERE id = cell_id) = :cell"
# Without these, the time to read one student grows with the class.
INDEXES = {
    "grade_by_notebook": "grade (notebook_id)",
    "comment_by_notebook": "comment (notebook_id)",
    "notebook_by_submission": "submitted_notebook (assignment_id)",
}


class Submission(NamedTuple):
    """One student's notebook of one lesson."""

    id: str
    flagged: bool


class CellGrade(NamedTuple):
    auto_score: float | None
    manual_score: float | None
    extra_credit: float | None
    needs_manual_grade: bool


@contextmanager
def explained(out: Path, *errors: type[Exception]) -> Iterator[None]:
    """Give SQLite's reason, such as a full disk, in one line."""
    errors += (sqlite3.Error,)
    try:
        yield
    except errors as error:
        cause = getattr(error, "orig", error)
        raise CourseError(f"Cannot use {out / DATABASE}: {cause}.") from error


class Tables:
    """An open gradebook. Changes are saved together by `commit`, or not at all."""

    def __init__(self, out: Path) -> None:
        self.out = out
        with explained(out):
            self.db = sqlite3.connect(out / DATABASE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self.db.close()
        if error:
            with explained(self.out):
                raise error

    def sql(self, statement: str, **values: object) -> sqlite3.Cursor:
        return self.db.execute(statement, values)

    def commit(self) -> None:
        self.db.commit()

    def create(self) -> None:
        """Make whichever tables are missing."""
        if not self.sql("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
            from .assignments import create_tables

            create_tables(self.out)
        for name, columns in INDEXES.items():
            self.sql(f"CREATE INDEX IF NOT EXISTS {name} ON {columns}")

    def add_student(self, id: str, name: str, lms_id: str) -> None:
        first, _, last = name.replace("<", "< ").partition(" ")  # Formgrader shows names as HTML.
        self.sql(
            "INSERT OR IGNORE INTO student (id, first_name, last_name, lms_user_id) "
            "VALUES (:id, :first, :last, :lms)",
            id=id,
            first=first if last else None,
            last=last or None,
            lms=lms_id or None,
        )

    def has_lesson(self, lesson: str) -> bool:
        return self.sql(f"SELECT {NOTEBOOK}", **_names("", lesson)).fetchone()[0] is not None

    def has_unmarked(self, lesson: str, cell: str) -> bool:
        statement = f"""SELECT 1 FROM grade WHERE needs_manual_grade AND cell_id IN
            (SELECT id FROM base_cell WHERE name = :cell AND notebook_id = {NOTEBOOK})"""
        return bool(self.sql(f"{statement} LIMIT 1", cell=cell, **_names("", lesson)).fetchall())

    def marked_cells(self, lesson: str) -> list[tuple[str, str]]:
        """The id and role (grade, solution or task) of each cell that a person has marked."""
        statement = f"""SELECT name, lower(replace(type, 'Cell', '')) FROM base_cell
            WHERE notebook_id = {NOTEBOOK} AND id IN (
                SELECT cell_id FROM grade WHERE manual_score IS NOT NULL OR extra_credit
                UNION SELECT cell_id FROM comment WHERE manual_comment != '')"""
        return self.sql(statement, **_names("", lesson)).fetchall()

    def submission(self, student: str, lesson: str) -> Submission | None:
        row = self.sql(
            "SELECT id, flagged FROM submitted_notebook "
            f"WHERE assignment_id = {SUBMITTED} AND notebook_id = {NOTEBOOK}",
            **_names(student, lesson),
        ).fetchone()
        return row and Submission(*row)

    def add_submission(self, student: str, lesson: str) -> Submission:
        """Add whatever rows a submission lacks."""
        names = _names(student, lesson)
        self.sql(
            "INSERT OR IGNORE INTO submitted_assignment (id, assignment_id, student_id) "
            f"SELECT {NEW_ID}, id, :student FROM assignment WHERE name = :assignment",
            **names,
        )
        self.sql(
            "INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
            f"VALUES ({NEW_ID}, {SUBMITTED}, {NOTEBOOK}, 0)",
            **names,
        )
        submission = self.submission(student, lesson)
        assert submission
        for table, column, value, kind in (
            ("grade", "needs_manual_grade", "1", "GradeCell"),
            ("comment", "auto_comment", "NULL", "SolutionCell"),
        ):
            self.sql(
                f"""INSERT OR IGNORE INTO {table} (id, notebook_id, cell_id, {column})
                SELECT {NEW_ID}, :id, id, {value} FROM base_cell
                WHERE notebook_id = {NOTEBOOK} AND type IN ('{kind}', 'TaskCell')""",
                id=submission.id,
                **names,
            )
        return submission

    def grades(self, submission: Submission) -> dict[str, CellGrade]:
        """By the grade id of each cell with points."""
        rows = self._by_cell("grade", ", ".join(CellGrade._fields), submission)
        return {cell: CellGrade(*row) for cell, *row in rows}

    def comments(self, submission: Submission) -> dict[str, str | None]:
        """The marker's, by the grade id of each answer cell."""
        return dict(self._by_cell("comment", "manual_comment", submission))

    def _by_cell(self, table: str, columns: str, submission: Submission) -> sqlite3.Cursor:
        return self.sql(
            f"SELECT c.name, {columns} FROM {table} t JOIN base_cell c ON c.id = t.cell_id "
            "WHERE t.notebook_id = :id",
            id=submission.id,
        )

    def set_grade(self, submission: Submission, cell: str, **fields: float | None) -> None:
        """`fields` are any of `CellGrade`'s."""
        columns = ", ".join(f"{name} = :{name}" for name in fields)
        self.sql(f"UPDATE grade SET {columns} WHERE {CELL}", id=submission.id, cell=cell, **fields)

    def set_comment(self, submission: Submission, cell: str, text: str | None) -> None:
        statement = f"UPDATE comment SET manual_comment = :text WHERE {CELL}"
        self.sql(statement, id=submission.id, cell=cell, text=text)

    def set_flag(self, submission: Submission, flagged: bool) -> None:
        statement = "UPDATE submitted_notebook SET flagged = :flagged WHERE id = :id"
        self.sql(statement, id=submission.id, flagged=flagged)


def _names(student: str, lesson: str) -> dict[str, str]:
    assignment, notebook = assignment_and_notebook(lesson)
    return {"student": student, "assignment": assignment, "notebook": notebook}
