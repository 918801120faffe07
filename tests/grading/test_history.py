"""Uploads are a history: what a later one does to the grade, and what it never does."""

import itertools
import shutil

import pytest

from course_kit.grade import autograde, load_results
from course_kit.submission.kernel import OutOfTime
from course_kit.submission.notes import Note

LESSON, FILE = "05_silhouette", "05_silhouette.ipynb"
ANSWER, WRITTEN = "silhouette_lecture_answer", "silhouette_written"
FULL, SLIP, FEWER = 16, 15, 13  # Automatic points: all; one wrong; without the function.
STUB = "*Double-click here and write your answer.*"


@pytest.fixture(scope="module")
def uploads(solved, blank):
    """By kind, a function from the student's id to the files of one upload."""

    def edited(**sources):
        def files(who):
            notebook = solved(who)
            for id, source in sources.items():
                notebook.set(id, source)
            return {FILE: notebook.text()}

        return files

    reads = edited(**{ANSWER: "coefficient = np.loadtxt('mine.txt')"})
    return {
        "full": edited(),
        "slip": edited(**{ANSWER: "coefficient = 0.25"}),
        "fewer": edited(silhouette_function_answer=""),
        "unwritten": edited(**{WRITTEN: STUB}),
        "wrong": edited(
            silhouette_function_answer="point_silhouette = 1", **{ANSWER: "coefficient = 0.25"}
        ),
        "blank": lambda who: {FILE: blank().text()},
        "empty": lambda who: {FILE: ""},
        "unnamed": lambda who: {"tarea.ipynb": ""},
        "cut": lambda who: {FILE: solved(who).text()[:9000]},
        "pdf": lambda who: {"tarea.pdf": "%PDF-1.4"},
        "nothing": lambda who: {},
        "reads": reads,
        "data": lambda who: {"mine.txt": "0.6148"},
        "readsdata": lambda who: {**reads(who), "mine.txt": "0.6148"},
        "readsempty": lambda who: {**reads(who), "mine.txt": ""},
    }


