"""Marks, overrides, adjustments and reviews, from the page's request to the student's feedback."""

import json
import shutil
from importlib.resources import files

import pytest

from course_kit.i18n import language
from course_kit.mark.actions import Overtaken
from course_kit.mark.desk import Refused
from tests.mark.conftest import ANSWERS, LESSON, MASTERS, WRITTEN

READING = "silhouette_reading"


@pytest.fixture
def regrade(graded, out, tmp_path, solved, grade_into):
    """Grade a later upload of one student's."""

    def run(student, answer, **options):
        notebook = solved("21.123.456-7" if student == "Beto Paz" else "99.123.456-7")
        notebook.set(WRITTEN, answer)
        notebook.prepend("silhouette_a_answer", "# Sent again")
        notebook.hand_in(tmp_path / "later" / student)
        grade_into(tmp_path / "later", out, **options)

    return run


def test_the_feedback_names_the_items_met_and_missed_in_the_students_language(marker, results):
    prof = marker()
    prof.mark("Beto Paz", met=[1], comment="Draw **it**: $\\frac{b-a}{b}$ <b>now</b>")
    prof.mark("Carla Ruiz", met=[2])
    beto, carla = results("Beto Paz"), results("Carla Ruiz")
    assert (beto.score, beto.pending, carla.score) == ("17.5", "0", "16.5")
    assert "Met (1.5 / 1.5): Says that a mean hides s<0." in beto.text
    assert "Missed (0 / 0.5): Looks at the plot." in beto.text
    assert "Logrado (0.5 / 0.5): Mira el gráfico." in carla.text and "Es un prom" not in carla.text
    comment = beto.page.select_one(".comment")
    assert comment.p.strong.text == "it" and comment.mfrac and "<b>now</b>" in comment.text


def test_nbgrader_reads_the_mark(marker, out):
    from nbgrader.api import Gradebook

    from course_kit.nbgrader_api.assignments import database_url

    marker().mark("Beto Paz", "0,5", comment="Short.")
    with Gradebook(database_url(out)) as gradebook:
        submission = gradebook.find_submission(LESSON, "Beto Paz")
        assert (submission.score, submission.needs_manual_grade) == (16.5, False)
        assert gradebook.find_comment(WRITTEN, LESSON, LESSON, "Beto Paz").comment == "Short."


@pytest.mark.parametrize("points", ["2,5", "-1", "1/2", "nan", "1e0", "1,0,0", "٢"])
def test_what_is_no_mark_is_refused(marker, points):
    with pytest.raises(Refused, match="not a mark from 0 to 2"):
        marker().mark("Beto Paz", points)


def test_typed_points_do_not_pretend_to_be_the_rubrics_sum(marker, results):
    marker().mark("Beto Paz", "1", met=[1])
    text = results("Beto Paz").text
    assert "1 / 2 Set by your instructor. ✓ Met: Says" in text


def test_the_marker_gets_their_own_language_and_no_names(marker):
    views = marker().views
    with language("es"):
        question = views.question(LESSON, WRITTEN)
        sent = [question, views.queue(), views.students(), views.overview()]
        sent += [views.item(item["id"]) for item in sent[1]["items"]]
        sent += [views.student(row["student"]) for row in sent[2]["students"]]
        sent += [views.whole_answer(a["student"], LESSON, WRITTEN) for a in question["answers"]]
    assert "Es un promedio" in question["model_html"] and "Mira" in question["rubric"][1]["html"]
    assert "copias distintas" in str(sent[1]) and "Signed" in str(question)
    text = json.dumps(sent).lower()
    for name in ("soto", "beto", "carla", "dani", "pino", "fabi", "123456", "123.456"):
        assert name not in text
    assert len({answer["same"] for answer in question["answers"]}) == len(ANSWERS) - 1


def test_a_request_that_is_sent_again_is_carried_out_once(marker, results):
    prof = marker()
    request = prof.send(do="adjust", student=prof.desk.numbers["Ana Soto"], amount="-1", reason="x")
    prof.send(**request)
    assert results("Ana Soto").score == "15"


