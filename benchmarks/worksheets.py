"""How fast a worksheet's box is judged, in real JupyterLab under Chromium.

The time runs from the Enter key's time stamp to the end of the first frame painted after the box's
mark has changed. Each table of lessons 1 and 5 is filled in and its first box changed 10 times,
with right values and with wrong ones, which are diagnosed against wrong earlier steps.
JupyterLab is started as `cluster-course lab` starts it, or with its defaults under --plain.
"""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
import numpy as np
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from course_kit.tutor import Numbers
from course_kit.worksheet.booklet import Booklet
from course_lib.course import COURSE
from tests.widgets.lab import QUIET, Lab, serve

TIMES = 10
# The reply puts the value in place of the arithmetic, in the same turn in which it sets the mark.
STOPWATCH = """(box) => {
    window.judged = new Promise((done) => box.addEventListener("keydown", ({timeStamp}) => {
        const observer = new MutationObserver(() => {
            if (box.result.includes("+")) return;
            observer.disconnect();
            requestAnimationFrame(() => {
                const channel = new MessageChannel();  // It delivers once the frame is done.
                channel.port1.onmessage = () => done(performance.now() - timeStamp);
                channel.port2.postMessage(0);
            });
        });
        observer.observe(box.parentNode, {attributeFilter: ["data-status"]});
    }, {once: true}));
}"""


def latencies(lab, id, right, slip):
    sheet = lab.worksheet(id)
    lab.fill(id, *(f"{value * (1 + slip) + slip:.4f}" for value in right.ravel()))
    box = sheet.get_by_role("textbox").first
    for turn in range(1, TIMES + 1):
        box.fill(f"{right.flat[0] * (1 + slip):.4f}+{turn * (slip or 1e-5):.5f}")
        lab.page.wait_for_timeout(200)  # Far less than it takes to type the next number.
        box.evaluate(STOPWATCH)
        lab.page.keyboard.press("Enter")
        yield lab.page.evaluate("judged")


def typed(id, sheet):
    """The right values of the boxes that the table leaves open."""
    form = Booklet.of(COURSE).makers[id](sheet)
    return np.array([form.right[box.place] for box in form.boxes.values() if box.typed])


def run(lab, folder):
    print("| Lesson | Values | Boxes | Median (ms) | p95 (ms) | Slowest exercise, median (ms) |")
    print("|---|---|--:|--:|--:|---|")
    for lesson in ("01_hopkins", "05_silhouette"):
        notebook = nbformat.read(COURSE.notebooks / "en" / f"{lesson}.ipynb", 4)
        for cell in notebook.cells:
            cell.source = cell.source.replace('student = ""', 'student = "ana"')
        nbformat.write(notebook, folder / f"{lesson}.ipynb")
        lab.open(f"{lesson}.ipynb")
        sheet = COURSE.sheet("ana", notebook.metadata.course.term)
        ids = re.findall(r'worksheet\("(\w+)"\)', "".join(cell.source for cell in notebook.cells))
        tables = [e for e in map(sheet.find, ids) if isinstance(e, Numbers)]
        for name, slip in [("right", 0), ("wrong", 0.23)]:
            times = {e.id: list(latencies(lab, e.id, typed(e.id, sheet), slip)) for e in tables}
            median, p95 = np.percentile(list(times.values()), [50, 95])
            slowest, id = max((np.median(one), id) for id, one in times.items())
            figures = f"{TIMES * len(times)} | {median:.0f} | {p95:.0f} | `{id}`, {slowest:.0f}"
            print(f"| {lesson} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        serve(Path(folder), plain="--plain" in sys.argv) as address,
    ):
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        run(Lab(browser, address), Path(folder))
