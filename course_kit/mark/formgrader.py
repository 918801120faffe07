"""nbgrader's formgrader on a grading folder, in a server that does nothing else."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp

from ..grade.changes import Author
from ..grade.work import Work, short_digest
from ..nbgrader_api.formgrader import add_formgrader
from ..nbgrader_api.tables import explained
from ..publish.markup import markdown
from .decisions import decide, read_number, read_points, set_mark
from .desk import MarkingDesk, Refused

# Nothing comes from the network, and a picture in a student's answer cannot call home.
POLICY = (
    "default-src 'self' data: 'unsafe-inline' 'unsafe-eval'; "
    "object-src 'none'; frame-src 'none'; frame-ancestors 'self'"
)
CHANGED = "This has changed since the page was opened. Reload it."


class DeskKeeper:
    """Formgrader's changes are checked and logged like those of `mark`."""

    def __init__(self, desk: MarkingDesk) -> None:
        self.desk = desk

    def html(self, cell: Any) -> str:
        trusted = cell.metadata.get("from_lesson", False)
        return markdown(cell.source, cell.get("attachments"), trusted=trusted)

    def version(self, student: str, lesson: str) -> str:
        self.desk.refresh()
        work = self.desk.works(student)[lesson]
        return short_digest(*map(work.basis, work.exercises))

    @contextmanager
    def _changing(self, student: str, lesson: str, request: Any) -> Iterator[tuple[Author, Work]]:
        with explained(self.desk.out), self.desk.changing("formgrader") as author:
            if request.get("version") not in (None, self.version(student, lesson)):
                raise Refused(CHANGED)
            yield author, self.desk.works(student)[lesson]

    def score(self, student: str, lesson: str, cell: str, request: Any) -> None:
        with self._changing(student, lesson, request) as (author, work):
            old = work.mark(cell)
            now = {"manual_score": old.points, "extra_credit": old.extra}
            if request.get("seen", now) != now:
                raise Refused(CHANGED)
            typed, bonus = ("" if request.get(x) is None else str(request[x]).strip() for x in now)
            points = read_points(typed, work.exercises[cell].max_score) if typed else None
            extra = read_number(bonus)
            if bonus and (extra is None or extra < 0):
                raise Refused(f"“{bonus[:40]}” is not a number of points.")
            rubric = old.rubric if points == old.points and not old.outdated else ()
            mark = old._replace(points=points, extra=extra, rubric=rubric, outdated=False)
            set_mark(self.desk, author, work, cell, mark)

    def comment(self, student: str, lesson: str, cell: str, request: Any) -> None:
        """An answer's cell may serve several exercises, and an exercise may have several cells."""
        desk = self.desk
        with self._changing(student, lesson, request) as (author, work):
            assert work.submission
            now = {"manual_comment": desk.gradebook.comments(work.submission)[cell]}
            if request.get("seen", now) != now:
                raise Refused(CHANGED)
            text = (request.get("manual_comment") or "").strip()
            desk.gradebook.set_comment(work.submission, cell, text or None)
            desk.changed(student)
            for subject in (f"mark/{id}" for id in work.exercises):
                before, after = work.value(subject), desk.works(student)[lesson].value(subject)
                if before != after:
                    desk.changes.add(author, student, lesson, subject, before, after)
            desk.changed(student)

    def flag(self, student: str, lesson: str) -> None:
        """Put it in the queue of `mark`, which is where every review is settled."""
        with self._changing(student, lesson, {}) as (author, work):
            decide(self.desk, author, work, "review", work.value("review") | {"flagged": True})


class Formgrader(ServerApp):
    """No kernels, terminals or file browser: only the marking pages."""

    default_services = ("auth", "security")  # type: ignore[assignment]

    def find_server_extensions(self) -> None:
        """Load none of the installed extensions."""


def serve(out: Path, port: int, open_browser: bool, who: str) -> None:
    with MarkingDesk(out, who) as desk:
        os.chdir(out)
        app = Formgrader.instance(
            port=port,
            open_browser=open_browser,
            default_url="/formgrader/gradebook",
            allow_root=True,
            answer_yes=True,
            tornado_settings={"headers": {"Content-Security-Policy": POLICY}},
        )
        app.initialize([f"--ServerApp.root_dir={Path.cwd()}"])
        add_formgrader(app, DeskKeeper(desk))
        app.start()
