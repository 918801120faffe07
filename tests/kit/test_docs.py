"""The manual's examples and commands work as written."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

KIT = Path(__file__).parents[2]
PAGES = [KIT / "README.md", *sorted(KIT.glob("docs/*.md"))]
# These run until they are stopped. The browser tests start them.
SERVERS = ("lab", "mark", "formgrader")


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return [
        code for _fence, code in re.findall(rf"^(```+){language}\n(.*?)^\1$", text, re.M | re.S)
    ]


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    words = [shlex.split(line, comments=True) for line in lines]
    return [w[1:] for w in words if w and w[0].endswith("cluster-course") and w[1] not in SERVERS]


def run(words, kit):
    """Run a command with the copy's own library, as its editable install would."""
    if words[0] == "grade" and sys.platform != "linux":
        words = [*words, "--no-isolation"]
    command = [sys.executable, "-m", "course_lib.cli", *words]
    environment = os.environ | {"PYTHONPATH": str(kit)}
    done = subprocess.run(command, cwd=kit, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, (words, done.stdout.decode(), done.stderr.decode())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["library.md", "widgets.md", "your-data.md"])
def test_python_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = blocks(KIT / "docs" / name, "python")
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "result"),
    [
        ("README.md", "graded/grades.csv"),
        ("docs/instructor-guide.md", "graded/export/moodle_grades.csv"),
    ],
)
def test_commands_run(page, result, kit_copy):
    for words in commands(KIT / page):
        run(words, kit_copy)
    assert (kit_copy / result).exists()


@pytest.fixture(scope="module")
def extended(copy_kit):
    """A kit in which each file that docs/exercises.md names got the block that follows."""
    kit, page = copy_kit(), KIT / "docs" / "exercises.md"
    steps = re.findall(
        r"`([\w/.]+)`:\n\n(```+)\w+\n(.*?)^\2$", page.read_text("utf-8"), re.M | re.S
    )
    assert len(steps) == 5
    for path, _fence, text in steps:
        assert re.match(r"(course_lib/lessons|solutions/src)/\d\w+/", path)
        (kit / path).parent.mkdir(exist_ok=True)
        before = (kit / path).read_text("utf-8") + "\n" if (kit / path).exists() else ""
        (kit / path).write_text(before + text, encoding="utf-8")
    for words in commands(page):
        run(words, kit)
    return kit


@pytest.mark.slow
def test_the_added_exercise_and_lesson_are_built_diagnosed_and_graded(extended):
    lesson = "06_silhouette_plots"
    blank = (extended / "notebooks" / "es" / f"{lesson}.ipynb").read_text("utf-8")
    new = (extended / "notebooks" / "es" / "20_distancias.ipynb").read_text("utf-8")
    last = len(re.findall(r"### Ejercicio \d+ · ", blank))
    assert f"### Ejercicio {last} · De s a b [1 pt]" in blank
    assert "$a = 3$ y $s = 0.6$" in blank
    master = nbformat.read(extended / "solutions" / "es" / f"{lesson}.ipynb", 4)
    [progress] = [cell for cell in master.cells if "import progress" in cell.source]
    assert progress.outputs[0].data["text/plain"].splitlines()[-1].startswith("De s a b")

    for student, b, total in [
        ("right", 7.5, "sum(map(abs, map(int.__sub__, p, q)))"),
        ("wrong", 4.8, 7),
    ]:
        folder = extended / "class" / student
        folder.mkdir(parents=True)
        (folder / "a.ipynb").write_text(blank.replace('"b = ..."', f'"b = {b}"'), "utf-8")
        (folder / "b.ipynb").write_text(new.replace("return ...", f"return {total}"), "utf-8")
    run(["grade", "class", "--out", "graded", "--only", "06", "--only", "20"], extended)
    grades = pd.read_csv(extended / "graded" / "grades.csv")
    assert (grades.extra_solve_for_b.tolist(), grades.manhattan.tolist()) == ([1, 0], [2, 0])
    feedback = (extended / "graded/feedback/wrong/feedback.html").read_text("utf-8")
    assert "De s a b" in feedback
    assert "Dividiste por a." in feedback


@pytest.mark.slow
def test_the_tests_need_no_edit_for_the_added_exercise_and_lesson(extended):
    tests = [
        "lessons",
        "exercises",
        "test_messages.py",
        "kit/test_notebooks.py",
        "kit/test_handout.py",
    ]
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-qx",
        "-m",
        "not slow",
        *(f"tests/{x}" for x in tests),
    ]
    environment = os.environ | {"PYTHONPATH": str(extended)}
    done = subprocess.run(command, cwd=extended, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout.decode()
