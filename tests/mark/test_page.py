"""The marking page in a real browser, by keyboard alone, and the server behind it."""

import http.client
import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.mark.conftest import ANSWERS, LESSON, SCRIPT, WRITTEN

OWN = re.compile(r"http://127\.0\.0\.1:|chrome")  # The PDF viewer is part of Chromium.
expect.set_options(timeout=20_000)


@pytest.fixture
def context(browser):
    """No page may complain, or ask for anything beyond its own server."""
    with closing(browser.new_context()) as context:
        faults = []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda r: OWN.match(r.url) or faults.append(r.url))
        yield context
    assert faults == []


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def go_to(page, text):
    expect(page.locator("#answer .prose")).to_be_visible()
    for _ in ANSWERS:
        if text in page.inner_text("#answer"):
            return
        press(page, "ArrowRight")
    pytest.fail(f"No answer has {text!r}.")


def saved(page):
    expect(page.locator("#state")).to_have_text("All saved")


@pytest.mark.browser
def test_a_class_is_marked_and_settled_by_keyboard(context, serving, out, results):
    with serving(out, "--as", "Inés") as server:
        page = context.new_page()
        page.goto(server.address)
        page.evaluate("window.loaded = true")
        go_to(page, "Signed")
        expect(page.locator("#answer img")).to_have_js_property("naturalWidth", 1)
        assert page.locator("#answer math").count() == 1 and not page.evaluate("window.ran")
        assert "Soto" not in page.content() and "token" not in page.url
        press(page, "Enter")
        expect(page.locator(".problem")).to_contain_text("Choose rubric items")
        press(page, "1 c")
        page.keyboard.type("Show the plot, 1 or 2.")
        press(page, "Enter")

        go_to(page, "2 identical answers")
        press(page, "1 2 Enter u")
        expect(page.locator("#answer")).to_contain_text("2 identical answers")
        press(page, "2 Shift+Digit1 Enter")
        expect(page.locator("#answer")).to_contain_text("HYPERLINK")
        press(page, "1 , 5 5 5 Backspace Backspace c p l o t ArrowDown Enter")
        expect(page.locator("#to-mark")).to_be_empty()

        press(page, "q")
        for _ in range(3):
            expect(page.locator("#panes .lesson")).to_be_visible()
            if page.locator("iframe").count():
                press(page, "p 1 Enter 9 Enter")
                expect(page.locator("#panes")).to_contain_text("“9” is not a mark")
                press(page, "Backspace 0 , 5 Enter Escape")
            press(page, "1")
        expect(page.locator("#item")).to_have_text("Nothing waits for you.")

        press(page, "n t")
        expect(page.locator("#find")).to_be_focused()
        page.get_by_role("link", name="Ana Soto").evaluate("a => a.textContent = 'grupo_13'")
        for number, found in [("1", 0), ("13", 1)]:
            page.fill("#find", number)
            expect(page.locator("tbody tr:visible")).to_have_count(found)
        page.fill("#find", "beto")
        press(page, "Enter")
        expect(page.locator(".pane h2")).to_have_text("Beto Paz")
        press(page, "j - 1 Tab L a t e Enter")
        expect(page.locator(".lesson h3 .number")).to_have_text("15.5 / 18")
        expect(page.locator(".changes tbody tr").first).to_contain_text("Inés")
        assert page.evaluate("window.loaded")
        while results("Beto Paz", fresh=False).score != "15.5":  # Without stopping the server.
            page.wait_for_timeout(200)
        assert server.stop() == 0
    rows = [results(name, fresh=False) for name in [*ANSWERS, "Eli Pino", "Fabi Mora"]]
    assert [getattr(row, WRITTEN) for row in rows] == ["1.5", "0.5", "0.5", "1.5", "0", "0"]
    assert {row.status for row in rows} == {"ok"} and rows[-1].score == "1.5"
    assert all("Show the plot, 1 or 2." in row.text for row in rows[:4])
    assert "Met" not in rows[3].text


