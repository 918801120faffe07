"""The command for a quiz on paper."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import CourseError
from ..i18n import LANGUAGES
from .kit import Kit, OneLanguage, Only

app = typer.Typer()


@app.command()
def quiz(
    context: typer.Context,
    roster: Annotated[Path, typer.Option(help="The class list: a name and an id a row.")],
    out: Annotated[Path, typer.Option(help="The folder to write. A new one gives new numbers.")],
    only: Only = None,
    lang: OneLanguage = None,
    kit: Kit = Path(),
) -> None:
    """Make a quiz on paper for each student, and a worked key."""
    from ..grade.roster import read_roster
    from ..quiz.printing import SEED, problems_of, write_quiz

    if lang not in (None, *LANGUAGES):
        raise CourseError(f"There is no quiz in {lang!r}. Choose from {', '.join(LANGUAGES)}.")
    problems = problems_of(context.obj, kit, only or ())
    students, again = read_roster(roster), (out / SEED).exists()
    paths = write_quiz(out, context.obj, problems, students, [lang] if lang else LANGUAGES)
    print(f"Wrote {', '.join(map(str, sorted(paths, reverse=True)))}. Students: {len(students)}.")
    if again:
        print("Each has the same numbers as before. For a new quiz, use a new --out.")
