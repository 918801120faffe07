"""What users stored in each format still opens whole. Never regenerate these archives.

Each holds two simulated students' answered notebooks with the points that they earned, and a
grading folder of lesson 5 with one manual mark and comment.
"""

import json
import runpy
from pkgutil import resolve_name
from zipfile import ZipFile

import pandas as pd
import pytest
from traitlets.config import Config

from course_kit.tutor import Choice
from course_lib.course import COURSE


@pytest.fixture(params=["format_1", "format_2"])
def stored(request, kit, tmp_path):
    with ZipFile(kit / "solutions" / "stored" / f"{request.param}.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def assert_marks_are_there(graded):
    grades = pd.read_csv(graded / "grades.csv", index_col="student")
    assert grades.silhouette_written["simulated_003"] == 1.5
    page = graded / "feedback" / "simulated_003" / "feedback.html"
    assert "Falta el ejemplo." in page.read_text(encoding="utf-8")
    return grades


def test_stored_work_exports_and_regrades_no_lower(stored, command, kit):
    graded = stored / "graded"
    was = json.loads((graded / "grading.json").read_bytes())["format"]
    assert command("export", graded).exit_code == 0
    assert_marks_are_there(graded)
    config = runpy.run_path(graded / "nbgrader_config.py", {"get_config": Config})["c"]
    assert resolve_name(*config.Autograde.sanitize_preprocessors).__name__ == "Refuse"

    result = command("grade", stored / "class", "--out", graded, "--kit", kit)
    assert result.exit_code == 0, result.output
    grades = assert_marks_are_there(graded)
    earned = pd.read_csv(stored / "class" / "expected_points.csv", index_col="student")
    earned = earned.loc[:, "pending":].drop(columns="pending").dropna(axis="columns")
    assert earned.shape[1] >= 60
    gained = grades.loc[earned.index, earned.columns] - earned
    assert (gained >= 0).all(axis=None)
    # Format 1's wrong choices have one wrong part, and the other parts now earn their share.
    risen = gained.columns[gained.any()]
    assert any(risen) == (was == 1)
    assert all(isinstance(COURSE.exercises[id], Choice) for id in risen)


@pytest.mark.parametrize("stored", ["format_1"], indirect=True)
def test_a_folder_regrades_from_the_uploads_that_it_holds(stored, command, kit):
    graded, late = stored / "graded", stored / "late" / "simulated_003"
    assert command("export", graded).exit_code == 0
    before = assert_marks_are_there(graded)
    late.mkdir(parents=True)
    (late / "05_silhouette.ipynb").write_bytes(
        (kit / "notebooks/es/05_silhouette.ipynb").read_bytes()
    )

    result = command("grade", late.parent, "--out", graded, "--kit", kit)
    assert "Notebooks: 2 graded" in result.output, result.output
    after = assert_marks_are_there(graded)
    pd.testing.assert_frame_equal(after.drop(columns="notes"), before.drop(columns="notes"))


@pytest.mark.parametrize("stored", ["format_1"], indirect=True)
def test_format_1_gets_back_the_lessons_that_its_last_run_left_out(stored, command):
    graded = stored / "graded"
    manifest = json.loads((graded / "grading.json").read_bytes())
    manifest["lessons"] = {"06_other": manifest["lessons"].pop("05_silhouette")}
    (graded / "grading.json").write_text(json.dumps(manifest))
    assert command("export", graded).exit_code == 0
    grades = pd.read_csv(graded / "grades.csv", index_col="student")
    assert grades["05_silhouette/silhouette_written"]["simulated_003"] == 1.5
    assert list(grades.max_score) == [36, 36]
