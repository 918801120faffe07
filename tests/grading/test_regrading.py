"""Second runs: what is graded again, and what is kept."""

import json
import shutil
import sqlite3
from dataclasses import replace

import pytest
from nbgrader.api import Gradebook

from course_kit.errors import CourseError
from course_kit.grade import load_results, masters
from course_kit.grade.folder import Manifest
from course_lib.course import COURSE

LESSON, WRITTEN = "05_silhouette", "silhouette_written"
LECTURE, ANSWER = "silhouette_lecture", "silhouette_lecture_answer"


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, solved, run):
    folder = tmp_path_factory.mktemp("first")
    for name in ("ana", "bob"):
        solved(name).hand_in(folder / "class" / name)
    run(folder)
    return folder


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "a copy? 100% {1} [sí]")


@pytest.fixture
def gradebook(folder):
    """The folder's gradebook through nbgrader's own interface, as formgrader uses it."""
    from course_kit.nbgrader_api.assignments import database_url

    with Gradebook(database_url(folder / "out")) as gradebook:
        yield gradebook


def mark(gradebook, student, score, comment=None):
    grade = gradebook.find_grade(WRITTEN, LESSON, LESSON, student)
    grade.manual_score, grade.needs_manual_grade = score, False
    gradebook.find_comment(WRITTEN, LESSON, LESSON, student).manual_comment = comment
    gradebook.db.commit()


def edit_masters(kit, edit):
    for path in kit.glob("solutions/*/*.ipynb"):
        notebook = json.loads(path.read_bytes())
        edit(notebook["cells"], {cell["id"]: cell for cell in notebook["cells"]})
        path.write_text(json.dumps(notebook))


def test_nbgrader_reads_the_same_scores(folder, gradebook, run):
    row, submission = run(folder).rows["ana"], gradebook.find_submission(LESSON, "ana")
    assert (submission.score, submission.max_score) == (row.score, row.max_score)
    assert row.score == row.max_score - row.pending and submission.needs_manual_grade


def test_only_a_changed_submission_is_graded_again(folder, solved, run, lost):
    before = {path: path.read_bytes() for path in folder.glob("class/ana/*")}
    assert run(folder).graded == 0
    notebook = solved("bob")
    notebook.set(ANSWER, "coefficient = 0")
    notebook.delete(LECTURE)
    notebook.hand_in(folder / "class" / "bob")
    summary = run(folder)
    assert (summary.graded, summary.unchanged, lost(summary.lesson["bob"])) == (1, 1, {LECTURE})
    assert before == {path: path.read_bytes() for path in folder.glob("class/ana/*")}


def test_an_unchanged_class_is_not_read_again_until_something_is_lost(folder, run, monkeypatch):
    first = run(folder)
    with monkeypatch.context() as patch:
        patch.setattr("course_kit.grade.worker.sort_history", None)
        again = run(folder)
    assert (again.unchanged, again.grades) == (2, first.grades)
    shutil.rmtree(folder / "out" / "autograded" / "ana")
    assert run(folder).graded == 1


def test_a_changed_key_regrades_everyone(folder, small_kit, run, lost):
    kit = small_kit()

    def other_key(_cells, by_id):
        test = by_id["silhouette_reading"]
        test["source"] = "".join(test["source"]).replace('"P": "c"', '"P": "a"')

    run(folder)  # From now on, this is where the class is expected.
    edit_masters(kit, other_key)
    shutil.rmtree(folder / "class" / "bob")  # His earlier upload is graded again.
    summary = run(folder, kit=kit)
    assert lost(summary.lesson["ana"]) == lost(summary.lesson["bob"]) == {"silhouette_reading"}
    assert "earlier upload" in summary.rows["bob"].notes[0]


@pytest.mark.parametrize(
    "name", ["lib/exercises/lesson.py", "lib/tables/vinos.csv", "site/seaborn-1.0.dist-info"]
)
def test_the_fingerprint_follows_code_data_and_packages(tmp_path, monkeypatch, one_lesson, name):
    master, file = masters.load_masters(one_lesson, COURSE)[LESSON], tmp_path / name
    file.parent.mkdir(parents=True)
    monkeypatch.setattr(type(COURSE), "folders", [tmp_path / "lib"])
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(masters, "_machine_digest", masters._machine_digest.__wrapped__)
    before = master.fingerprint()
    file.write_text("1")
    assert master.fingerprint() != before
    file.unlink()
    assert master.fingerprint() == before


