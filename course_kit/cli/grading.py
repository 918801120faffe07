"""The commands that grade a class, open it for marking, and check one notebook."""

import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..grade.run import Summary

app = typer.Typer()

MAX_LISTED = 20


@app.command()
def grade(
    context: typer.Context,
    submissions: Annotated[
        Path, typer.Argument(help="A folder with one subfolder per student, or an LMS's ZIP.")
    ],
    out: Annotated[Path, typer.Option(help="The grading folder. A second run reuses it.")],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="LESSON", help="Grade only this lesson now. Repeatable."),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The class list: a name and an id a row. It is kept."),
    ] = None,
    cell_timeout: Annotated[
        float,
        typer.Option(metavar="S", min=0.1, max=3600, help="Seconds of CPU that a cell may use."),
    ] = 30,
    kit: Annotated[
        Path, typer.Option(help="The folder that holds solutions/, or an nbgrader course.")
    ] = Path(),
    jobs: Annotated[
        int | None,
        typer.Option(min=1, help="Students graded at once.", show_default="cores, up to 8"),
    ] = None,
    no_isolation: Annotated[
        bool, typer.Option("--no-isolation", help="Run student code with all your own rights.")
    ] = False,
) -> None:
    """Grade a class, and write its feedback and report."""
    from tqdm import tqdm

    from ..grade.isolation import isolated_kernels
    from ..grade.masters import Kit
    from ..submission.kernel import launch_plain

    # jsonschema, which nbformat imports, would spend over a second on a parser that nothing uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    lessons = Kit(kit, context.obj)
    isolation = isolated_kernels(lessons.course, [lessons.folder, submissions, out])
    # The kernels' libraries load in another process while nbgrader loads in this one.
    with nullcontext(launch_plain) if no_isolation else isolation as launch:
        from ..grade import run
        from ..grade.roster import read_roster
        from ..mark.marker_view import marker_view

        tqdm.monitor_interval = 0  # Workers are forked from this process: it keeps to one thread.
        with tqdm(desc="Grading", unit="student", delay=0.01, smoothing=0) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            summary = run.grade(
                submissions,
                out,
                kit=lessons,
                launch=launch,
                view=marker_view,
                only=only or (),
                roster=read_roster(roster) if roster else None,
                cell_timeout=cell_timeout,
                jobs=jobs,
                progress=progress,
            )
    typer.echo("\n".join(_summary(summary, out, no_isolation)))


def _summary(summary: "Summary", out: Path, no_isolation: bool) -> list[str]:
    grades = summary.grades
    count = Counter(grade.status for grade in grades)
    lines = [
        f"Students: {len(grades)} ({count['ok']} ok, {count['review']} to review, "
        f"{count['failed']} failed). Notebooks: {summary.graded} graded, "
        f"{summary.unchanged} unchanged."
    ]
    doubtful = sorted((g for g in grades if g.status != "ok"), key=lambda grade: grade.status)
    for grade in doubtful[:MAX_LISTED]:
        line = f"  {grade.status:6} {grade.student.id}: {' '.join(grade.reasons)}"
        lines.append("".join(filter(str.isprintable, line))[:300])
    if doubtful[MAX_LISTED:]:
        lines.append(f"  ... and {len(doubtful) - MAX_LISTED} more in grades.csv.")
    if nobody := [name for name in summary.lessons if all(name in g.missing for g in grades)]:
        only = " ".join(f"--only {name}" for name in summary.batch if name not in nobody)
        advice = f"To leave them out, export with {only}" if only else "Check --only and the files."
        lines.append(f"Nobody submitted {', '.join(nobody)}; they count as 0. {advice}")
    for name in summary.batch:
        if absent := [g.student.id for g in grades if g.student.listed_ids and name in g.missing]:
            more = f" and {len(absent) - MAX_LISTED} more" if absent[MAX_LISTED:] else ""
            lines.append(f"Did not hand in {name}: {', '.join(absent[:MAX_LISTED])}{more}.")
    if summary.added:
        lines.append(f"New in this folder, and now in every total: {', '.join(summary.added)}.")
    lines += summary.problems
    if summary.retry:
        lines.append(
            f"Notebooks that met a time limit or lacked something here: {summary.retry}. "
            "The next run tries them again."
        )
    if no_isolation:
        lines.append("Student code ran without isolation.")
    if summary.inside:
        names = ", ".join(summary.inside)
        lines.append(f"These tests could not run apart, and were within students' reach: {names}.")
    lines.append(f"Wrote {out / 'grades.csv'}, {out / 'feedback'} and {out / 'report.html'}.")
    if (pending := sum(grade.pending > 0 for grade in grades)) or doubtful:
        folder = f'"{out}"' if " " in str(out) else out
        lines.append(f"Students with answers to mark: {pending}. Run: cluster-course mark {folder}")
    return lines


@app.command()
def check(
    context: typer.Context, file: Annotated[Path, typer.Argument(help="A saved notebook.")]
) -> None:
    """Show what the grader will see in your own notebook. Its code runs without isolation."""
    from ..submission.preview import preview

    result = preview(file, context.obj)
    typer.echo(repr(result.card))
    raise typer.Exit(0 if result.ready else 1)