def hand_in(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


# Each student's uploads in turn, and then the score, the status and part of a note.
STORIES = {
    "full blank": (FULL, "ok", "holds no answers, so the earlier work stands"),
    "full empty": (FULL, "ok", "it is empty. The earlier work stands"),
    "full unnamed": (FULL, "ok", "The earlier work stands"),
    "full cut": (FULL, "ok", "truncated"),
    "full pdf": (FULL, "ok", "tarea.pdf"),
    "full cut blank": (FULL, "ok", ""),
    "slip cut": (SLIP, "review", "The earlier work stands"),
    "slip cut full": (FULL, "ok", "earlier attempt"),
    "cut full": (FULL, "ok", ""),
    "pdf full": (FULL, "ok", ""),
    "cut blank": (None, "failed", "truncated"),
    "slip full": (FULL, "ok", "(upload 1) is an earlier attempt"),
    "full fewer": (FULL, "review", "(upload 1) was graded"),
    "wrong fewer": (FEWER, "review", "(upload 2) was graded"),
    "full fewer blank": (FULL, "review", "lacks answers"),
    "wrong fewer full": (FULL, "ok", ""),
    "full unwritten": (FULL, "review", "lacks answers"),
    "readsdata reads": (FULL, "ok", ""),
    "readsdata readsempty": (FULL, "ok", ""),
    "reads data": (FULL, "ok", ""),
}
# Where it matters whether the file was replaced in its folder, or came in another download.
IN_PLACE = {"full slip": (SLIP, "ok", "earlier attempt"), "slip full slip": (SLIP, "ok", "")}
IN_PLACE["full nothing"] = (FULL, "ok", "earlier upload still counts")
ELSEWHERE = {"full slip": (SLIP, "review", "earns more"), "slip full slip": (FULL, "ok", "")}
ELSEWHERE["full nothing"] = (FULL, "ok", "")


@pytest.fixture(
    scope="module", params=[pytest.param("in place", marks=pytest.mark.slow), "elsewhere"]
)
def term(request, tmp_path_factory, uploads, grade_into):
    root, in_place = tmp_path_factory.mktemp("history"), request.param == "in place"
    stories = STORIES | (IN_PLACE if in_place else ELSEWHERE)
    for week in range(3):
        source = root / ("class" if in_place else f"week{week}")
        for story in stories:
            if kinds := story.split()[week : week + 1]:
                shutil.rmtree(source / story, ignore_errors=True)
                hand_in(source / story, uploads[kinds[0]](story))
        summary = grade_into(source, root / "out")
    return root, stories, {row.student.id: row for row in summary.grades}


@pytest.mark.parametrize("story", STORIES | IN_PLACE)
def test_the_grade_after_several_uploads(term, story):
    _root, stories, rows = term
    (score, status, note), row = stories[story], rows[story]
    assert (row.score, row.status) == (score, status), row.notes
    assert note in " ".join(row.notes)
    assert row.pending == (0 if score is None else 2)


def test_every_upload_is_kept_once(term, uploads):
    root, stories, _rows = term
    for story in stories:
        handed = {item for kind in story.split() for item in uploads[kind](story).items()}
        kept = (root / "out" / "uploads" / story).glob("*/*")
        assert sorted((p.name, p.read_text(encoding="utf-8")) for p in kept) == sorted(handed)


def test_grading_any_download_again_changes_nothing(term, grade_into):
    root, _stories, rows = term
    for source in sorted({*root.iterdir()} - {root / "out"}, reverse=True):
        summary = grade_into(source, root / "out")
        assert summary.graded == summary.retry
        for row in summary.grades:
            was = rows[row.student.id]
            assert (row.points, row.status) == (was.points, was.status)


def test_dated_attempts_count_by_their_dates(tmp_path, uploads, grade_into):
    days = {"01": "wrong", "02": "full", "03": "slip", "04": "blank"}
    orders = {"ana": "01 02 03 04", "bob": "04 03 02 01", "eva": "03 01 04 02"}
    for turn in range(4):
        for who, order in orders.items():
            day = order.split()[turn]
            name = f"Lab_{who}_attempt_2027-03-{day}-10-00-00_{FILE}"
            hand_in(tmp_path / str(turn), {name: uploads[days[day]](who)[FILE]})
        rows = grade_into(tmp_path / str(turn), tmp_path / "out").grades
    assert [(row.score, row.status) for row in rows] == [(SLIP, "ok")] * 3


def test_an_upload_can_be_withdrawn_and_a_lost_history_loses_no_grade(tmp_path, uploads, run):
    for kind in ("slip", "full"):
        hand_in(tmp_path / "class" / "ana", uploads[kind]("ana"))
        run(tmp_path)
    shutil.rmtree(tmp_path / "class" / "ana")
    hand_in(tmp_path / "class" / "bob", uploads["full"]("bob"))
    shutil.rmtree(tmp_path / "out" / "uploads" / "ana" / "2")
    assert run(tmp_path).rows["ana"].score == SLIP
    shutil.rmtree(tmp_path / "out" / "uploads")
    assert run(tmp_path, cell_timeout=31).rows["ana"].score == SLIP


@pytest.mark.parametrize("named", [True, False])
def test_one_lessons_run_leaves_the_rest_alone(tmp_path, solved, blank, kit, grade_into, named):
    def run(source, *only):
        grade_into(tmp_path / source, tmp_path / "out", kit=kit, only=only)
        results = load_results(tmp_path / "out")
        return {r.student.id: {lesson.lesson: lesson for lesson in r.lessons} for r in results}

    for who, lesson in itertools.product(("ana", "bob"), ("01_hopkins", LESSON)):
        if (who, lesson) != ("bob", "01_hopkins"):
            solved(who, lesson=lesson).hand_in(tmp_path / "class" / who)
    hand_in(tmp_path / "class" / "ana", {"more.rar": "x"})
    before = run("class", "01", "05")
    solved("bob", lesson="01_hopkins").hand_in(tmp_path / "late" / "bob")
    blank(lesson="02_vat").hand_in(tmp_path / "late" / "bob")
    after = run("late", *["01"] * named)
    for lesson in ("01_hopkins", LESSON):
        assert after["ana"][lesson].exercises == before["ana"][lesson].exercises
        assert after["ana"][lesson].status == "review"
        assert after["bob"][lesson].submitted and after["bob"][lesson].status == "ok"
        assert after["ana"][lesson].notes == before["ana"][lesson].notes
    assert list(after["ana"]) == ["01_hopkins", LESSON]
    page = (tmp_path / "out/feedback/ana/feedback.html").read_text(encoding="utf-8")
    assert "Hopkins" in page and "The silhouette" in page and "could not be opened" in page


def test_a_later_upload_that_cannot_be_run_leaves_the_earlier_score(
    tmp_path, uploads, run, monkeypatch
):
    def mark(match, *rest):
        if "coefficient = 0.25" in match.work:
            raise OutOfTime(Note("It never ended."))
        return real_mark(match, *rest)

    real_mark = autograde.mark
    monkeypatch.setattr(autograde, "mark", mark)
    for kind in ("full", "slip"):
        hand_in(tmp_path / "class" / "ana", uploads[kind]("ana"))
        row = run(tmp_path).rows["ana"]
    assert (row.score, row.status) == (FULL, "review") and "never ended" in " ".join(row.notes)
    monkeypatch.undo()
    assert run(tmp_path).rows["ana"].score == SLIP  # It is tried again.
