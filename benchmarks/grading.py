"""`cluster-course grade` beside plain nbgrader, on simulated students.

Each figure is the wall time of whole commands, start-up included, run once:

- ours: `cluster-course grade`, with isolation on. It writes the gradebook, grades.csv, the feedback
  pages and the class report.
- plain: `nbgrader autograde` and `nbgrader generate_feedback`, with no configuration. Its
  `generate_assignment` is not timed. The lessons are the notebooks of one assignment, so that each
  command starts once.

The class has at least 40 distinct notebooks, spread over all graded lessons and both languages.
Every score of every exercise must be the same in both gradebooks. Plain nbgrader takes about four
minutes.

With --beside FOLDER, this version and the checkout in FOLDER each grade 30 students on all lessons,
grade them again unchanged, and export them, taking turns. The short commands are the best of three.

With --scale, ours alone grades 30, 100 and 300 students on the assigned lessons, and the scores are
compared with those that they earned. Memory is the peak, sampled five times a second, of the
proportional set size of the command and all its processes.
"""

import csv
import math
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from nbgrader.api import Grade, Gradebook

from course_kit.grade.masters import load_masters, with_points
from course_kit.sample import EXPECTED, write_class
from course_lib.course import COURSE

KIT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent
NOTEBOOKS = 40
# Run in a checkout, this is the command with that checkout's code.
IN_CHECKOUT = "from course_lib.cli import app; app()"

Scores = dict[tuple[str, str], float]  # By student and exercise.


def timed(*words: object, cwd: Path = KIT, peaks: list[int] | None = None) -> float:
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    start = time.perf_counter()
    with psutil.Popen(
        [BIN / str(words[0]), *map(str, words[1:])],
        cwd=cwd,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        if peaks is not None:
            threading.Thread(target=sample_memory, args=(process, peaks)).start()
        output = process.communicate()[0]
    if process.returncode:
        sys.exit(output.decode())
    return time.perf_counter() - start


def sample_memory(process: psutil.Popen, peaks: list[int]) -> None:
    while process.is_running():
        total = 0
        with suppress(psutil.Error):
            for member in (process, *process.children(recursive=True)):
                with suppress(psutil.Error):
                    total += member.memory_full_info().pss
        peaks.append(total)
        time.sleep(0.2)


def scores(course: Path) -> Scores:
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        return {(g.student.id, g.name): g.score for g in gradebook.db.query(Grade)}


def plain(students: Path, course: Path, lessons: list[str]) -> float:
    """One master serves both languages: their graded cells are the same."""
    source = course / "source" / "course"
    source.mkdir(parents=True)
    for lesson in lessons:
        shutil.copy(KIT / "solutions" / "en" / f"{lesson}.ipynb", source)
    for student in filter(Path.is_dir, students.iterdir()):
        shutil.copytree(student, course / "submitted" / student.name / "course")
    timed("nbgrader", "generate_assignment", "course", cwd=course)
    steps = ("autograde", "generate_feedback")
    return sum(timed("nbgrader", step, "course", cwd=course) for step in steps)


def compare(folder: Path, count: int, lessons: list[str]) -> str:
    students = write_class(folder / "class", count, KIT, COURSE, lessons)
    only = [f"--only={lesson}" for lesson in lessons]
    ours = timed("cluster-course", "grade", students, "--out", folder / "ours", *only)
    theirs = plain(students, folder / "plain", lessons)
    a, b = scores(folder / "ours"), scores(folder / "plain")
    same = f"{sum(a.get(key) == b[key] for key in b)} of {len(b)}"
    for key in sorted(key for key in b if a.get(key) != b[key]):
        print(f"{key}: ours {a.get(key)}, plain {b[key]}", file=sys.stderr)
    distinct = len({path.read_bytes() for path in students.glob("*/*.ipynb")})
    return f"| {distinct} | {ours:.1f} s | {theirs:.1f} s | {theirs / ours:.1f}× | {same} |"


def totals(path: Path) -> dict[str, str]:
    with path.open(encoding="utf-8-sig") as file:
        return {row["student"]: row["score"] for row in csv.DictReader(file)}


def scale(folder: Path, count: int) -> str:
    students, peaks = write_class(folder / "class", count, KIT, COURSE), [0]
    command = ("cluster-course", "grade", students, "--out", folder / "out")
    first, again = timed(*command, peaks=peaks), timed(*command)
    given, earned = totals(folder / "out" / "grades.csv"), totals(students / EXPECTED)
    right = sum(given[student] == score for student, score in earned.items())
    notebooks = len(list(students.glob("*/*.ipynb")))
    return (
        f"| {count} | {notebooks} | {first:.1f} s | {1000 * first / notebooks:.0f} ms "
        f"| {max(peaks) / 2**20:.0f} MB | {again:.1f} s | {right} of {count} |"
    )


def beside(folder: Path, other: Path) -> None:
    def run(kit: Path, words: str) -> float:
        place = folder / ("ours" if kit == KIT else "theirs")
        arguments = [word.format(place) for word in words.split()]
        return timed("python", "-c", IN_CHECKOUT, *arguments, cwd=kit)

    for kit in (KIT, other):
        run(kit, "sample-class {}/class --students 30")
    print("| Command | This version | The other | Speed-up |\n|---|---|---|---|")
    for name, words, repeats in (
        ("First run", "grade {0}/class --out {0}/out", 1),
        ("Unchanged regrade", "grade {0}/class --out {0}/out", 3),
        ("Export", "export {}/out", 3),
    ):
        turns = [(run(KIT, words), run(other, words)) for _ in range(repeats)]
        ours, theirs = map(min, zip(*turns, strict=True))
        print(f"| {name} | {ours:.1f} s | {theirs:.1f} s | {theirs / ours:.1f}× |", flush=True)


def main() -> None:
    lessons = with_points(load_masters(KIT, COURSE), ())
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if "--beside" in sys.argv:
            beside(folder, Path(sys.argv[-1]).resolve())
        elif "--scale" in sys.argv:
            print("| Students | Notebooks | Time | Per notebook | Memory | Second run | Right |")
            print("|---|---|---|---|---|---|---|")
            for count in (30, 100, 300):
                print(scale(folder / str(count), count), flush=True)
        else:
            print("| Notebooks | cluster-course | Plain nbgrader | Speed-up | Same scores |")
            print("|---|---|---|---|---|")
            print(compare(folder / "one", 1, ["05_silhouette"]), flush=True)
            print(compare(folder / "many", math.ceil(NOTEBOOKS / len(lessons)), lessons))


if __name__ == "__main__":
    main()
