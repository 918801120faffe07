"""The command that shows who is who, and puts it right."""

import getpass
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def students(
    context: typer.Context,
    out: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of `grade`.")],
    join: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="These two are one student.")
    ] = None,
    separate: Annotated[
        str | None, typer.Option(metavar="ACCOUNT", help="Give this account a row of its own.")
    ] = None,
) -> None:
    """List who is who, and join rows or part them."""
    from ..grade import people, publish

    if separate:
        people.separate(out, separate, getpass.getuser())
    if join:
        people.join_rows(out, list(join), getpass.getuser())
    if join or separate:
        publish(out, context.obj)
    joined = people.load(out)
    for row in joined.results:
        names = ", ".join(account.student.id for account in row.accounts)
        print(f"{row.student.id}: {names or 'nothing handed in under their own name'}")
    if joined.left_out:
        print(f"\nLeft out: {', '.join(joined.left_out)}")
    if joined.questions:
        print(f"\nTo answer in the queue of `cluster-course mark {out}`:")
    for question in joined.questions:
        print(f"  {''.join(filter(str.isprintable, question.reason))}")
