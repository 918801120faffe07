"""Every worksheet and question that the lessons declare."""

import json
import re

import nbformat
import numpy as np
import pytest

from course_kit.course import in_language
from course_kit.i18n import language
from course_kit.worksheet import Worksheet
from course_lib.course import COURSE

DECLARED = {id: name for one in COURSE.listed("WORKSHEETS") for name, id in one.answers.items()}
TABLES = [
    id
    for one in COURSE.listed("WORKSHEETS")
    if isinstance(one, Worksheet)
    for id in one.answers.values()
]
QUESTIONS = {question.id: question for question in COURSE.listed("QUESTIONS")}


def test_each_is_shown_once_right_above_the_cell_that_it_writes(kit, page):
    shown, asked = {}, []
    for path in in_language(kit / "notebooks", "en"):
        cells = nbformat.read(path, 4).cells
        for cell, answer, check in zip(cells, cells[1:], cells[2:], strict=False):
            asked += re.findall(r'widgets\.question\("(\w+)"\)', cell.source)
            for id in re.findall(r'widgets\.worksheet\("(\w+)"\)', cell.source):
                assert answer.id == f"{id}_answer"
                shown[id] = re.fullmatch(rf'check\("{id}", (\w+)\)', check.source)[1]
                page.cells[id] = answer.source
                assert page.open(id).notice == ""
    assert shown == DECLARED
    assert sorted(asked) == sorted(QUESTIONS)


@pytest.mark.parametrize("id", TABLES)
def test_a_full_table_gets_the_verdict_that_check_gives_its_cell(new_page, id):
    page = new_page()
    form = page.booklet.draft(id).form
    page.fill(id, form.right)
    assert page.run(id).status == "right"
    for mistake in form.exercise.mistakes:
        wrong = form.exercise.run(mistake.method, **form.data)
        if wrong.shape == form.right.shape and np.isfinite(wrong).all():
            view, verdict = page.fill(id, wrong), page.run(id)
            assert ("wrong" in page.marks(view, form.variable)) == (not verdict.passed)
            if verdict.mistake == mistake.id:
                assert mistake.message.replace("`", "") in page.says(view)


@pytest.mark.parametrize("digits", [2, 4])
@pytest.mark.parametrize("step", ["a", "to_others", "b", "s"])
def test_the_check_names_a_mistake_made_only_in_the_rows_left_to_do(page, step, digits):
    form = page.booklet.draft(id := f"silhouette_{step}").form
    named = {}
    for mistake in form.exercise.mistakes:
        page.fill(id, form.exercise.run(mistake.method, **form.data), digits)
        named[mistake.id] = page.run(id).mistake
    assert named and named == {id: id for id in named}


@pytest.mark.parametrize("id", TABLES)
def test_every_box_has_a_name_and_a_figure_and_no_answer_reaches_the_browser(new_page, id):
    with language("es"):
        page = new_page()
        opening, form = page.open(id), page.booklet.draft(id).form
        typed = [box for box in form.boxes.values() if box.typed]
        given = {box.key for table in form.tables for box in table.boxes() if box.given}
        views = [page.ask(id, focus=box.key) for box in typed]
    assert len({box.label for box in typed}) == len(typed)
    for box, view in zip(typed, views, strict=True):
        assert not form.figure or (view.figure != opening.figure and view.caption)
        value = form.right[box.place]
        sent = vars(view) | {"cells": [c for key, c in view.cells.items() if key not in given]}
        words = re.sub(r"<svg[^>]*>|<path[^>]*>|<text[^>]*>", " ", json.dumps(sent))
        is_given_distance = not form.exercise.personal and np.isclose(value**2, round(value**2))
        if value != round(value, 1) and not is_given_distance:
            assert f"{value:.2f}" not in words


@pytest.mark.parametrize("id", QUESTIONS)
def test_a_question_explains_the_option_clicked_and_no_other(page, id):
    panel, reasons = page.booklet.question(id), list(QUESTIONS[id].options.values())
    views = [
        panel.respond({}),
        *(panel.respond({"edits": {"0": str(i)}}) for i in range(len(reasons))),
    ]
    for i, view in enumerate(views, start=-1):
        said = page.says(view)
        assert [why for why in reasons if why.replace("`", "") in said] == reasons[i : i + 1]
        assert ("Correct" in said) == (i == QUESTIONS[id].right)


def test_the_manuals_example_works(kit, page):
    blocks = re.findall(
        r"```python\n(.*?)```", (kit / "docs/exercises.md").read_text("utf-8"), re.S
    )
    [example], names = [block for block in blocks if "WORKSHEETS" in block], {}
    exec(example, names)
    page.declare(names["WORKSHEETS"][0])
    id = "squares_own_centers"
    assert page.ask(id, focus="centers-1-0").caption == "The points of cluster 1."
    X, labels = page.booklet.draft(id).form.data.values()
    page.fill(id, np.array([X[labels == k].mean(axis=0) for k in (0, 1)]))
    assert page.run(id).status == "right"
