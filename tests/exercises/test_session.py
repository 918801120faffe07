"""`start`, `check`, `hint`, `my_data` and `progress`, as a student calls them."""

import math
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from course_kit.tutor import Numbers
from course_kit.tutor.cards import Card
from course_kit.tutor.observe import observe
from course_kit.tutor.sheet import Sheet
from course_kit.tutor.variants import Dice, normalize_id
from course_lib import check, hint, my_data, practice, progress, start
from course_lib.course import COURSE


def in_a_new_python(code):
    command = [sys.executable, "-X", "utf8", "-c", f"from course_lib import *\n{code}"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture
def shown(monkeypatch):
    cards = []
    for module in ("session", "practice", "live"):
        monkeypatch.setattr(f"course_kit.tutor.{module}.display", cards.append)
    return cards


@pytest.fixture
def shell(monkeypatch):
    """Runs cells as a notebook does once `start` has been called in it."""
    notebook = SimpleNamespace(input_transformers_post=[], user_ns={})
    monkeypatch.setattr("course_kit.tutor.decimal_comma.get_ipython", lambda: notebook)
    start("commas")
    [transform] = notebook.input_transformers_post
    notebook.run_cell = lambda code: exec(
        "".join(transform(code.splitlines(True))), notebook.user_ns
    )
    return notebook


def test_check_needs_start_only_for_personal_exercises():
    run = in_a_new_python("print(check('silhouette_lecture', .6148)); check('silhouette_own_a', 1)")
    assert run.stdout == "✓ Correct.\nNone\n"
    assert "run the cell with `start` first" in run.stderr


def test_check_raises_with_one_line_for_jupyter(shown):
    with pytest.raises(AssertionError, match="counted the point itself") as wrong:
        check("silhouette_lecture", 0.7432)
    with pytest.raises(AssertionError, match="Not attempted") as blank:
        check("silhouette_lecture", ...)
    assert [card.heading for card in shown] == ["✗ Not yet.", ""]
    assert [len(error.value._render_traceback_()) for error in (wrong, blank)] == [1, 1]


def test_each_hint_opens_inside_the_last_until_the_answer_is_right(shown):
    with pytest.raises(AssertionError):
        check("warm_up_function", lambda p, q: 0)
    check("warm_up_function", math.dist)
    wrong, right = (BeautifulSoup(card._repr_html_(), "html.parser") for card in shown)
    [last] = wrong.select("details > details > details")
    assert last.text == "Hint 3 of 3p - q holds the difference in every coordinate at once."
    assert not right.select("details") + wrong.select("details[open]")


@pytest.mark.parametrize(
    ("typed", "right", "passes"),
    [
        *[(typed, 0.61, True) for typed in ("0,61", "0, 610", "'0,61'", "0,61  # mine")],
        *[("1,05", 1.05, True), ("1,05", 1.5, False), ("1,5", 1.05, False)],
        *[("-0,25", -0.25, True), ("0,25", -0.25, False), ("-0,25", 0.25, False)],
        *[("-1,25", -1.25, True), ("-0,05", -0.05, True), ("172,0", 172, True)],
    ],
)
def test_one_number_with_a_decimal_comma_counts_with_a_note(shell, typed, right, passes):
    shell.run_cell(f"x = ...\nx = {typed}")
    sheet = Sheet({"q": Numbers(id="q", title="Q", solve=lambda: right)})
    verdict = sheet.judge("q", observe(shell.user_ns["x"], {}))
    assert verdict.passed == passes
    assert "with a point, not a comma" in verdict.card().text


def test_pairs_and_text_keep_their_commas(shell):
    shell.run_cell("a = 4,3\nb = 0,0\nc = -1,00\nd = -0,5,1")
    shell.run_cell('e = """\nx = 1,05\n"""')
    values = [shell.user_ns[name] for name in "abcde"]
    assert values == [(4, 3), (0, 0), (-1, 0), (0, 5, 1), "\nx = 1,05\n"]


def test_a_mistyped_exercise_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'silhouette_lecture'"):
        check("silhouete_lecture", 1)


@pytest.mark.parametrize("call", [lambda name: check(name, 1), hint, my_data, practice])
def test_a_notebook_newer_than_the_library_says_to_install_the_new_bundle(call):
    with pytest.raises(ValueError, match="Install the new bundle"):
        call("silhouette_own_c")


def test_hints_come_one_more_at_a_time(shown):
    counts = []
    for _ in range(4):
        shown.clear()
        hint("silhouette_b")
        counts.append(len(shown))
    assert counts == [1, 2, 3, 3]


def test_progress_shows_the_latest_verdicts_in_the_language(shown):
    start("progress", lang="es")
    check("warm_up_distance", 5.83)
    progress()
    states = [row[1] for row in shown[-1].tables[0][1:]]
    assert shown[-1].heading == f"Llevas 1 de {len(states)} ejercicios."
    assert sorted(states) == ["○ Sin responder"] * (len(states) - 1) + ["✓ Correcto"]


@pytest.fixture
def on_show(monkeypatch):
    """A new tutor in a notebook, and what reads there now: each output as it was last updated."""
    outputs = []

    def display(card, display_id=False):
        place = len(outputs)
        outputs.append(card)
        return Mock(update=lambda new, raw=False: outputs.__setitem__(place, "" if raw else new))

    monkeypatch.setattr("course_kit.tutor.live.display", display)
    monkeypatch.setattr("course_kit.tutor.live.get_ipython", lambda: SimpleNamespace(kernel=1))
    return replace(COURSE).tutor, lambda: " ".join(map(str, outputs))


@pytest.mark.parametrize(
    ("call", "stays"),
    [
        (lambda tutor: tutor.check("plots_average", 0.665), True),
        (lambda tutor: tutor.check("plots_average", 0.1), False),
        (lambda tutor: tutor.check("plots_means", [0.75, 0.9, 0.1]), False),
        (lambda tutor: tutor.start("another id"), False),
    ],
    ids=["checked again", "redone", "slip restored", "another id"],
)
def test_a_note_to_redo_lasts_as_long_as_it_is_true(on_show, call, stays):
    tutor, text = on_show
    with pytest.raises(AssertionError):
        tutor.check("plots_means", [0.75, 0.9, 0.1])
    tutor.check("plots_average", 0.665)
    tutor.check("plots_means", [0.75, 0.3, 0.1])
    assert text().count("One more to redo") == 1
    with suppress(AssertionError):
        call(tutor)
    assert ("One more to redo" in text()) == stays


def test_the_numbers_on_show_follow_the_id_there_and_back(on_show):
    tutor, text = on_show
    tutor.start("ana")
    tutor.my_data("silhouette_own")
    hers = text()
    for other in ("bea", "eva"):
        tutor.start(other)
        assert f"to get the numbers of `{other}`" in text() and "labels" not in text()
    tutor.start("Ana")
    assert text() == hers


def numbers(student, term="2027-1"):
    start(student, term=term)
    return my_data("silhouette_own").X


@pytest.mark.usefixtures("shown")
def test_numbers_follow_the_id_and_the_term_but_not_their_spelling():
    mine = numbers("12.345.678-K").tolist()
    for spelling in ("12345678k", " 12 345 678 – K\u00a0", "１２345678-k"):
        assert numbers(spelling).tolist() == mine
    assert numbers(12345678).tolist() == numbers("12.345.678").tolist() != mine
    assert numbers("12.345.678-K", term="2027-2").tolist() != mine
    numbers("12345678k")[:] = 0
    assert numbers("12345678k").tolist() == mine


@given(st.text())
def test_normalising_ignores_dots_dashes_and_spaces(text):
    assert normalize_id(f" .{text}- ") == normalize_id(f" {text}")


def test_dice_give_the_same_numbers_everywhere():
    # Worked out from random.Random("kit").random() under Python 3.6.
    assert Dice("kit").integers(0, 999, 3).tolist() == [917, 664, 663]


def test_practice_gives_new_problems_and_names_mistakes(shown):
    assert len({str(practice("silhouette").data.X) for _ in range(5)}) > 1
    problem = practice("silhouette", 7)
    problem.check(a=COURSE.exercises["silhouette_own_a"].solve(**vars(problem.data)) * 2 / 3)
    assert "counted the point itself" in shown[-1].text and len(shown[-1].hints) == 3
    with pytest.raises(ValueError, match="a, b, s"):
        problem.check(c=1)


def test_a_students_text_stays_text():
    html = Card("<b>", "`<script>`", "<i>", [[["<u>"], ["<s>"]]])._repr_html_()
    assert not any(tag in html for tag in ("<b>", "<script>", "<i>", "<u>", "<s>"))


def test_the_kit_names_at_least_forty_mistakes():
    messages = {(m.id, m.message) for e in COURSE.exercises.values() for m in e.mistakes}
    assert len(messages) == len(dict(messages)), "one id has two messages"
    assert len({message for _id, message in messages}) >= 40


def test_a_practice_hint_is_for_the_first_step_that_is_not_yet_right(capsys):
    problem = practice("sum_of_squares", 1)
    problem.hint()
    assert "A centroid is the point" in capsys.readouterr().out
    X, labels = problem.data.X, problem.data.labels
    problem.check(centers=[X[labels == j].mean(axis=0) for j in (0, 1)])
    problem.hint()
    assert "SSE adds one term" in capsys.readouterr().out
