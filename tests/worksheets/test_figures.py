"""The figures of the lessons follow the student's own values, whatever those are."""

import re
from itertools import combinations

import numpy as np
import pytest
from bs4 import BeautifulSoup

ORDERS = [[6, 1, 4, 2, 0, 3, 5], [3, 0, 5, 1, 4, 6, 2]]


@pytest.mark.parametrize("order", ORDERS)
def test_an_ivat_box_shows_the_route_along_the_tree(page, order):
    page.fill("vat_order", np.array(order), digits=0)
    assert page.ask("vat_ivat", focus="from_4-6").caption == "d(4, 1) = 3,  d(1, 6) = 4"
    for j, longest in {0: 10, 1: 3, 2: 8, 3: 10, 5: 10}.items():
        hops = page.ask("vat_ivat", focus=f"from_4-{j}").caption.split(",  ")
        assert max(int(hop.split(" = ")[1]) for hop in hops) == longest


@pytest.mark.parametrize("second", ["6", "7", "-1", "0,5", "1e300", "x", ""])
def test_an_order_that_is_no_order_is_named_in_the_caption(page, second):
    page.fill("vat_order", np.array(ORDERS[0]), digits=0)
    page.type("vat_order")("order-1", second)
    for id, key in {
        "vat_order": "order-2",
        "vat_blocks": "blocks-0",
        "vat_ivat": "from_4-0",
    }.items():
        assert "a gap or a repeated point" in page.ask(id, focus=key).caption


def test_a_centroid_is_drawn_only_while_it_is_on_the_paper(page):
    def figure():
        return page.ask("squares_own_ssb", focus="own_ssb").figure

    without = figure()
    page.fill("squares_own_centers", np.full((2, 2), 1e9))
    assert figure() == without
    page.fill("squares_own_centers", page.booklet.draft("squares_own_centers").form.right)
    assert figure() != without


def place(text):
    return np.array(re.findall(r"[\d.]+", text["transform"])[:2], dtype=float)


@pytest.mark.parametrize("id", ["silhouette_a", "silhouette_to_others"])
def test_the_lengths_in_a_figure_do_not_run_into_each_other(page, id):
    for key in page.booklet.draft(id).form.boxes:
        figure = BeautifulSoup(page.ask(id, focus=key).figure, "html.parser")
        lengths = figure.find_all("text", string=re.compile(r"\d\.\d\d"))
        assert len(lengths) >= 2
        for one, other in combinations(lengths, 2):
            dx, dy = abs(place(one) - place(other))
            assert dx > 38 or dy > 12, (key, one.text, other.text)  # Each is 35 by 11 pixels.