def test_a_second_marker_replaces_a_mark_only_by_insisting(marker, results):
    one, other = marker("Inés"), marker("Omar")
    saw = other.sees("Beto Paz") + other.sees("Carla Ruiz")
    one.mark("Carla Ruiz", "2")
    with pytest.raises(Overtaken, match="Inés has changed this mark meanwhile, to: 2"):
        other.mark("Beto Paz", "1", answers=saw)
    assert other.sees("Beto Paz")[0]["seen"]["points"] is None
    other.mark("Beto Paz", "1", answers=saw, insist=True)
    assert (results("Beto Paz").score, results("Carla Ruiz").score) == ("17", "17")
    history = [(c["who"], c["before"], c["after"]) for c in other.views.history()["changes"]]
    assert history == [("Omar", "2", "1"), ("Omar", "–", "1"), ("Inés", "–", "2")]


def test_undo_goes_back_step_by_step_and_never_over_a_later_change(marker, results):
    prof = marker()
    first, second = prof.mark("Beto Paz", met=[2], comment="Why?"), prof.mark("Beto Paz", "2")
    with pytest.raises(Refused, match="changed again"):
        prof.send(do="undo", of=first["id"])
    prof.send(do="undo", of=second["id"])
    assert "Met (0.5 / 0.5)" in (beto := results("Beto Paz")).text and "Why?" in beto.text
    prof.send(do="undo", of=first["id"])
    assert (beto := results("Beto Paz")).pending == "2" and "Why?" not in beto.text


def test_a_regrade_keeps_the_mark_of_an_unchanged_answer(marker, results, regrade):
    marker().mark("Beto Paz", met=[1])
    regrade("Beto Paz", ANSWERS["Beto Paz"])
    assert (beto := results("Beto Paz")).status == "ok" and "Met (1.5 / 1.5)" in beto.text


def test_a_changed_answer_waits_for_a_person(marker, results, regrade):
    prof = marker()
    prof.mark("Beto Paz", met=[1])
    saw = prof.sees("Beto Paz")
    regrade("Beto Paz", "On second thoughts, yes.")
    assert (beto := results("Beto Paz")).status == "review" and "Met" not in beto.text
    with pytest.raises(Refused, match="answer has changed"):
        prof.mark("Beto Paz", "2", answers=saw, insist=True)
    assert prof.views.overview()["questions"][0]["left"] == len(ANSWERS)
    (item,) = prof.items("Beto Paz")
    kept = prof.settle(item)
    assert (beto := results("Beto Paz")).status == "ok" and "Met (1.5 / 1.5)" in beto.text
    prof.send(do="undo", of=kept["id"])
    assert results("Beto Paz").status == "review"


def test_a_mark_keeps_the_rubric_that_it_was_made_with(marker, results, out):
    prof = marker()
    prof.mark("Beto Paz", met=[1])
    version = prof.views.question(LESSON, WRITTEN)["rubric_version"]
    master = out / "masters" / "en" / LESSON / f"{LESSON}.ipynb"
    master.write_text(master.read_text().replace("Says that a mean hides", "Draws"))
    assert prof.sees("Beto Paz")[0]["seen"]["met"] is None
    with pytest.raises(Refused, match="rubric has changed"):
        prof.mark("Ana Soto", met=[1], rubric_version=version)
    assert "Met (1.5 / 1.5): Says that a mean hides" in results("Beto Paz").text


def test_a_folder_without_rubrics_or_history_takes_typed_points(marker, results, out):
    shutil.rmtree(out / "masters")
    shutil.rmtree(out / "uploads")
    master = out / "source" / LESSON / f"{LESSON}.ipynb"
    master.write_text(master.read_text().replace(" pt]", " point]"))
    question = (prof := marker()).views.question(LESSON, WRITTEN)
    assert not question["rubric"] and MASTERS["en"][:12] in question["model_html"]
    prof.mark("Beto Paz", ",5")
    assert results("Beto Paz").score == "16.5"


def test_an_override_says_so_and_nothing_against_it(marker, results):
    def row():
        return " ".join(results("Dani Vera").page.select("tbody tr")[-2].text.split())

    automatic, prof = row(), marker()
    override = prof.mark("Dani Vera", "2", exercise=READING)
    assert row().endswith("2 / 2 Set by your instructor.") and " 0 / 2 " in automatic
    prof.send(do="undo", of=override["id"])
    assert row() == automatic


