"""What users stored in each released format still opens whole. Never regenerate these archives.

Each holds two simulated students' answered notebooks with the points that they earned, and a
grading folder of lesson 5 with one manual mark and comment.
"""

import sys
from zipfile import ZipFile

import pandas as pd
import pytest

ISOLATION = [] if sys.platform == "linux" else ["--no-isolation"]


@pytest.fixture(params=["format_1"])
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


def test_stored_work_exports_and_regrades_to_the_same_points(stored, command, kit):
    graded = stored / "graded"
    assert command("export", graded).exit_code == 0
    assert_marks_are_there(graded)

    result = command("grade", stored / "class", "--out", graded, "--kit", kit, *ISOLATION)
    assert result.exit_code == 0, result.output
    grades = assert_marks_are_there(graded)
    earned = pd.read_csv(stored / "class" / "expected_points.csv", index_col="student")
    earned = earned.loc[:, "pending":].drop(columns="pending").dropna(axis="columns")
    assert earned.shape[1] >= 60
    assert grades[earned.columns].to_dict() == earned.to_dict()
