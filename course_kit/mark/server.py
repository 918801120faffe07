"""The marking page's server. It answers this machine alone, and only with the token."""

import asyncio
import gc
import json
import secrets
import signal
import socket
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader
from tornado import httpserver, netutil, web

from ..errors import CourseError
from ..grade.work import short_digest
from ..i18n import LANGUAGES, language
from ..publish.pages import TEMPLATES
from .actions import Overtaken, carry_out
from .answers import Share
from .desk import MarkingDesk, Refused
from .files import cell_html, cells_in, files_of, media_type, suffix
from .names import StudentNames
from .views import Views

PORT = 8898
PAGE = Path(__file__).with_name("page")
PAGES = TEMPLATES.overlay(loader=FileSystemLoader(PAGE))
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; "
    "form-action 'none'"
)
# A browser's own PDF viewer does not start in a sandbox.
FILE_POLICY = "default-src 'none'; style-src 'self'; img-src 'self' data:; frame-ancestors 'self'"
VIEWS = "first|overview|question|whole_answer|queue|item|students|student|history"
PUBLISH_AFTER = 1.0  # Seconds without a change.


@dataclass
class Site:
    desk: MarkingDesk
    share: Share
    port: int
    lang: str | None  # By default the browser's.
    names: bool
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    problem: str = ""  # Why the results could not be written.
    _timer: asyncio.TimerHandle | None = None

    @property
    def folder(self) -> str:
        """Tells a tab that was left open on another folder from one of this folder."""
        return short_digest(self.desk.out)

    @property
    def revision(self) -> str:
        """By this a tab knows that somebody else has made a change, or that the server is new."""
        return short_digest(self.token, self.desk.revision)

    def publish_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(PUBLISH_AFTER, self._publish)

    def _publish(self) -> None:
        try:
            self.desk.publish()
            self.problem = ""
        except (CourseError, sqlite3.Error) as error:
            self.problem = str(error)
        if self.desk.is_behind:
            self.publish_soon()


class Handler(web.RequestHandler):
    @property
    def site(self) -> Site:
        return self.settings["site"]

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cross-Origin-Resource-Policy", "same-origin")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        request, site = self.request, self.site
        origin = request.headers.get("Origin", "" if request.method == "POST" else None)
        if request.host_name not in ("127.0.0.1", "localhost"):
            raise web.HTTPError(403)
        if origin not in (None, f"http://{request.host}"):
            raise web.HTTPError(403)
        cookie, given = f"mark-{site.port}", self.get_query_argument("token", "")
        token = given or self.get_cookie(cookie, "")
        if not secrets.compare_digest(token.encode(), site.token.encode()):
            raise web.HTTPError(403)
        if self.get_query_argument("folder", site.folder) != site.folder:
            raise web.HTTPError(403)
        if given:
            self.set_cookie(cookie, given, httponly=True, samesite="Lax")

    @property
    def lang(self) -> str:
        accepted = [
            x.strip()[:2] for x in self.request.headers.get("Accept-Language", "").split(",")
        ]
        wishes = [self.get_query_argument("lang", ""), self.site.lang, *accepted, "en"]
        return next(wish for wish in wishes if wish in LANGUAGES)

    @property
    def names(self) -> StudentNames:
        return StudentNames(self.site.desk, self.get_query_argument("names", "") == "1")

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.set_header("Content-Type", "text/plain")
        advice = "Open the address that `cluster-course mark` printed." * (status_code == 403)
        self.finish(f"{status_code} {self._reason}. {advice}")


class Page(Handler):
    def get(self) -> None:
        site = self.site
        with language(self.lang):
            page = PAGES.get_template("index.html")
            self.write(page.render(lang=self.lang, site=site, who=site.desk.who))


class Script(Handler):
    def get(self, name: str, kind: str) -> None:
        if not (PAGE / name).exists():
            raise web.HTTPError(404)
        self.set_header("Content-Type", "text/css" if kind == "css" else "text/javascript")
        self.write((PAGE / name).read_bytes())