def test_adjustments_follow_the_marks_and_stop_at_zero(marker, results):
    prof = marker()
    beto = {"student": prof.desk.numbers["Beto Paz"]}
    prof.send(do="adjust", **beto, amount="-12,5 %", reason="=A day late")
    assert results("Beto Paz").score == "14"
    prof.mark("Beto Paz", "2")
    assert (now := results("Beto Paz")).score == "15.75" and "Adjusted by -2.25: =A" in now.notes
    assert "15.75 / 18" in now.page.h2.text and "by -2.25 (-12.5%): =A day late" in now.text
    prof.send(do="adjust", **beto, amount="-18", reason="Not his")
    assert (now := results("Beto Paz")).score == "0" and "by -15.75: Not his" in now.text
    prof.send(do="unadjust", **beto, value=[-18, False, "Not his"])
    assert results("Beto Paz").score == "15.75"
    for amount, reason in [("-19", "x"), ("-101%", "x"), ("0", "x"), ("late", "x"), ("-1", " ")]:
        with pytest.raises(Refused):
            prof.send(do="adjust", **beto, amount=amount, reason=reason)


def test_a_review_shows_its_cells_and_one_button_settles_it(marker, results):
    prof = marker()
    (item,) = prof.items("Dani Vera")
    assert "silhouette_lecture_answer has copies that differ" in str(item["reasons_html"])
    (work,) = prof.views.item(item["id"])["panes"][0]["lessons"]
    assert len(work["cells"]) == 2 and results("Dani Vera").status == "review"
    settled = prof.settle(item)
    assert (results("Dani Vera").status, prof.items("Dani Vera")) == ("ok", [])
    with pytest.raises(Refused, match="already"):
        prof.settle(item)
    prof.send(do="undo", of=settled["id"])
    assert prof.items("Dani Vera") == [item]


@pytest.mark.parametrize("student", ["Eli Pino", "Fabi Mora"])
def test_work_that_could_not_be_graded_is_scored_by_hand(marker, results, student):
    prof = marker()
    prof.mark(student, "1", exercise=READING)
    prof.mark(student, "1,5")
    assert (results(student).score, results(student).status) == ("", "failed")
    prof.settle(*prof.items(student))
    now = results(student)
    assert (now.score, now.pending, now.status) == ("2.5", "0", "ok")
    assert {why.text for why in now.page.select(".why")} == {"Set by your instructor."}
    assert not now.page.select(".note")


def test_settling_a_stray_file_counts_the_lesson_as_zero(marker, results):
    prof = marker()
    prof.settle(*prof.items("Fabi Mora"))
    assert (results("Fabi Mora").score, results("Fabi Mora").status) == ("0", "ok")


def test_a_later_file_reopens_what_was_scored_by_hand(marker, results, out, tmp_path, grade_into):
    prof = marker()
    prof.mark("Fabi Mora", "1", exercise=READING)
    prof.settle(*prof.items("Fabi Mora"))
    (tmp_path / "later" / "Fabi Mora").mkdir(parents=True)
    (tmp_path / "later" / "Fabi Mora" / "Fabi's work.pdf").write_bytes(b"%PDF-1.4 more")
    grade_into(tmp_path / "later", out, only=[LESSON])
    assert results("Fabi Mora").status != "ok" and "More files" in str(prof.items("Fabi Mora"))


def test_a_later_notebook_is_not_zeroed_by_the_settlement(marker, results, regrade):
    prof = marker()
    prof.mark("Fabi Mora", "0,5", exercise=READING)
    prof.settle(*prof.items("Fabi Mora"))
    regrade("Fabi Mora", "Now as a notebook.")
    assert (results("Fabi Mora").score, results("Fabi Mora").status) == ("14.5", "review")
    assert [item["title"] for item in prof.items("Fabi Mora")] == ["Changed after marking"]


