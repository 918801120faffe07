"""The `cluster-course` command."""

from typing import Any

import typer
from typer.core import TyperGroup

from ..errors import CourseError
from . import exports, grading, kit


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (CourseError, OSError) as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(1) from error


app = typer.Typer(
    cls=Commands,
    help="Graded Jupyter lessons on cluster evaluation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (kit, grading, exports):
    app.add_typer(module.app)
