"""One week of the course, through the programs that people start, on Windows, macOS or Linux.

`.ci/wine` sets WINE_PYTHON: the test and its browser stay on Linux, and the programs are Windows'.
"""

import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from zipfile import ZipFile

import nbformat
import pandas as pd
import psutil
import pytest
import urllib3
from playwright.sync_api import expect

from tests.widgets.lab import Lab

pytestmark = [pytest.mark.slow, pytest.mark.install, pytest.mark.browser]

WINE = ["wine"] if "WINE_PYTHON" in os.environ else []
PYTHON = [*WINE, os.environ.get("WINE_PYTHON", sys.executable)]
WINDOWS = bool(WINE) or os.name == "nt"
BATCH = [*WINE, "cmd", "/c", r".\start-es-windows.bat"]
LAUNCHER = BATCH if WINDOWS else ["./start-es-mac.command"]
COMMAND = [*PYTHON, "-m", "course_lib.cli"]
LESSON = "05_silhouette.ipynb"
PATIENCE = 240_000  # Milliseconds. Wine is slow.


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "data"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # What Windows gives a pipe.
    (tmp_path / "Mis ramos, año 2").mkdir()
    monkeypatch.chdir(tmp_path / "Mis ramos, año 2")
    return tmp_path / "Mis ramos, año 2"


@contextmanager
def started(words, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with psutil.Popen(words, encoding="utf-8", errors="replace", **pipes, **options) as program:
        try:
            yield program
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*program.children(recursive=True), program]:
                    process.kill()


def run(*words, status=0):
    with started([*COMMAND, *map(str, words)]) as program:
        said = program.communicate()[0]
    assert program.returncode == status and "Traceback" not in said, said
    return said


def address_of(server):
    """The address and the token that it prints, once it answers there."""
    said = ""
    while not (found := re.search(r"(http://127[\d.:]+/)\S*token=([\w-]+)", said)):
        line = server.stdout.readline()
        assert line, said
        said += line
    threading.Thread(target=server.stdout.read, daemon=True).start()  # A full pipe would stop it.
    retrying = urllib3.Retry(connect=10, backoff_factor=0.2)
    urllib3.request("GET", found[0], retries=retrying, timeout=120, redirect=False)
    return found.groups()


def answer_in_the_bundle(bundle, browser):
    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        options = ["--no-browser", "--expose-app-in-browser", f"--port={free.getsockname()[1]}"]
    with started([*LAUNCHER, *options], cwd=bundle) as server:
        lab = Lab(browser, address_of(server))
        try:
            lab.context.set_default_timeout(PATIENCE)
            lab.show(LESSON)
            lab.set_source("student_id", lab.sources()["student_id"].replace('""', '"20123456-7"'))
            lab.set_source("silhouette_written", "Según mi gráfico, s ≤ 0 en un punto.")
            lab.run_all()
            lab.fill("silhouette_lecture", "0,6148")
            lab.settle()
            last_step = lab.cell(lab.index("widgets.hand_in"))
            last_step.get_by_role("button", name="Guardar y").click()
            expect(last_step).to_contain_text("✓ La corregirá", timeout=PATIENCE)
        finally:
            lab.context.close()
            urllib3.request("POST", f"{lab.url}api/shutdown?token={lab.token}")
        assert server.wait(120) == 0
    return bundle / "es" / LESSON


def troublesome(kit):
    """Right answers under the master's id, around cells that Windows treats in its own way."""
    notebook = nbformat.read(kit / "notebooks" / "es" / LESSON, 4)
    master = nbformat.read(kit / "solutions" / "es" / LESSON, 4)
    answers = {c.id: c.source for c in master.cells if re.search("_answer$|^student_id$", c.id)}
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    at = [cell.id for cell in notebook.cells].index("silhouette_lecture_answer")
    notebook.cells[at].source = "coefficient = float(open('/content/año.csv').read().strip('✓'))"
    notebook.cells.insert(at, nbformat.v4.new_code_cell("while True: pass"))
    return nbformat.writes(notebook)


def test_a_week_from_the_bundle_to_the_exported_grades(kit, folder, browser):
    run("release", "--out", "lecciones.zip", "--lang", "es", "--only", "05", "--kit", kit)
    with ZipFile("lecciones.zip") as archive:
        archive.extractall()
    (folder / "cluster-course" / "start-es-mac.command").chmod(0o755)  # As the Finder would.
    answered = answer_in_the_bundle(folder / "cluster-course", browser)
    said = run("check", answered.relative_to(folder), status=1)
    assert re.search("coeficiente de silueta +✓", said) and "✗ Sin responder" in said

    with ZipFile("entregas.zip", "w") as archive:
        archive.write(answered, f"Łucja Muñoz_12_assignsubmission_file/{LESSON}")
        files = {LESSON: troublesome(kit), "año.csv": "0.6148✓", "aux.py": "", "¿qué?: 1./a": ""}
        for name, content in files.items():
            archive.writestr(f"Beto Paz Jr._13_assignsubmission_file/{name}", content)
    grade = ["grade", "entregas.zip", "--out", "notas", "--only", "05", "--kit", kit]
    if WINDOWS or sys.platform != "linux":
        assert re.search("docker compose.*--no-isolation", run(*grade, status=1), re.DOTALL)
    grade += ["--no-isolation", "--cell-timeout", "10"]
    assert "2 graded" in run(*grade)
    scores = pd.read_csv("notas/grades.csv", index_col="student").score
    assert scores.to_dict() == {"Beto Paz Jr._13": 16, "Łucja Muñoz_12": 1}

    with started([*COMMAND, "mark", "notas", "--no-browser", "--port=0"]) as server:
        page = browser.new_page()
        page.goto("{}?token={}".format(*address_of(server)))
        expect(page.locator("#answer")).to_contain_text("s ≤ 0", timeout=60_000)
        for key in ("1", "2", "3", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#to-mark")).to_be_empty(timeout=60_000)
        expect(page.locator("#state")).to_have_text("All saved", timeout=60_000)
        page.close()

    export = ["export", "notas"]
    if WINDOWS:
        like_excel = "file = open('notas/grades.csv'); print(flush=True); input()"
        with started([*PYTHON, "-c", like_excel]) as excel:
            excel.stdout.readline()
            assert re.search(r"grades\.csv.*close it and run again", run(*export, status=1))
            excel.communicate("\n")
    run(*export)
    final = pd.read_csv("notas/export/final_grades.csv", index_col="name").grade
    assert final.to_dict() == {"Beto Paz Jr.": 88.89, "Łucja Muñoz": 16.67}  # 16 and 3 of 18.
