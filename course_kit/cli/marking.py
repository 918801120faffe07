"""The commands for what needs a person: marking by question, by spreadsheet, and formgrader."""

import getpass
import re
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..course import select
from ..errors import CourseError

if TYPE_CHECKING:
    from ..mark.answers import Share
    from ..mark.desk import MarkingDesk

app = typer.Typer()

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of grade.")]
Browser = Annotated[bool, typer.Option(help="Open it in the browser.")]
Who = Annotated[
    str | None,
    typer.Option("--as", metavar="NAME", help="Who marks, for the history.", show_default="login"),
]


class Language(StrEnum):
    en = auto()
    es = auto()


@app.command()
def mark(
    context: typer.Context,
    folder: Folder,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE.xlsx", help="Write the answers to a spreadsheet.")
    ] = None,
    load: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Take the marks of a spreadsheet or CSV. Repeatable."),
    ] = None,
    part: Annotated[
        str, typer.Option(metavar="K/N", help="One of N shares of the answers, such as 1/2.")
    ] = "1/1",
    only: Annotated[
        list[str] | None, typer.Option(metavar="LESSON", help="Only its answers. Repeatable.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="With --load, replace marks that disagree.")
    ] = False,
    names: Annotated[bool, typer.Option("--names", help="Show the students' names.")] = False,
    lang: Annotated[
        Language | None, typer.Option(help="The marker's language.", show_default="the browser's")
    ] = None,
    who: Who = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, show_default="8898")] = None,
    browser: Browser = True,
) -> None:
    """Mark written answers and settle reviews. Use the browser, or a spreadsheet."""
    from ..grade.results import publish
    from ..mark.answers import Share
    from ..mark.desk import MarkingDesk

    share = re.fullmatch(r"(\d{1,4})/(\d{1,4})", part)
    if not share or not 1 <= int(share[1]) <= int(share[2]):
        raise CourseError(f"--part {part} is not a share. Of two, they are 1/2 and 2/2.")
    if load and (sheet or only or part != "1/1"):
        raise CourseError(
            "--load takes the whole file, and goes without --sheet, --part or --only."
        )
    if overwrite and not load:
        raise CourseError("--overwrite goes with --load.")
    problems = 0
    with MarkingDesk(folder.resolve(), who or getpass.getuser()) as desk:
        lessons = select(only or (), list(desk.manifest.lessons))
        mine = Share(tuple(lessons), int(share[1]), int(share[2]))
        if sheet:
            from ..mark.sheet import write_sheet

            rows, left = write_sheet(desk, mine, sheet, lang or "en", names)
            typer.echo(f"Wrote {sheet}. Answers: {rows}, of which {left} await a mark.")
            return
        if load:
            problems = sum(_load(desk, path, who, overwrite) for path in load)
        else:
            _serve(desk, mine, port, lang, names, browser)
        if desk.is_finished():
            publish(desk.out, context.obj)
            typer.echo(f"The marks are in {folder / 'grades.csv'} and the feedback pages.")
        else:
            typer.echo("The marks are saved. grades.csv will have them once `grade` has finished.")
    raise typer.Exit(1 if problems else 0)


def _load(desk: "MarkingDesk", path: Path, who: str | None, overwrite: bool) -> int:
    from ..mark.loading import load_sheet

    desk.who = who or path.stem
    loaded = load_sheet(desk, path, overwrite)
    typer.echo(
        f"{path.name}: {loaded.saved} saved, {loaded.unchanged} unchanged, "
        f"{loaded.blank} without a mark, {len(loaded.problems)} not loaded."
    )
    for line in [*loaded.replaced, *loaded.problems]:
        typer.echo("  " + "".join(filter(str.isprintable, line)))
    return len(loaded.problems)


def _serve(
    desk: "MarkingDesk",
    share: "Share",
    port: int | None,
    lang: str | None,
    names: bool,
    browser: bool,
) -> None:
    import asyncio
    import threading
    import webbrowser
    from contextlib import ExitStack, suppress

    from ..mark.server import Site, listen, serve
    from ..publish.queue_link import forwarding

    def ready(address: str) -> None:
        stack.enter_context(forwarding(desk.out, address))
        typer.echo(f"Marking as {desk.who} at {address}\nMarks are saved as you go. Ctrl+C stops.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    sockets = listen(port)
    site = Site(desk, share, sockets[0].getsockname()[1], lang, names)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        asyncio.run(serve(site, sockets, ready))


@app.command()
def formgrader(
    context: typer.Context,
    folder: Folder,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8899,
    browser: Browser = True,
    who: Who = None,
) -> None:
    """Read whole notebooks in nbgrader's formgrader. Ctrl+C stops it and updates grades.csv."""
    from ..grade import publish
    from ..mark.formgrader import serve

    out = folder.resolve()
    serve(out, port, browser, who or getpass.getuser())
    publish(out, context.obj)
    typer.echo(f"Your marks are now in {folder / 'grades.csv'} and the feedback pages.")
