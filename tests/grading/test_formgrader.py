"""Reading a notebook and changing a mark in formgrader, in a real browser with no network."""

import csv
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from course_kit.mark.decisions import new_mark, set_mark
from course_kit.mark.desk import MarkingDesk

pytestmark = pytest.mark.browser

LESSON, WRITTEN = "05_silhouette", "silhouette_written"
OUT = "graded? 100% #{1} [sí]"
SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501


@pytest.fixture
def served(tmp_path, solved, run):
    notebook = solved()
    notebook.set(
        WRITTEN,
        f"A mean hides $s<b$ points. {SCRIPT}\n\n[link](javascript:window.ran=1)\n\n"
        f"```mermaid\n{SCRIPT}\n```\n\n![mine](attachment:a.png) ![lost](attachment:b.png)",
    )
    notebook[WRITTEN]["attachments"] = {"a.png": {"image/png": PIXEL}}
    shows = f"from IPython.display import HTML\nprint({SCRIPT!r})\nHTML({SCRIPT!r})"
    notebook.add("setup_imports", shows)
    notebook.add("setup_imports", SCRIPT, "raw")
    notebook.paste("silhouette_a_answer", "silhouette_a_answer", f"a = 1 # {SCRIPT}")
    notebook.hand_in(tmp_path / "class" / "ana")
    run(tmp_path)
    (tmp_path / "out").rename(tmp_path / OUT)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = Path(sys.executable).with_name("cluster-course")
    with subprocess.Popen(
        [command, "formgrader", tmp_path / OUT, "--no-browser", f"--port={port}", "--as=Inés"],
        env={**os.environ, "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")},
        # Tests run as a background job ignore Ctrl+C, and their children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        address = next(w for line in server.stderr for w in line.split() if "?token=" in w)
        yield server, address
        server.kill()


def test_marking(browser, served, tmp_path):
    server, address = served
    expect.set_options(timeout=20_000)
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.route("https://**", lambda route: (faults.append(route.request.url), route.abort()))
    page.goto(address)
    root = page.url.split("/formgrader")[0]
    page.goto(f"{root}/formgrader/manage_submissions/{LESSON}")
    for button in ("autograde", "generate-feedback"):
        page.locator(f"td.{button} a").first.click()
        page.get_by_text("switched off").wait_for()
        page.reload()
    assert page.request.get(f"{root}/api/kernels").status == 404

    page.goto(address)
    for name in (LESSON, LESSON, "Submission #1"):
        with page.expect_navigation():
            page.locator("#main-table").get_by_role("link", name=name).click()
    page.wait_for_load_state("networkidle")
    text = page.inner_text("body")
    assert "A mean hides" in text and "copies that differ" in text and "$" not in text
    assert page.evaluate("window.ran") is None and page.locator("mfrac").count() > 0
    assert page.locator("#notebook :is(script, [onerror], a[href^=javascript])").count() == 0
    assert page.locator("img[alt=mine]").evaluate("image => image.naturalWidth") == 1

    score, unsaved = page.locator(f"#{WRITTEN}"), page.locator("#unsaved")

    def enter(box, text):
        with page.expect_response("**/formgrader/api/*/*"):
            box.clear()
            box.press_sequentially(text)
            box.blur()

    enter(score, "2,5")
    expect(unsaved).to_contain_text("“2,5” is not a mark from 0 to 2")
    enter(score, "0,5")
    expect(score).to_have_value("0.5")
    score.click()
    page.mouse.wheel(0, -300)
    expect(score).to_have_value("0.5")

    with MarkingDesk(tmp_path / OUT, "Omar") as desk, desk.changing() as author:
        work = desk.works("ana")[LESSON]
        assert work.mark(WRITTEN).points == 0.5
        set_mark(desk, author, work, WRITTEN, new_mark(desk, work, WRITTEN, "1", None, ""))
    enter(score, "2")
    expect(unsaved).to_contain_text("changed since the page was opened")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(score).to_have_value("1")
    enter(score, "1,5")
    enter(page.locator(f"#{WRITTEN}-comment"), "Well put.")
    with page.expect_response("**/flag"):  # It goes to the queue, which alone can settle it.
        page.keyboard.press("Control+Shift+F")

    server.send_signal(signal.SIGINT)
    assert "exchange" not in server.stderr.read() and server.wait(60) == 0
    score.fill("2")
    score.blur()
    expect(unsaved).to_contain_text("Not saved. The server does not answer.")
    page.close()
    assert faults == []

    with (tmp_path / OUT / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row[WRITTEN], row["pending"], row["status"]) == ("1.5", "0", "review")
    assert "Well put." in (tmp_path / OUT / "feedback" / "ana" / "feedback.html").read_text()
    with MarkingDesk(tmp_path / OUT, "") as desk:
        assert [change.who for change in desk.changes.find()] == ["Inés", "Omar", "Inés", "Inés"]
    assert {path.name for path in tmp_path.iterdir()} == {"class", "runtime", OUT}