@pytest.mark.browser
def test_a_failed_save_is_shown_and_outlasts_the_server_and_the_tab(context, serving, out, results):
    page = context.new_page()
    with serving(out) as server:
        page.goto(server.address)
        go_to(page, "Signed")
        with closing(sqlite3.connect(out / "gradebook.db")) as grading:
            grading.execute("BEGIN IMMEDIATE")
            press(page, "2 Enter")
            expect(page.locator("#alerts")).to_contain_text("database is locked")
        saved(page)
    go_to(page, "HYPERLINK")
    press(page, "1 Enter")
    expect(page.locator("#alerts")).to_contain_text("Changes not saved yet: 1.")
    page.close()
    with serving(out, f"--port={urlsplit(server.address).port}", "--lang=es") as server:
        page = context.new_page()
        page.goto(server.address)
        expect(page.locator("#to-mark")).to_have_text("2")
        expect(page.locator(".model")).to_contain_text("Es un promedio.")
    assert [getattr(results(name), WRITTEN) for name in ANSWERS] == ["0.5", "", "", "1.5"]


@pytest.mark.browser
def test_two_tabs_do_not_overwrite_each_other(context, serving, out, results):
    with serving(out) as server:
        one, other = context.new_page(), context.new_page()
        for page in (one, other):
            page.goto(server.address)
            go_to(page, "Signed")
        press(other, "2")
        other.wait_for_timeout(500)  # An answer that has only just appeared is simply redrawn.
        press(one, "1 Enter")
        expect(other.locator("#notes")).to_contain_text("changed elsewhere")
        press(other, "Enter")
        expect(other.locator("#alerts")).to_contain_text("has changed this mark meanwhile, to: 1.5")
        assert results("Ana Soto").score == "17.5"
        press(other, "e Tab Enter")
        saved(other)
        one.goto(f"{server.address}#queue/0123456789")
        expect(one.locator("#item")).to_contain_text("already been settled")
    assert results("Ana Soto").score == "16.5"


def test_the_server_answers_only_its_own_page(serving, out, marker):
    views = marker().views
    with serving(out) as server:
        address = urlsplit(server.address)

        def ask(path, body=None, **headers):
            with closing(http.client.HTTPConnection(address.netloc)) as connection:
                connection.request("POST" if body else "GET", path, body, headers)
                response = connection.getresponse()
                return response.status, response.headers, response.read()

        status, headers, _body = ask(f"/?{address.query}")
        assert status == 200 and "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        own = {"Cookie": headers["Set-Cookie"].split(";")[0], "Origin": f"http://{address.netloc}"}
        undo = json.dumps({"id": "a", "do": "undo", "of": "b"})
        assert [
            ask("/")[0],
            ask("/api/queue?token=wrong")[0],
            ask("/api/queue", Cookie=own["Cookie"], Host="a.example")[0],
            ask("/api/queue?folder=another", **own)[0],
            ask("/api/change", undo, Cookie=own["Cookie"])[0],
            ask("/api/change", undo, **own | {"Origin": "http://127.0.0.1:1"})[0],
        ] == [403] * 6
        assert [ask("/api/change", body, **own)[0] for body in (undo, "[]", "{")] == [409, 400, 400]

        served = {}
        for row in views.students()["students"]:
            for file in views.student(row["student"])["pane"]["lessons"][0]["files"]:
                path = f"/file/{row['student']}/{file['key']}?lesson={LESSON}"
                _status, headers, body = ask(path, **own)
                assert ask(path)[0] == 403 and headers["X-Content-Type-Options"] == "nosniff"
                served.setdefault(headers["Content-Type"].split(";")[0], []).append(body)
    assert (
        served["application/pdf"][0].startswith(b"%PDF") and SCRIPT.encode() in served["text/plain"]
    )
    assert len(served["text/html"]) == len(ANSWERS)
    assert not any(re.search(rb"<script|Vera|SOTO", page) for page in served["text/html"])