class Api(Handler):
    def get(self, view: str) -> None:
        given = set(self.request.query_arguments) - {"lang", "names", "folder", "token"}
        arguments = {name: self.get_query_argument(name, strip=False) for name in given}
        views = Views(self.site.desk, self.site.share, self.names)
        self.answer(lambda: {} if view == "status" else getattr(views, view)(**arguments))

    def post(self, _view: str) -> None:
        desk = self.site.desk

        def change() -> None:
            if not (desk.published or desk.is_behind):
                desk.published = {person.student.id: person for person in desk.people()}
            carry_out(desk, json.loads(self.request.body))

        self.answer(change)
        if self.site.desk.is_behind:
            self.site.publish_soon()

    def answer(self, work: Callable[[], dict[str, Any] | None]) -> None:
        desk = self.site.desk
        try:
            with language(self.lang):
                desk.refresh()
                was = self.site.revision
                reply = work() or {}
            status = {"grading": not desk.is_finished(), "problem": self.site.problem}
            self.write(reply | status | {"was": was, "revision": self.site.revision})
        except Refused as error:
            self.set_status(409)
            self.write({"error": str(error), "may_insist": isinstance(error, Overtaken)})
        except (CourseError, sqlite3.Error, OSError) as error:  # The page tries again.
            self.set_status(503)
            self.write({"error": str(error)})
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            self.set_status(400)
            self.write({"error": f"The request does not fit this grading folder: {error!r}"})


class StudentFile(Handler):
    def get(self, student: str, key: str) -> None:
        desk = self.site.desk
        try:
            work = desk.works(desk.students[int(student)])[self.get_query_argument("lesson")]
            with language(self.lang):
                label, path = files_of(work, self.names)[key]
            content = path.read_bytes()
        except (LookupError, OSError):
            raise web.HTTPError(404) from None
        kind = media_type(path.name)
        policy = FILE_POLICY + ("; object-src 'self'" if kind == "application/pdf" else "")
        self.set_header("Content-Security-Policy", policy)
        if cells := cells_in(path):
            html = (
                cell_html(self.names.hide(c.source, work), c.type == "code", c.attachments)
                for c in cells
            )
            self.write(PAGES.get_template("notebook.html").render(title=label, cells=html))
            return
        if kind == "application/octet-stream":
            self.set_header("Content-Disposition", f"attachment; filename={key}{suffix(path.name)}")
        self.set_header("Content-Type", kind + "; charset=utf-8" * (kind == "text/plain"))
        self.write(content)


def listen(port: int | None) -> list[socket.socket]:
    """Without a `port`, the usual one if it is free: a browser keeps unsent marks by address."""
    try:
        return netutil.bind_sockets(PORT if port is None else port, "127.0.0.1")
    except OSError as error:
        if port is None:
            return listen(0)
        raise CourseError(f"Cannot listen on port {port}: {error.strerror}.") from error


async def serve(site: Site, sockets: list[socket.socket], ready: Callable[[str], None]) -> None:
    """Until Ctrl+C, or until the terminal closes."""
    routes: Any = [
        (r"/", Page),
        (r"/(\w+\.(js|css))", Script),
        (rf"/api/({VIEWS}|status|change)", Api),
        (r"/file/(\d{1,9})/(\w+)", StudentFile),
    ]
    app = web.Application(routes, site=site, log_function=lambda handler: None)
    server = httpserver.HTTPServer(app, max_body_size=2**24)
    server.add_sockets(sockets)
    site.desk.gradebook.sql("PRAGMA busy_timeout = 1000")  # Then the page says so, and retries.
    gc.set_threshold(100_000)  # Or it takes a quarter of the time of reading a large class.
    stop = asyncio.Event()
    with suppress(NotImplementedError, AttributeError):  # Windows raises KeyboardInterrupt.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    ready(f"http://127.0.0.1:{site.port}/?token={site.token}")
    await stop.wait()
    server.stop()