def test_a_pdf_can_be_scored_where_nobody_handed_in_a_notebook(
    graded, out, tmp_path, grade_into, marker, results
):
    shutil.rmtree(out)
    shutil.copytree(graded / "class" / "Fabi Mora", tmp_path / "alone" / "Fabi Mora")
    grade_into(tmp_path / "alone", out)
    (prof := marker()).mark("Fabi Mora", "2")
    prof.settle(*prof.items("Fabi Mora"))
    assert results("Fabi Mora").score == "2"


def test_unmarked_answers_that_go_out_as_zero_read_so(out, command, results):
    assert command("export", out, "--pending-as-zero")[0] == 0
    beto, held = results("Beto Paz", fresh=False), results("Dani Vera", fresh=False)
    assert "0 / 2 This was not marked, and counts as 0." in beto.text
    assert "can still go up" not in beto.text and "? /" not in beto.text
    assert "? / 2" in held.text


def test_who_is_who_is_settled_with_names_and_can_be_undone(
    marker, results, out, tmp_path, solved, grade_into
):
    solved("77.123.456-7").hand_in(tmp_path / "later" / "Beto Paz_12_assignsubmission_file")
    grade_into(tmp_path / "later", out)
    prof = marker()

    def questions():
        prof.desk.refresh()
        return [item for item in prof.views.queue()["items"] if item["title"] == "Who is who"]

    assert "Beto" not in str(questions()) and questions()[0]["buttons"] == []
    prof.views.names.shown = True
    before = questions()
    assert "Beto Paz" in str(before[0]["reasons_html"])
    assert prof.views.item(before[0]["id"])["panes"]
    answered = prof.settle(before[0])
    assert before[0] not in questions()
    prof.send(do="undo", of=answered["id"])
    assert questions() == before
    assert [change["what"] for change in prof.views.history()["changes"]] == ["Who is who"] * 2


def test_whoever_chooses_between_copies_sees_each(
    marker, results, out, tmp_path, solved, grade_into
):
    again = solved("21.123.456-7")
    again.set(WRITTEN, "On second thoughts, yes.")
    again.hand_in(tmp_path / "mail" / "PAZ, Beto")
    (tmp_path / "mail" / "Soto Ana").mkdir()
    (tmp_path / "mail" / "Soto Ana" / "late.pdf").write_text("%PDF-1.4")
    grade_into(tmp_path / "mail", out)
    views = (prof := marker()).views
    views.names.shown = True
    shown = {
        pane["label"]: pane["lessons"][0]
        for item in views.queue()["items"]
        if "Which counts?" in str(item["reasons_html"])
        for pane in views.item(item["id"])["panes"]
    }
    assert "late.pdf" in [file["label"] for file in shown["Soto Ana"]["files"]]
    for name, words in [("Beto Paz", "a mean"), ("PAZ, Beto", "second thoughts")]:
        (answer,) = (e for e in shown[name]["exercises"] if e["in_question"])
        assert words in answer["html"]

    for exercise in shown["Soto Ana"]["exercises"]:  # Scored by hand, the PDF can be chosen.
        prof.mark("Soto Ana", "1", exercise=exercise["exercise"])
    prof.desk.refresh()
    no_id, item = (item for item in views.queue()["items"] if "Soto Ana" in item["who"])
    prof.settle(no_id)
    prof.settle(item, item["buttons"].index("Count Soto Ana (12 automatic points)"))
    assert results("Ana Soto").score == "13"


def test_an_ordinary_course_takes_typed_points(out, tmp_path, grade_into, marker, results):
    example, course = files("nbgrader") / "docs/source/user_guide", tmp_path / "course"
    for name in ("submitted", "source/ps1"):
        shutil.copytree(example / name, course / name)
    shutil.rmtree(out)
    grade_into(course / "submitted", out, kit=course)
    prof, lesson = marker(), "ps1/problem2"
    question = prof.views.question(lesson, "part-a")
    assert "Describe" in question["prompt_html"] and "recursion" in question["model_html"]
    task = prof.views.question("ps1/problem1", "cell-938593c4a215c6cc")
    assert len({answer["same"] for answer in task["answers"]}) == 2
    mark = {"points": "0,5", "met": None, "comment": "", "answers": question["answers"]}
    prof.send(do="mark", lesson=lesson, exercise="part-a", **mark)
    assert getattr(results("hacker"), "part-a") == "0.5"
