"""Boxes are judged one by one, and as `check` judges the cell that they write."""

import re

import numpy as np
import pytest

from course_kit.errors import CourseError
from course_kit.worksheet import Box, Table, Worksheet
from course_lib.widgets.sketches import matrix_figure

A = [1.83, 1.83, 2.24, 2.12, 2.29, 3.00, 2.24, 1.83, 1.83]  # From the lecture's last slide.
B = [6.48, 6.16, 4.36, 5.47, 6.78, 5.04, 5.86, 5.03, 5.85]


def test_each_box_is_marked_as_it_is_left(page):
    type = page.type("silhouette_a")
    assert page.says(type("a-0", "1,83")) == "a₀: ✓ Correct. Right so far: 1 of 3 values."
    assert "a₅: ✗ Not yet." in page.says(type("a-5", "2,9"))
    assert "I cannot work out <b>" in page.says(type("a-7", "<b>"))
    view = type("a-0", "(sqrt(2)+sqrt(5))/2")
    assert page.marks(view, "a") == ["right", "", "", "", "", "wrong", "", "wrong", ""]
    assert view.cells["a-0"]["shown"] == "1.825"
    assert "Look again at: a₅; a₇." in page.says(view)
    assert page.cell("silhouette_a") == (
        "a = [(2 ** 0.5 + 5 ** 0.5) / 2, 1.83, 2.24, 2.12, 2.29, 2.9, 2.24, ..., 1.83]"
    )


def test_one_box_suggests_a_mistake_and_a_second_names_it(page):
    type = page.type("silhouette_a")
    first, second = page.says(type("a-0", "3.65/3")), page.says(type("a-5", "5.99/3"))
    assert "counted the point itself" in first and "Several slips" in first
    assert "counted the point itself" in second and "Several slips" not in second


def test_a_later_box_follows_the_students_own_earlier_one(page):
    page.fill("silhouette_a", 2 * np.array(A))
    page.fill("silhouette_b", np.array(B))
    type = page.type("silhouette_s")
    type("s-0", "(6.48-3.66)/6.48")
    type("s-5", "0.41")
    view = type("s-7", "0.9")
    assert list(filter(None, page.marks(view, "s"))) == ["carried", "right", "wrong"]
    assert view.cells["a-0"]["shown"] == "3.6600"

    page.fill("silhouette_a", np.array(A))
    assert page.marks(page.ask("silhouette_s"), "s")[::5] == ["wrong", "right"]


def test_earlier_values_that_leave_nothing_to_do_earn_no_mark(page):
    for id in ("silhouette_own_a", "silhouette_own_b"):
        page.fill(id, np.array(77.0))
    view = page.type("silhouette_own_s")("s_0", "0")
    assert page.marks(view, "s_0") == ["wrong"]
    assert "nothing to work out" in page.says(view)


def test_either_order_is_right_where_the_check_takes_either(new_page):
    u = new_page().booklet.draft("hopkins_own_u").form.right
    for value in u:
        assert (
            new_page().marks(new_page().type("hopkins_own_u")("u-0", f"{value}"), "u")[0] == "right"
        )


def test_without_an_id_the_boxes_wait_for_one(new_page):
    page = new_page(student="")
    before = page.open("hopkins_own_u")
    assert before.locked and "Type your student id" in before.notice
    page.tutor.start("ana")
    after = page.ask("hopkins_own_u")
    assert not after.locked and (after.body, after.figure) != (before.body, before.figure)


def row(variable, n):
    return Table([["", *range(n)], [variable, *(Box(variable, i) for i in range(n))]])


def test_an_order_may_start_from_either_end_and_blocks_may_have_any_names(page):
    def figure(box, values, D):
        return matrix_figure(D, np.isin(range(len(D)), values["order"])[:, None])

    answers = {"order": "vat_order", "blocks": "vat_blocks"}
    tables = lambda D: [row("order", 7), row("blocks", 7)]  # noqa: E731
    page.declare(Worksheet(answers=answers, tables=tables, figure=figure))
    D, type = page.tutor.sheet.exercises["vat_order"].data["D"], page.type("vat_order")
    for end in np.unravel_index(D.argmax(), D.shape):
        assert page.marks(type("order-0", str(end)), "order")[0] == "right"
    assert page.marks(type("order-0", "2"), "order")[0] == "wrong"
    page.fill("vat_order", np.array([6, 1, 4, 2, 0, 3, 5]), digits=0)

    type = page.type("vat_blocks")
    for i, name in enumerate("795"):
        view = type(f"blocks-{i}", name)
    assert page.marks(view, "blocks")[:4] == ["right"] * 3 + [""]
    assert page.marks(type("blocks-3", "9"), "blocks")[3] == "wrong"
    page.fill("vat_blocks", np.array([7, 9, 5, 7, 9, 7, 9]), digits=0)
    assert page.run("vat_blocks").status == "right"


def test_a_matrix_may_give_its_diagonal_and_repeat_its_upper_half(page):
    def tables(X, labels):
        def box(i, j):
            return Box("S", (i, j), given=i == j, same_as=(j, i) if i > j else None)

        return [Table([["", *range(4)], *([i, *(box(i, j) for j in range(4))] for i in range(4))])]

    id = "correlation_own_similarity"
    page.declare(Worksheet(answers={"S": id}, tables=tables))
    assert page.open(id).body.count("<input") == 6
    X = page.booklet.draft(id).form.data["X"]
    view = page.fill(id, 1 / (1 + np.linalg.norm(X[:, None] - X, axis=2)), digits=2)
    assert view.cells["S-3-0"]["shown"] == str(float(view.cells["S-0-3"]["text"]))
    assert page.run(id).status == "right"

    page.cells[id] = re.sub(r"\[1,", "[0,", page.cells[id], count=1)
    assert "your own code" in page.ask(id).notice


@pytest.mark.parametrize(
    "id",
    [
        *["squares_own_centers", "correlation_own_sums", "correlation_own_ideal", "plots_means"],
        *["compare_calinski", "vat_own_order", "vat_own_blocks", "vat_ivat", "squares_two_centers"],
    ],
)
def test_any_numbers_can_be_filled_in_box_by_box(page, id):
    exercise = page.tutor.sheet.exercises[id]
    right = exercise.expected(page.tutor.sheet.data(exercise))
    boxes = [Box("x", place) for place in np.ndindex(right.shape)]
    table = Table([[""] * (len(boxes) + 1), ["", *boxes]])
    page.declare(Worksheet(answers={"x": id}, tables=lambda **_data: [table]))
    for done, box in enumerate(boxes, start=1):
        if done > 1 and exercise.tolerance:
            view = page.type(id)(box.key, f"{right[box.place] + 1.37:.3f}")
            assert page.marks(view, "x")[:done] == ["right"] * (done - 1) + ["wrong"]
        view = page.type(id)(box.key, f"{right[box.place]:.3f}")
        assert page.marks(view, "x").count("right") == done
    assert page.run(id).status == "right"


def test_a_table_that_lacks_a_box_is_refused(page):
    page.declare(Worksheet(answers={"a": "silhouette_a"}, tables=lambda **_data: [row("a", 8)]))
    with pytest.raises(CourseError, match="silhouette_a needs a box for each"):
        page.open("silhouette_a")
