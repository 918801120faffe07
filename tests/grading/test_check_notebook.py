"""The check that a student runs before uploading."""

import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from course_lib import check_notebook
from course_lib.cli import app


@pytest.fixture(autouse=True)
def forked_kernels(monkeypatch, launch):
    """They start at once. The first test runs in a process of its own, with a plain kernel."""
    monkeypatch.setattr("course_kit.submission.preview.launch_plain", launch)


def test_a_solved_notebook_is_ready_without_the_instructors_tools(tmp_path, solved):
    notebook = solved()
    notebook.add(
        "silhouette_written", f"from course_lib import *; check_notebook({notebook.name!r})"
    )
    notebook.beside["mine.py"] = "VALUE = 0.6148"
    notebook.set("silhouette_lecture_answer", "from mine import VALUE as coefficient")
    notebook.hand_in(tmp_path)
    absent = ["nbgrader", "jupyterlab", "typer", "rich", "jupytext", "landlock", "sqlalchemy"]
    program = (
        f"import os, sys; del os.fork; sys.modules.update(dict.fromkeys({absent}))\n"
        f"import course_lib; print(course_lib.check_notebook({notebook.name!r}))"
    )
    shown = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert shown.startswith("Ready to hand in.") and "✗" not in shown
    assert "with the notebook: mine.py." in shown


@pytest.mark.parametrize("in_an_answer", [False, True])
def test_ones_own_data_is_asked_for_only_if_an_answer_needs_it(tmp_path, solved, in_an_answer):
    notebook = solved(lesson="08_your_data")
    [cell] = [cell for cell in notebook.cells if 'my_file = ""' in cell["source"]]
    notebook.beside["private.csv"] = "x\n1\n"
    notebook.set(cell["id"], cell["source"].replace('""', '"private.csv"'))
    if in_an_answer:
        notebook.append("data_share_answer", "share *= pd.read_csv('private.csv').x[0]")
    notebook.hand_in(tmp_path)
    shown = repr(check_notebook(tmp_path / notebook.name))
    assert shown.startswith("Ready to hand in.") and ("private.csv" in shown) == in_an_answer


def test_the_command_names_what_is_amiss_in_the_notebooks_language(tmp_path, solved, blank):
    notebook = solved("", "es")
    notebook.set("silhouette_written", blank("es")["silhouette_written"]["source"])
    notebook.set("silhouette_lecture_answer", "coefficient = defined_in_a_deleted_cell")
    notebook.delete("silhouette_a")
    notebook.hand_in(tmp_path)
    result = CliRunner().invoke(app, ["check", str(tmp_path / notebook.name)])
    assert result.exit_code == 1 and result.output.count("✗") == 2
    for text in ("Revisa esto", "Falta el RUT", "Está vacía", "NameError", "Se repusieron"):
        assert text in result.output


def test_in_colab_it_checks_the_open_notebook(monkeypatch, tmp_path, solved):
    def request(kind, timeout_sec):
        return {"ipynb": solved().data} if kind == "get_ipynb" else None

    colab = SimpleNamespace(_message=SimpleNamespace(blocking_request=request))
    monkeypatch.setitem(sys.modules, "google", SimpleNamespace(colab=colab))
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    monkeypatch.chdir(tmp_path)
    assert check_notebook("05_silhouette.ipynb").heading == "Ready to hand in."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("other.ipynb", "", "Notebooks here: other.ipynb"),
        ("mine.ipynb", '{"cells": [', "truncated"),
        ("mine.ipynb", '{"cells": [{"source": "1"}]}', "not one of the course's lessons"),
    ],
)
def test_a_file_that_cannot_be_checked_is_explained(monkeypatch, tmp_path, name, content, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(content)
    assert message in check_notebook("mine.ipynb").text


@pytest.mark.parametrize(
    ("cell", "code", "warns", "ready"),
    [
        ("silhouette_lecture_answer", "import hypothesis", True, False),
        ("silhouette_lecture_answer", "import mine", True, False),
        ("student_id", "import json, PIL, sklearn.cluster, mpl_toolkits.mplot3d", False, True),
        (None, "import hypothesis", True, True),
    ],
)
def test_a_package_that_the_kit_does_not_bring_is_pointed_out(
    tmp_path, solved, cell, code, warns, ready
):
    notebook = solved()
    notebook.beside["mine.py"] = "def unused():\n    from hypothesis import given"
    if cell:
        notebook.prepend(cell, code)
    else:
        notebook.add("silhouette_written", code)
    notebook.hand_in(tmp_path)
    card = check_notebook(tmp_path / notebook.name)
    assert re.findall(r"may not have the package (\w+)", card.text) == ["hypothesis"] * warns
    assert (card.heading == "Ready to hand in.") is ready
