"""Making a gradebook, and entering a lesson in it as nbgrader's generate_assignment does."""

import logging
from pathlib import Path
from typing import Any

import nbformat
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader.api import Base, Gradebook, InvalidEntry, MissingEntry, app_log
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import ComputeChecksums, LockCells, SaveCells
from sqlalchemy import URL, create_engine
from sqlalchemy.exc import DBAPIError

from .layout import assignment_and_notebook
from .tables import DATABASE, explained

# nbgrader logs each database error at length before it raises it.
app_log.addHandler(logging.NullHandler())

CELL_KINDS = ("grade", "solution", "task", "source")


def database_url(out: Path) -> str:
    return URL.create("sqlite", database=str(out.resolve() / DATABASE)).render_as_string()


def create_tables(out: Path) -> None:
    """Left to itself, nbgrader would need an `alembic` command on the PATH."""
    engine, head = create_engine(database_url(out)), ScriptDirectory(ALEMBIC_DIR).get_current_head()
    with explained(out, DBAPIError), engine.begin() as db:
        db.exec_driver_sql("BEGIN")
        Base.metadata.create_all(db)
        db.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        db.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (head,))
    engine.dispose()


class SaveChangedCells(SaveCells):
    """SaveCells for a lesson that may gain or lose exercises after it has been graded."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        """In one transaction. nbgrader would wait for the disk after every cell."""
        db = self.gradebook.db
        commit, db.commit = db.commit, db.flush
        self._save_cells(nb)
        commit()

    def _save_cells(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            return super()._create_notebook(nb)
        for kind in CELL_KINDS:
            new = getattr(self, f"new_{kind}_cells")
            for cell in getattr(notebook, f"{kind}_cells"):
                if cell.name not in new:
                    self._remove(cell)
            save = getattr(self.gradebook, f"update_or_create_{kind}_cell")
            for name, fields in new.items():
                save(name, self.notebook_id, self.assignment_id, **fields)

    def _remove(self, cell: Any) -> None:
        for row in (*getattr(cell, "grades", []), *getattr(cell, "comments", []), cell):
            self.gradebook.db.delete(row)


def register(lesson: str, master: Path, out: Path) -> None:
    (assignment, name), url = assignment_and_notebook(lesson), database_url(out)
    notebook = nbformat.reader.reads(master.read_text(encoding="utf-8-sig"))
    resources = {"nbgrader": {"notebook": name, "assignment": assignment, "db_url": url}}
    with explained(out, DBAPIError, InvalidEntry):
        with Gradebook(url) as gradebook:
            gradebook.update_or_create_assignment(assignment)
        for step in (LockCells(), ComputeChecksums(), SaveChangedCells()):
            step.preprocess(notebook, resources)