def test_a_key_that_was_changed_but_not_built_is_refused(folder, kit, small_kit, run):
    copy = small_kit()
    shutil.copytree(kit / "solutions" / "src", copy / "solutions" / "src")
    shutil.copy(kit / "solutions" / "course.toml", copy / "solutions")
    assert run(folder, kit=copy).unchanged == 2
    source = copy / "solutions" / "src" / LESSON / "lesson.md"
    source.write_bytes(source.read_bytes().replace(b'"P": "c"', b'"P": "a"'))
    with pytest.raises(CourseError, match="is stale"):
        run(folder, kit=copy)
    assert len(list(load_results(folder / "out"))) == 2


def test_exercises_can_be_added_and_removed(folder, gradebook, small_kit, run):
    kit, before = small_kit(), run(folder).rows["ana"]
    mark(gradebook, "ana", 1)

    def swap(cells, by_id):
        test = by_id[LECTURE]
        test["id"] = test["metadata"]["nbgrader"]["grade_id"] = "renamed"
        test["metadata"]["nbgrader"]["points"] += 4

    edit_masters(kit, swap)
    row = run(folder, kit=kit).rows["ana"]
    assert (row.score, row.max_score) == (before.score + 4 + 1, before.max_score + 4)
    assert gradebook.find_submission(LESSON, "ana").score == row.score

    edit_masters(kit, lambda cells, by_id: cells.remove(by_id[WRITTEN]))
    results = list(load_results(folder / "out"))
    with pytest.raises(CourseError, match=f"no longer has {WRITTEN}, on which you have left marks"):
        run(folder, kit=kit)
    assert list(load_results(folder / "out")) == results  # It can still be marked and exported.
    assert gradebook.find_grade(WRITTEN, LESSON, LESSON, "ana").manual_score == 1


def test_marks_are_guarded_after_a_run_that_stopped_while_registering(
    folder, gradebook, small_kit, run
):
    kit = small_kit()
    run(folder)
    mark(gradebook, "ana", 1)
    replace(Manifest.read(folder / "out"), registered={}, finished=False).write(folder / "out")
    edit_masters(kit, lambda cells, by_id: cells.remove(by_id[WRITTEN]))
    with pytest.raises(CourseError, match=f"no longer has {WRITTEN}"):
        run(folder, kit=kit)


def test_a_deleted_gradebook_is_made_again(folder, run):
    before = run(folder).rows
    (folder / "out" / "gradebook.db").unlink()
    assert run(folder).rows == before


def test_only_the_lessons_graded_need_their_definitions(folder, small_kit, run):
    """The bundle's wheel, which a JupyterHub has, lacks those of the lessons not handed out."""
    kit = small_kit()
    master = kit / "solutions" / "en" / f"{LESSON}.ipynb"
    other = master.read_text("utf-8").replace("silhouette_", "later_").replace(LESSON, "30_later")
    master.with_stem("30_later").write_text(other, "utf-8")
    assert run(folder, kit=kit, only=["05"]).rows["ana"].score == 16
    with pytest.raises(CourseError, match=r"30_later checks later_a, .* library does not have"):
        run(folder, kit=kit, only=["30"])


def test_marks_are_kept_and_flagged_only_where_the_answer_changed(folder, gradebook, solved, run):
    for name, cell in (("ana", ANSWER), ("bob", WRITTEN)):
        mark(gradebook, name, 1.5, "Good.")
        notebook = solved(name)
        notebook.prepend(cell, "# On second thoughts")
        notebook.hand_in(folder / "class" / name)
    for timeout in (30, 31):  # The flag outlasts a further regrade.
        summary = run(folder, cell_timeout=timeout)
        for lesson in summary.lesson.values():
            assert (lesson.exercises[-1].score, lesson.exercises[-1].comment) == (1.5, "Good.")
        assert (summary.rows["ana"].status, summary.rows["bob"].status) == ("ok", "review")
    mark(gradebook, "bob", 2)
    assert [result.lessons[0].status for result in load_results(folder / "out")] == ["ok", "ok"]


