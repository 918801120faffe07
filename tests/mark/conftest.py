"""One small simulated class, graded once. Each test marks a copy of it."""

import csv
import io
import json
import shutil
import signal
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from typer.testing import CliRunner

from course_kit.grade import publish
from course_kit.mark.actions import carry_out
from course_kit.mark.answers import Share, seen
from course_kit.mark.desk import MarkingDesk
from course_kit.mark.names import StudentNames
from course_kit.mark.views import Views
from course_lib.cli import app
from course_lib.course import COURSE
from tests.grading.conftest import blank, grade_into, launch, small_kit, solved  # noqa: F401

LESSON, WRITTEN = "05_silhouette", "silhouette_written"
TWICE = "silhouette_lecture_answer"
MASTERS = {
    "en": "It is a mean.\n- [1.5 pt] Says that a mean hides $s<0$.\n- [0.5 pt] Looks at the plot.",
    "es": "Es un promedio.\n\n- [1.5 pt] Dice que esconde $s<0$.\n- [0.5 pt] Mira el gráfico.",
}
SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501
ANSWERS = {
    "Ana Soto": f"A **mean** hides $s<b$ points. {SCRIPT} [go](javascript:window.ran=1)\n\n"
    "![mine](attachment:a.png) Signed: SOTO, ana (20123456-7)",
    "Beto Paz": "No, it is  a mean.",
    "Carla Ruiz": "No, it is a mean.\n",
    "Dani Vera": '=HYPERLINK("http://a.example"); año ≤ 1\n-1 is noise',
}


@pytest.fixture(scope="session")
def one_lesson(small_kit):  # noqa: F811
    root = small_kit()
    for lang, source in MASTERS.items():
        path = root / "solutions" / lang / f"{LESSON}.ipynb"
        master = json.loads(path.read_bytes())
        next(cell for cell in master["cells"] if cell["id"] == WRITTEN)["source"] = source
        path.write_text(json.dumps(master))
    return root


@pytest.fixture(scope="session")
def graded(tmp_path_factory, solved, grade_into):  # noqa: F811
    """Carla works in Spanish, Dani has a review, Eli's file is cut short and Fabi's is a PDF."""
    root = tmp_path_factory.mktemp("class")
    for place, (name, answer) in enumerate(ANSWERS.items()):
        notebook = solved(f"2{place}.123.456-7", "es" if name == "Carla Ruiz" else "en")
        notebook.set(WRITTEN, answer)
        if name == "Ana Soto":
            notebook[WRITTEN]["attachments"] = {"a.png": {"image/png": PIXEL}}
        if name == "Dani Vera":
            notebook.name = "Dani_tarea.ipynb"
            copy = f"{notebook[TWICE]['source']}\nme = 'Dani Vera'"
            notebook.paste(TWICE, TWICE, copy)
            notebook.set("silhouette_reading_answer", "reading = 'z'")
            notebook.beside["Dani.svg"] = SCRIPT
        notebook.hand_in(root / "class" / name)
    pdf = io.BytesIO()
    Figure().text(0.1, 0.8, "a = 1.5, b = 4, s = 0.625").figure.savefig(pdf, format="pdf")
    for name, file, content in [
        ("Eli Pino", f"{LESSON}.ipynb", notebook.text()[:7000].encode()),
        ("Fabi Mora", "Fabi's work.pdf", pdf.getvalue()),
    ]:
        (root / "class" / name).mkdir()
        (root / "class" / name / file).write_bytes(content)
    grade_into(root / "class", root / "out")
    return root


@pytest.fixture
def out(graded, tmp_path):
    name = "graded 100% #1" + "?" * (sys.platform != "win32")
    return shutil.copytree(graded / "out", tmp_path / name)


@pytest.fixture
def results(out):
    """What the files say now. With `fresh`, after writing them again."""

    def read(student, fresh=True):
        if fresh:
            publish(out, COURSE)
        with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            (row,) = (row for row in csv.DictReader(file) if row["student"] == student)
        html = (out / "feedback" / student / "feedback.html").read_text(encoding="utf-8")
        page = BeautifulSoup(html, "html.parser")
        return SimpleNamespace(**row, page=page, text=" ".join(page.body.text.split()))

    return read


class Marker:
    """Makes the requests that the page makes."""

    def __init__(self, desk):
        self.desk, self.views = desk, Views(desk, Share(), StudentNames(desk, False))

    def send(self, **request):
        request = {"id": uuid.uuid4().hex, "lesson": LESSON, **request}
        carry_out(self.desk, request)
        return request

    def sees(self, student, exercise=WRITTEN):
        self.desk.refresh()
        state = seen(self.desk, self.desk.works(student)[LESSON], exercise)
        return [{"student": self.desk.numbers[student], "seen": state}]

    def mark(self, student, points="", met=None, comment="", exercise=WRITTEN, **more):
        mark = {"points": points, "met": met, "comment": comment, "exercise": exercise}
        return self.send(do="mark", **{"answers": self.sees(student, exercise), **mark, **more})

    def items(self, student):
        self.desk.refresh()
        who = f"Student {self.desk.numbers[student]}"
        return [item for item in self.views.queue()["items"] if item["who"] == who]

    def settle(self, item, button=0):
        return self.send(do="settle", item=item["id"], version=item["version"], button=button)


@pytest.fixture
def marker(out):
    with ExitStack() as stack:
        yield lambda who="prof": Marker(stack.enter_context(MarkingDesk(out, who)))


@pytest.fixture(scope="session")
def command():
    def run(*words):
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        return result.exit_code, result.output

    return run


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serve(out, *options):
        words = [sys.executable, "-m", "course_lib.cli", "mark", out, "--no-browser", "--port=0"]
        with subprocess.Popen([*words, *options], stdout=subprocess.PIPE, text=True) as server:
            try:
                server.address = server.stdout.readline().split()[-1]
                server.stop = lambda: (server.send_signal(signal.SIGINT), server.wait(60))[1]
                yield server
            finally:
                server.kill()

    return serve
