"""Notebooks that students already have grade the same after their lesson's text is rewritten."""

import json
from copy import deepcopy
from zipfile import ZipFile

import nbformat
import pandas as pd
import pytest

from course_kit.build.student import student_version
from course_kit.submission.lesson import Lesson
from course_kit.submission.matching import Match
from course_kit.submission.reading import parse_notebook
from course_kit.submission.repair import repairs
from course_lib.course import COURSE

WORDS = "A mean can hide a negative silhouette."


def rewritten(master, words="Nothing here reads as it did"):
    """Half the prose is replaced and half is added to. Plots and set-up cells change too."""
    master = deepcopy(master)
    for n, cell in enumerate(master.cells[1:]):
        role = cell.metadata.get("nbgrader", {})
        if cell.cell_type == "code" and not (role.get("solution") or role.get("grade")):
            cell.source += f"\nchanged = {words!r}"
        elif not role:
            cell.source = f"{cell.source * (n % 2)}\n\n{words}, in cell {n}."
        if not role and n % 3:
            cell.id = f"new-{n}-{len(words)}"
    return master


def match(notebook, master):
    blank = parse_notebook(student_version(master, COURSE))
    name = master.metadata.course.lesson
    return Match(parse_notebook(notebook), Lesson(name, COURSE, blank, parse_notebook(master)))


@pytest.fixture(scope="module")
def stored(kit):
    """The answered notebooks of version 1.0.0, by their path."""
    with ZipFile(kit / "solutions/stored/format_1.zip") as archive:
        names = [n for n in archive.namelist() if n.startswith("class/") and n.endswith(".ipynb")]
        return {name: json.loads(archive.read(name)) for name in names}


def with_written(notebook, text):
    notebook = deepcopy(notebook)
    [cell] = [cell for cell in notebook["cells"] if cell["id"].endswith("_written")]
    cell["source"] = text
    return notebook


def test_a_stored_notebooks_own_writing_is_its_answers_and_no_more(stored, notebooks):
    assert len(stored) == 16
    for notebook in stored.values():
        stamp = notebook["metadata"]["course"]
        master = rewritten(notebooks["solutions", stamp["lang"], stamp["lesson"]])
        for text in ("", WORDS):
            found = match(with_written(notebook, text), master)
            own = [cell for i, cell in enumerate(found.cells) if found.is_own(i)]
            assert [cell.source for cell in own if not cell.nbgrader.get("solution")] == []
            assert [written.text for written in found.written.values()] == [text]
            assert repairs(found) == []


@pytest.mark.parametrize("lang", ["en", "es"])
def test_a_blank_of_any_later_build_holds_no_work(notebooks, lang):
    master = notebooks["solutions", lang, "05_silhouette"]
    blank = student_version(rewritten(master, "These words were never released"), COURSE)
    assert match(blank, rewritten(master)).work == []

    at = [cell.id for cell in blank.cells].index("silhouette_written")
    blank.cells[at - 1].source += f"\n\n{WORDS}"  # Typed under the question.
    [written] = match(blank, rewritten(master)).written.values()
    assert WORDS in written.text


def test_they_earn_the_same_points_with_no_review(stored, notebooks, command, kit, tmp_path):
    lesson = "07_choose_and_compare"
    for lang in ("en", "es"):
        (tmp_path / "solutions" / lang).mkdir(parents=True)
        master = rewritten(notebooks["solutions", lang, lesson])
        nbformat.write(master, tmp_path / "solutions" / lang / f"{lesson}.ipynb")
    with ZipFile(kit / "solutions/stored/format_1.zip") as archive:
        archive.extractall(tmp_path, [name for name in stored if lesson in name])
        earned = pd.read_csv(archive.open("class/expected_points.csv")).filter(like="compare_")
    out = tmp_path / "out"
    result = command("grade", tmp_path / "class", "--out", out, "--kit", tmp_path)
    assert "2 ok, 0 to review" in result.output
    pd.testing.assert_frame_equal(pd.read_csv(out / "grades.csv")[earned.columns], earned)
