"""Commands for opening, building and handing out the lessons."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

Kit = Annotated[Path, typer.Option(help="The folder that holds solutions/.")]
OneLanguage = Annotated[str | None, typer.Option(help="One language, such as es, in place of all.")]
Only = Annotated[
    list[str] | None, typer.Option(metavar="LESSON", help="Only this one. Repeatable.")
]


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[str, typer.Argument(metavar="[DIR]", show_default="work/LANG")] = "",
    lang: Annotated[str, typer.Option(help="The lessons' language, such as es.")] = "en",
) -> None:
    """Open your own copies of the lessons in JupyterLab.

    Your work is never replaced. Other options go to JupyterLab, written like --port=8899.
    """
    from ..lab import copy_lessons, open_lab

    options = context.args
    if folder.startswith("-"):
        folder, options = "", [folder, *options]
    first, *_rest = copy_lessons(Path(folder or f"work/{lang}"), context.obj, lang)
    raise typer.Exit(open_lab(first, lang, [*context.obj.lab_options, *options]))


@app.command()
def build(
    context: typer.Context,
    check: Annotated[bool, typer.Option("--check", help="Only report what is stale.")] = False,
    only: Only = None,
    kit: Kit = Path(),
) -> None:
    """Make the masters and student notebooks from solutions/src."""
    from ..build import generated

    if check:
        generated.require_current(kit, context.obj, only or ())
        print("Every notebook is current.")
    else:
        print(f"Wrote {len(generated.build(kit, context.obj, only or ()))} notebooks.")


@app.command()
def release(
    context: typer.Context,
    out: Annotated[Path, typer.Option(help="The ZIP file to write.")],
    lang: OneLanguage = None,
    only: Only = None,
    wheel_url: Annotated[
        str | None, typer.Option(help="Where you will post the bundle's wheel, for Colab.")
    ] = None,
    kit: Kit = Path(),
) -> None:
    """Make the ZIP to post for students. It holds no solutions."""
    from ..build import bundle

    bundle.release(kit, context.obj, out, lang, wheel_url, only or ())
    print(f"Wrote {out}.")


@app.command()
def site(
    context: typer.Context,
    out: Annotated[Path, typer.Option(help="The folder to write.")],
    lang: OneLanguage = None,
    only: Only = None,
    kit: Kit = Path(),
) -> None:
    """Export the students' lessons as web pages, with figures."""
    from ..build.site import write_site

    write_site(kit, context.obj, out, lang, only or ())
    print(f"Wrote {out / 'index.html'}.")
