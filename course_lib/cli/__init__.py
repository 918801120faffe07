"""The `cluster-course` command."""

import typer

from . import exports, grading, kit

app = typer.Typer(
    help="Graded Jupyter lessons on cluster evaluation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (kit, grading, exports):
    app.add_typer(module.app)
