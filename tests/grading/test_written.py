"""A written answer that exists reaches the marker, wherever the student put it."""

import json
import shutil

import pytest

from course_kit.build.bundle import release
from course_kit.mark.desk import MarkingDesk
from course_kit.mark.files import files_of
from course_kit.mark.names import StudentNames
from course_kit.submission.lesson import Lesson
from course_kit.submission.matching import Match
from course_kit.submission.reading import parse_notebook, read_notebook
from course_lib.course import COURSE

WRITTEN, ANSWER = "silhouette_written", "silhouette_lecture_answer"
STUB = "*Double-click here and write your answer.*"
WORDS = "No, it is only a mean"


def reword_question(nb):
    question = nb.cells[nb.at(WRITTEN) - 1]
    question.update(id="0123456789ab", source=question["source"] + " Explian.")


def at_end(source, kind="code"):
    return lambda nb: nb.add(nb.cells[-1]["id"], source, kind)


def file(name, content):
    return lambda nb: nb.beside.update({name: content})


def other_copy(nb):
    nb.set(WRITTEN, WORDS)
    kept = nb.delete(ANSWER), nb.delete("silhouette_a_answer")
    nb.beside["text.ipynb"] = nb.text()
    nb.cells[:] = [cell for cell in nb.cells if cell["id"] != WRITTEN]
    for cell, test in zip(kept, ("silhouette_lecture", "silhouette_a"), strict=True):
        nb.cells.insert(nb.at(test), cell)


