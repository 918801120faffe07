"""nbgrader's formgrader, without the buttons that would run students' code or change grades."""

import glob
import json
from pathlib import Path
from typing import Any, Protocol

from jinja2 import DictLoader, pass_context
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from nbgrader.api import MissingEntry
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.abc import ExchangeList
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.server_extensions.formgrader import apihandlers, load_jupyter_server_extension
from tornado import web

from ..errors import CourseError
from .layout import lesson_name

SWITCHED_OFF = (
    "This is switched off in a cluster-course grading folder. Stock nbgrader would run student "
    "code unconfined, replace the scores, or show hidden tests and rubrics to students. "
    "Run `cluster-course grade` again to update grades and feedback."
)
BUTTONS = "assign|unrelease|release|collect|autograde|generate_feedback|release_feedback"
IN_PLACE_OF_MATHJAX = """{%% macro mathjax() %%}
<script data-version="{{ version[0] }}">{%% raw %%}%s{%% endraw %%}</script>{%% endmacro %%}"""


class Refuse(NbGraderPreprocessor):
    """What the folder's nbgrader_config.py puts in place of stock nbgrader's steps."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        raise CourseError(SWITCHED_OFF)


class AnyFolder(CourseDirectory):
    """nbgrader searches with the course's path as a pattern, in which [ is special."""

    def format_path(
        self, nbgrader_step: str, student_id: str, assignment_id: str, escape: bool = False
    ) -> str:
        path = super().format_path(nbgrader_step, student_id, assignment_id, escape)
        is_pattern = "*" in (student_id, assignment_id) and not escape
        return glob.escape(self.root) + path.removeprefix(self.root) if is_pattern else path


class SwitchedOff(JupyterHandler):
    @web.authenticated
    def post(self) -> None:
        self.write(json.dumps({"success": False, "log": SWITCHED_OFF}))  # Parsed from text.

    @web.authenticated
    def get(self) -> None:
        self.set_header("Content-Type", "text/plain")
        self.write("Notebooks cannot be opened live here: their code would run unconfined.")


class NoExchange(ExchangeList):
    """Every page looks for nbgrader's exchange, and would complain that there is none."""

    def start(self) -> None:
        raise ExchangeError


class Keeper(Protocol):
    """Shows formgrader's notebooks, and makes its changes. It refuses one with a `CourseError`."""

    def html(self, cell: Any) -> str: ...
    def version(self, student: str, lesson: str) -> str: ...
    def score(self, student: str, lesson: str, cell: str, request: Any) -> None: ...
    def comment(self, student: str, lesson: str, cell: str, request: Any) -> None: ...
    def flag(self, student: str, lesson: str) -> None: ...


class Kept(apihandlers.BaseApiHandler):
    def prepare(self) -> Any:
        self.gradebook.db.expire_all()  # Others write to the gradebook too.
        return super().prepare()

    def keep(self, change: str, find: Any, id: str) -> None:
        try:
            row = find(id)
            notebook = row if change == "flag" else row.notebook
            lesson = lesson_name(notebook.assignment.name, notebook.name)
            given = () if change == "flag" else (row.name, self.get_json_body())
            getattr(self.settings["keeper"], change)(notebook.student.id, lesson, *given)
        except MissingEntry:
            raise web.HTTPError(404) from None
        except CourseError as error:
            self.set_status(409)
            self.write({"error": str(error)})
        else:
            self.gradebook.db.expire_all()
            self.write(json.dumps(row.to_dict()))


class Grades(Kept, apihandlers.GradeCollectionHandler):
    pass


class Comments(Kept, apihandlers.CommentCollectionHandler):
    pass


class OneGrade(Kept, apihandlers.GradeHandler):
    @web.authenticated
    def put(self, id: str) -> None:
        self.keep("score", self.gradebook.find_grade_by_id, id)


class OneComment(Kept, apihandlers.CommentHandler):
    @web.authenticated
    def put(self, id: str) -> None:
        self.keep("comment", self.gradebook.find_comment_by_id, id)


class Flag(Kept):
    @web.authenticated
    def post(self, id: str) -> None:
        self.keep("flag", self.gradebook.find_submission_notebook_by_id, id)


def add_formgrader(app: ServerApp, keeper: Keeper) -> None:
    """Serve the course in the current folder."""
    routes: Any = [
        (rf"/formgrader/api/(?:assignment|submission)/.+/(?:{BUTTONS})", SwitchedOff),
        (r"/(?:notebooks|tree)/.*", SwitchedOff),
        (r"/formgrader/api/grades", Grades),
        (r"/formgrader/api/comments", Comments),
        (r"/formgrader/api/grade/([^/]+)", OneGrade),
        (r"/formgrader/api/comment/([^/]+)", OneComment),
        (r"/formgrader/api/submitted_notebook/([^/]+)/flag", Flag),
    ]
    app.web_app.add_handlers(".*$", routes)
    load_jupyter_server_extension(app)
    settings = app.web_app.settings
    formgrader, exporter = settings["nbgrader_formgrader"], settings["nbgrader_exporter"]
    formgrader.coursedir = AnyFolder(parent=formgrader)
    formgrader.config.ExchangeFactory.list = NoExchange
    settings["keeper"] = keeper

    def stamp(notebook: Any, ids: Any) -> Any:
        lesson = lesson_name(ids["assignment_id"], ids["notebook_id"])
        exporter.environment.globals["version"][:] = [keeper.version(ids["student"], lesson)]
        return notebook, ids

    # Our script takes the place of MathJax, which would come from the network.
    script = Path(__file__).with_name("formgrader.js").read_text(encoding="utf-8")
    exporter.extra_loaders = [DictLoader({"mathjax.html.j2": IN_PLACE_OF_MATHJAX % script})]
    exporter.markdown2html = pass_context(lambda context, _source: keeper.html(context["cell"]))
    exporter._invalidate_environment_cache()
    exporter.environment.globals["version"] = []
    exporter.register_preprocessor(stamp, True)
