"""Commands for opening, building and handing out the lessons."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

Kit = Annotated[Path, typer.Option(help="The folder that holds solutions/.")]


@app.command()
def build(
    check: Annotated[bool, typer.Option("--check", help="Only report what is stale.")] = False,
    only: Annotated[list[str] | None, typer.Option(help="Only this lesson.")] = None,
    kit: Kit = Path(),
) -> None:
    """Regenerate the masters and the student notebooks from solutions/src."""
    from ..errors import CourseError
    from ..instructor import building

    if not check:
        print(f"Wrote {len(building.build(kit, only or ()))} notebooks.")
    elif stale := building.stale_files(kit, only or ()):
        names = "".join(f"\n  {path}" for path in stale)
        raise CourseError(f"These do not match solutions/src; run `cluster-course build`:{names}")
    else:
        print("Every notebook is current.")