def test_a_shared_id_is_noticed_and_forgotten_without_regrading_the_other(folder, solved, run):
    solved("A.N-A").hand_in(folder / "class" / "bob")
    summary = run(folder)
    assert (summary.graded, summary.rows["ana"].status) == (1, "review")
    solved("bob").hand_in(folder / "class" / "bob")
    assert [row.status for row in run(folder).grades] == ["ok", "ok"]


def test_without_personal_exercises_an_id_may_be_missing_but_not_shared(
    tmp_path, small_kit, solved, run
):
    kit = small_kit()

    def impersonal(cells, _by_id):
        cells[:] = [cell for cell in cells if "_own" not in cell["id"]]

    edit_masters(kit, impersonal)
    for name, id in {"ana": "7", "bob": "7", "eva": "", "ivo": ""}.items():
        solved(id).hand_in(tmp_path / "class" / name)
    assert [row.status for row in run(tmp_path, kit=kit).grades] == ["review", "review", "ok", "ok"]


def test_a_review_ends_when_its_flag_is_taken_down(folder, gradebook, solved, run):
    solved("").hand_in(folder / "class" / "bob")
    assert run(folder).rows["bob"].status == "review"
    gradebook.find_submission_notebook(LESSON, LESSON, "bob").flagged = False
    gradebook.db.commit()
    assert run(folder, cell_timeout=31).rows["bob"].status == "ok"


def test_an_unforeseen_error_fails_one_notebook_and_is_tried_again(
    folder, solved, run, monkeypatch
):
    from course_kit.grade import autograde

    solved("new").hand_in(folder / "class" / "bob")
    with monkeypatch.context() as patch:
        patch.setattr(autograde, "mark", None)
        rows = run(folder).rows
    assert (rows["ana"].status, rows["bob"].status, rows["bob"].score) == ("ok", "failed", None)
    assert run(folder).rows["bob"].score == rows["ana"].score


def test_work_that_failed_can_be_marked_wholly_by_hand(folder, gradebook, run):
    (folder / "class" / "eva").mkdir()
    (folder / "class" / "eva" / f"{LESSON}.ipynb").write_text('{"cells": [')
    run(folder)
    notebook = gradebook.find_submission_notebook(LESSON, LESSON, "eva")
    for grade in notebook.grades:
        grade.manual_score = 0.5
    notebook.flagged = False
    gradebook.db.commit()
    row = run(folder).rows["eva"]
    assert (row.status, row.score) == ("ok", len(notebook.grades) / 2)


def test_half_a_run_is_not_taken_for_a_whole_one(folder, run):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(folder, progress=interrupt)
    with pytest.raises(CourseError, match="has not finished"):
        load_results(folder / "out")
    assert run(folder).unchanged == 2


def test_other_folders_are_not_written_over(folder, run):
    manifest = folder / "out" / "grading.json"
    manifest.write_text('{"format": 3}')
    with pytest.raises(CourseError, match="format 3"):
        run(folder)
    manifest.unlink()
    with pytest.raises(CourseError, match="not a grading folder"):
        run(folder)


@pytest.mark.parametrize("pages", [1, 40, 44, 50])
def test_a_full_disk_stops_the_run_with_its_cause_and_loses_nothing(
    tmp_path, first_run, run, pages
):
    def no_room(*args, **options):
        connection = sqlite3.Connection(*args, **options)
        connection.execute(f"PRAGMA max_page_count = {pages}")
        return connection

    shutil.copytree(first_run / "class", tmp_path / "class")
    for number in range(4):
        shutil.copytree(first_run / "class" / "ana", tmp_path / "class" / str(number))
    with pytest.MonkeyPatch.context() as patch:
        for module in (sqlite3, sqlite3.dbapi2):  # SQLAlchemy uses the second.
            patch.setattr(module, "connect", no_room)
        with pytest.raises(CourseError, match=r"gradebook.db: .*disk is full.$"):
            run(tmp_path)
    assert [row.score for row in run(tmp_path).grades] == [16] * 6