IN_PLACE = {
    "new_cell": lambda nb: nb.add(WRITTEN, WORDS, "markdown"),
    "comment": lambda nb: nb.add(WRITTEN, f"# {WORDS}"),
    "code": lambda nb: nb[WRITTEN].update(cell_type="code", source=WORDS),
    "reworded": lambda nb: (reword_question(nb), nb.set(WRITTEN, WORDS)),
    "with_a_file": lambda nb: (nb.set(WRITTEN, WORDS), nb.beside.update({"a.pdf": "%PDF"})),
}
ELSEWHERE = {
    "end": at_end(WORDS, "markdown"),
    "raw": at_end(WORDS, "raw"),
    "above": lambda nb: nb.add(nb.cells[nb.at(WRITTEN) - 2]["id"], WORDS, "markdown"),
    "top": lambda nb: nb.add("student_id", WORDS, "markdown"),
    "in_the_question": lambda nb: nb.append(nb.cells[nb.at(WRITTEN) - 1]["id"], WORDS + " Ya."),
    "string": at_end(f'answer = """\n{WORDS}\n"""'),
    "printed": at_end(f"print('{WORDS}')"),
    "not_python": at_end(f"{WORDS}, and it's 0.6."),
    "markdown_magic": at_end(f"%%markdown\n{WORDS}."),
    "in_another_answer": lambda nb: nb.append(ANSWER, f"# {WORDS}"),
    "in_the_last_cell": lambda nb: nb.append(nb.cells[-2]["id"], f"# {WORDS}"),
    "text_file": file("mine/respuesta.TXT", WORDS.encode("utf-8-sig")),
    "online_text": file("onlinetext.html", f"<p>{WORDS}</p><script>1</script>"),
    "new_notebook": file("r.ipynb", json.dumps({"cells": [{"source": WORDS}]})),
    "other_copy": other_copy,
}
FILES = {"docx": "written answer.docx", "photo": "IMG_1.HEIC", "svg": "a](x.svg"}
EMPTY = {
    "untouched": lambda nb: None,
    "reworded_blank": reword_question,
    "short_comment": lambda nb: nb.append(ANSWER, "# mean of all nine"),
    "commented_out": lambda nb: nb.append(ANSWER, "# s = [x for x in s if x is not None or x]"),
    "own_code": at_end("%pip install one two three\nimport math\nprint('a, b:', math.e)"),
    "checked": at_end(
        'from course_lib import check_notebook; check_notebook("05_silhouette.ipynb")'
    ),
    "data": lambda nb: nb.beside.update({"a.csv": "1,2", "a.py": "x = 1", "empty.docx": ""}),
    "nbgrader_submit": lambda nb: nb.beside.update(
        {"timestamp.txt": "2027-03-14 10:20:30.123456 UTC", "submission_secret.txt": "9f" * 64}
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("written")


@pytest.fixture(scope="module")
def graded(folder, solved, run):
    files = {case: file(name, b"\x00\xff") for case, name in FILES.items()}
    for name, edit in (IN_PLACE | ELSEWHERE | EMPTY | files).items():
        notebook = solved(name)
        notebook.set(WRITTEN, STUB)
        edit(notebook)
        notebook.hand_in(folder / "class" / name)
    return run(folder)


def shown(folder, name):
    """The text that the marker has above the score box of the written answer."""
    (path,) = (folder / "out" / "autograded" / name).glob("*/05_silhouette.ipynb")
    return next(cell.source for cell in read_notebook(path).cells if WRITTEN in cell.ids)


@pytest.mark.parametrize("name", IN_PLACE | ELSEWHERE)
def test_the_marker_gets_the_text(graded, folder, name):
    row = graded.rows[name]
    assert WORDS in shown(folder, name) and WORDS in graded.lesson[name].exercises[-1].answer
    assert (row.score, row.pending, row.status) == (16, 2, "ok" if name in IN_PLACE else "review")


@pytest.mark.parametrize("name", FILES)
def test_the_marker_gets_the_file(graded, folder, name):
    row = graded.rows[name]
    assert (row.pending, row.status) == (2, "review") and FILES[name] in " ".join(row.notes)
    with MarkingDesk(folder / "out", "") as desk:
        files = dict(files_of(desk.works(name)["05_silhouette"], StudentNames(desk, True)).values())
    assert files[FILES[name]].read_bytes() == b"\x00\xff"


@pytest.mark.parametrize("name", EMPTY)
def test_with_nothing_that_could_be_it_the_answer_gets_0(graded, name):
    row = graded.rows[name]
    assert (row.score, row.pending, row.status) == (16, 0, "ok"), row.notes


@pytest.mark.slow
def test_the_bundles_own_files_are_not_taken_for_an_answer(tmp_path, kit, solved, run):
    """A student may zip the whole folder that they extracted."""
    release(kit, COURSE, tmp_path / "bundle.zip", only=["05"])
    notebook = solved()
    notebook.set(WRITTEN, STUB)
    for name, guide in (("ana", ""), ("bob", WORDS)):
        shutil.unpack_archive(tmp_path / "bundle.zip", tmp_path / "class" / name)
        notebook.hand_in((folder := tmp_path / "class" / name / COURSE.name) / "en")
        with (folder / "README.md").open("a") as file:
            file.write(guide)
    summary = run(tmp_path, kit=kit, only=["05"])
    assert [(row.score, row.pending) for row in summary.grades] == [(16, 0), (16, 2)]


def test_a_file_that_changes_after_it_was_marked_changes_the_answer(tmp_path, solved, run):
    notebook, answers = solved(), set()
    notebook.set(WRITTEN, STUB)
    for content in (b"one", b"two"):
        notebook.beside["a.docx"] = content
        notebook.hand_in(tmp_path / "class" / "ana")
        answers.add(run(tmp_path).lesson["ana"].exercises[-1].answer)
    assert len(answers) == 2


@pytest.mark.parametrize("lang", ["en", "es"])
def test_no_lessons_own_text_or_solution_is_taken_for_an_answer(kit, solved, blank, lang):
    for path in sorted(kit.glob(f"notebooks/{lang}/0[1-9]*.ipynb")):
        notebook, empty = solved(lang=lang, lesson=path.stem), blank(lang, path.stem)
        lesson = Lesson(path.stem, COURSE, read_notebook(path))
        (part,) = lesson.of_kind("written")
        notebook.set(part.id, empty[part.id]["source"])
        assert Match(parse_notebook(notebook.data), lesson).written[part].text == ""
