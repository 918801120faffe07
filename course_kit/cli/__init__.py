"""The command line."""

import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from ..course import Course
from ..errors import CourseError, cause
from . import exports, grading, kit, marking, quiz, students


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # Windows gives a pipe a code page with no ✓.
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except CourseError as error:
            message = str(error)
        except OSError as error:
            message = f"{error.filename}: {cause(error)}" if error.filename else str(error)
        typer.echo(f"Error: {message}", err=True)
        raise typer.Exit(1)


def commands(course: Course, about: str) -> typer.Typer:
    """Each command finds the course in its context's `obj`."""
    app = typer.Typer(
        cls=Commands,
        help=about,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"obj": course},
    )
    for module in (kit, grading, marking, students, exports, quiz):
        app.add_typer(module.app)
    return app
