"""The simulated class, and the whole way from it to an uploadable worksheet."""

import shutil
import subprocess
import sys
import zipfile
from fractions import Fraction

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook
from typer.testing import CliRunner

from course_kit.errors import CourseError
from course_kit.sample import EXPECTED, write_class
from course_lib.cli import app
from course_lib.course import COURSE

STUDENTS = 6


def command(*arguments):
    program = [sys.executable, "-c", "from course_lib.cli import app; app()"]
    done = subprocess.run([*program, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_this_process(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)))
    assert done.exit_code == 0, done.output
    return done.output


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_the_class_is_the_same_every_time_and_every_notebook_differs(kit, tmp_path, table):
    command(
        "sample-class", tmp_path / "a", "--students", 4, "--kit", kit, "--only", "05_silhouette"
    )
    write_class(tmp_path / "b", 4, kit, COURSE, ["05_silhouette"])
    assert files(tmp_path / "a") == files(tmp_path / "b")
    notebooks = [nbformat.read(path, 4) for path in sorted(tmp_path.glob("a/*/*"))]
    ids = {cell.source for nb in notebooks for cell in nb.cells if cell.id == "student_id"}
    assert len(ids) == 4
    assert [nb.metadata.course.lang for nb in notebooks] == ["es", "en", "es", "en"]
    for notebook in notebooks:
        nbformat.validate(notebook)
        assert not any(word in nbformat.writes(notebook) for word in ("BEGIN ", "seed=", "key="))
    kinds = [row["kind"] for row in table(tmp_path / "a" / EXPECTED).values()]
    assert kinds == ["solved", "blank", "partly right", "partly right"]


def test_a_lesson_is_named_by_its_number_as_in_grade(kit, tmp_path):
    write_class(tmp_path, 1, kit, COURSE, ["02"])
    assert [path.name for path in tmp_path.glob("*/*.ipynb")] == ["02_vat.ipynb"]


def test_nothing_is_written_over_or_guessed(kit, tmp_path):
    with pytest.raises(CourseError, match="--kit"):
        write_class(tmp_path / "a", 1, tmp_path, COURSE)
    with pytest.raises(CourseError, match="No lesson '5'"):
        write_class(tmp_path / "a", 1, kit, COURSE, ["5"])
    (tmp_path / "thesis.tex").write_text("")
    with pytest.raises(CourseError, match="not empty"):
        write_class(tmp_path, 1, kit, COURSE)


@pytest.fixture(scope="module")
def graded(kit, tmp_path_factory):
    """A class of every lesson, graded from a Moodle ZIP."""
    folder = tmp_path_factory.mktemp("simulated")
    source = write_class(folder / "class", STUDENTS, kit, COURSE, moodle=True)
    isolation = [] if sys.platform == "linux" else ["--no-isolation"]
    command("grade", source, "--out", folder / "out", "--kit", kit, *isolation)
    shutil.copy(folder / "out/grades.csv", folder / "before_marking.csv")
    return folder


def test_grade_gives_exactly_the_points_earned(graded, table):
    expected, given = table(graded / "class" / EXPECTED), table(graded / "before_marking.csv")
    solved, blank, *others = expected.values()
    assert float(solved["score"]) == float(solved["max_score"]) - float(solved["pending"])
    assert (blank["score"], blank["pending"]) == ("0", "0")
    assert any(0 < float(row["score"]) < float(solved["score"]) for row in others)
    assert list(given) == list(expected)
    for student, row in expected.items():
        del row["kind"], row["language"], given[student]["notes"]
        assert given[student] == row | {"status": "ok"}


def test_the_report_names_the_declared_mistakes(graded):
    report = BeautifulSoup((graded / "out/report.html").read_bytes(), "html.parser")
    shown = {cell.text for cell in report.select(".mistakes td:nth-child(2)")}
    declared = {m.message.replace("`", "") for e in COURSE.exercises.values() for m in e.mistakes}
    assert len(shown & declared) >= 3


def test_feedback_holds_nothing_from_the_masters(graded, kit):
    pages = [BeautifulSoup(p.read_bytes(), "html.parser") for p in graded.glob("out/feedback/*/*")]
    assert sorted(page.html["lang"] for page in pages) == ["en"] * 3 + ["es"] * 3
    secret = set()
    for path in kit.glob("solutions/??/*.ipynb"):
        public = nbformat.read(kit / "notebooks" / path.parent.name / path.name, 4)
        for ours, theirs in zip(nbformat.read(path, 4).cells, public.cells, strict=True):
            lines = set(ours.source.splitlines()) - set(theirs.source.splitlines())
            secret |= {line.strip() for line in lines if len(line.strip()) > 25}
    assert secret
    for page in pages:
        for own_answer in page.select("pre:not(.written)"):
            assert "check(" not in own_answer.extract().text
        text = page.text
        assert not [line for line in secret if line in text]


def test_marks_reach_the_worksheet_only_once_given(graded, table):
    out, expected = graded / "out", list(table(graded / "class" / EXPECTED).values())
    arguments = ("export", out, "--moodle", graded / "class/moodle_worksheet.csv")

    def exported():
        return [row["Grade"] for row in table(out / "export/moodle_grades.csv").values()]

    assert "await marking" in in_this_process(*arguments)
    assert len(exported()) == sum(row["pending"] == "0" for row in expected)

    with Gradebook(f"sqlite:///{out / 'gradebook.db'}") as gradebook:
        for student in gradebook.students:
            for notebook in (n for work in student.submissions for n in work.notebooks):
                for grade in notebook.grades:
                    if grade.auto_score is None:
                        grade.manual_score, grade.needs_manual_grade = grade.max_score, False
                for comment in notebook.comments:
                    comment.manual_comment = "¡Bien <b>pensado</b>!"
        gradebook.db.commit()
    assert f"Final grades: {STUDENTS} of {STUDENTS}." in in_this_process(*arguments)
    for grade, row in zip(exported(), expected, strict=True):
        share = (Fraction(row["score"]) + Fraction(row["pending"])) / Fraction(row["max_score"])
        assert abs(Fraction(grade) - 100 * share) <= Fraction(1, 200)
    assert exported()[:2] == ["100.00", "0.00"]
    with zipfile.ZipFile(out / "export/moodle_feedback.zip") as archive:
        assert len(archive.namelist()) == STUDENTS
        assert "¡Bien &lt;b&gt;pensado" in archive.read(archive.namelist()[0]).decode()
