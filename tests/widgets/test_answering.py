"""Answering in place, in real JupyterLab: what a simulated student types, and where it ends up."""

import json
import random
import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from course_lib import widgets
from course_lib.cli import app
from course_lib.course import COURSE

from .lab import SCREEN

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)

STUDENT = "12.345.678-5"
A, B, CHOICE, CHALLENGE = (f"silhouette_{x}" for x in ("a", "b", "reading", "challenge"))


def blank(kit, lang, lesson, student=STUDENT):
    notebook = nbformat.read(kit / "notebooks" / lang / f"{lesson}.ipynb", 4)
    [cell] = [cell for cell in notebook.cells if cell.id == "student_id"]
    cell.source = cell.source.replace('student = ""', f'student = "{student}"')
    return notebook


def excerpt(kit, wanted, student=STUDENT):
    """The code cells of lesson 5 whose id or source has this pattern."""
    notebook = blank(kit, "en", "05_silhouette", student)
    code = (cell for cell in notebook.cells if cell.cell_type == "code")
    notebook.cells = [cell for cell in code if re.search(wanted, f"{cell.id} {cell.source}")]
    return notebook


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("answering")


@pytest.fixture
def short(lab, kit, folder):
    """A few exercises of lesson 5, with no id typed yet. The tests share it, in any order."""
    wanted = rf"{A}\b|{A}_answer|{B}|{CHOICE}|challenge|own_a|my_data|start\(|widgets\.question"
    notebook = excerpt(kit, wanted, student="")
    if lab.page.evaluate("jupyterapp.shell.currentWidget?.title.label") != "short.ipynb":
        nbformat.write(notebook, folder / "short.ipynb")
        lab.open("short.ipynb")
    lab.settle()  # Python hears of the last test's last write before the cells are blanked.
    for cell in notebook.cells:
        lab.set_source(cell.id, cell.source)
    expect(lab.worksheet(A).get_by_role("status").first).to_contain_text("Type a number")
    lab.settle()
    return lab


def answer(lab, exercise):
    lab.settle()
    return lab.sources()[f"{exercise}_answer"]


def column(name, first="...", second="...", third="..."):
    """The line for lesson 5's a or b, whose table gives all but points 0, 5 and 7."""
    given = {
        "a": "{}, 1.83, 2.24, 2.12, 2.29, {}, 2.24, {}, 1.83",
        "b": "{}, 6.16, 4.36, 5.47, 6.78, {}, 5.86, {}, 5.85",
    }
    return f"{name} = [{given[name].format(first, second, third)}]"


def drag(shown, moves):
    frame = widgets.silhouette().frame  # The board from 0 to 10.
    for start, end in moves:
        shown.drag(frame.pixels(start), frame.pixels(end), steps=2)


# Whole lessons.


def root(p, q):
    return f"sqrt({abs(p[0] - q[0])}^2+{abs(p[1] - q[1])}^2)"


def comma(value):
    return f"{value:.2f}".replace(".", ",")


def own(exercise):
    return COURSE.sheet(STUDENT, TERM).data(COURSE.exercises[exercise])


TERM = json.loads((COURSE.notebooks / "en/00_start.ipynb").read_bytes())["metadata"]["course"][
    "term"
]


def answer_hopkins(lab):
    lab.fill("hopkins_lecture", "(1,8+1,12)/(0,04+0,08+1,8+1,12)")
    data = own("hopkins_own_u")
    X, sums = data["X"], []
    for name, starts in [("u", X[data["real"]]), ("w", data["random"])]:
        ends = [min((q for q in X if any(q != p)), key=lambda q: sum((q - p) ** 2)) for p in starts]
        lab.fill(f"hopkins_own_{name}", *map(root, starts, ends))
        sums.append(np.hypot(*(starts - ends).T).sum())
    lab.fill("hopkins_own_h", f"{sums[1]:.2f}/{sum(sums):.2f}")
    moves = [((3, 2), (1.3, 0.8)), ((1, 4), (0.8, 1.3)), ((5, 1), (1.6, 1.6)), ((5, 4), (0.4, 0.5))]
    moves += [((3, 8), (1, 0.2)), ((9, 3), (2.1, 1.1)), ((8, 8), (9.5, 9.5))]
    drag(lab.widget(lab.index("widgets.challenge")), moves)


def answer_silhouette(lab):
    data = COURSE.exercises[A].data
    D = np.hypot(*(data["X"][:, None] - data["X"]).T).round(2)
    sums, mine = D.reshape(9, 3, 3).sum(axis=2), np.repeat(np.eye(3, dtype=bool), 3, axis=0)
    sums, mine = sums[[0, 5, 7]], mine[[0, 5, 7]]
    a, others = sums[mine] / 2, sums[~mine].reshape(3, 2) / 3
    b = others.min(axis=1)
    lab.fill(A, *map(comma, a))
    lab.fill("silhouette_to_others", *(f"{total:.2f}/3" for total in sums[~mine]))
    lab.fill(B, *map(comma, b))
    lab.fill("silhouette_s", *(f"({y:.2f}-{x:.2f})/{y:.2f}" for x, y in zip(a, b, strict=True)))
    lab.fill("silhouette_lecture", "0,6148")
    X = own("silhouette_own_a")["X"]
    a, *others = (np.hypot(*(X[i : i + 2] - X[0]).T).mean() for i in (1, 3, 5))
    lab.fill("silhouette_own_a", f"({root(X[0], X[1])}+{root(X[0], X[2])})/2")
    lab.fill("silhouette_own_b", comma(b := min(others)))
    lab.fill("silhouette_own_s", comma((b - a) / max(a, b)))
    drag(lab.widget(lab.index("widgets.challenge")), [((3, 5), (8, 5))])


LESSONS = {
    "01_hopkins": ("en", answer_hopkins, "Save and check", "Ready to hand in", "Run this cell"),
    "05_silhouette": ("es", answer_silhouette, "Guardar y", "Listo para", "Ejecuta esta celda"),
}


@pytest.mark.parametrize(
    "lesson", [pytest.param("01_hopkins", marks=pytest.mark.slow), "05_silhouette"]
)
def test_a_lesson_answered_in_place_survives_a_restart_and_earns_every_point(
    lab, kit, folder, tmp_path, lesson
):
    lang, by_hand, button, ready, note = LESSONS[lesson]
    nbformat.write(blank(kit, lang, lesson), folder / f"{lesson}.ipynb")
    lab.open(f"{lesson}.ipynb")
    by_hand(lab)
    for cell in nbformat.read(kit / "solutions" / lang / f"{lesson}.ipynb", 4).cells:
        if re.search("(_function_answer|_library_answer|_written)$", cell.id):
            lab.set_source(cell.id, cell.source)
        elif key := re.search(r"key=({.*})", cell.source):
            for part, option in json.loads(key[1]).items():
                group = lab.worksheet(cell.id).get_by_role("group", name=re.compile(rf"^{part}\b"))
                group.get_by_role("radio", name=re.compile(rf"^{option}\.")).click()
    lab.settle()
    answered = lab.sources()
    lab.command("docmanager:save")

    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(lab.cell(lab.index("widgets.worksheet"))).to_contain_text(note)
    lab.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    lab.load()
    lab.show(f"{lesson}.ipynb")
    for text in ("widgets.worksheet", "widgets.challenge", "widgets.hand_in"):
        expect(lab.cell(lab.index(text))).to_contain_text(note)
    assert not lab.page.evaluate("jupyterapp.shell.currentWidget.model.dirty")
    lab.run_all()
    for text in answered.values():
        if re.search(r"widgets\.(worksheet|challenge)", text):
            verdict = lab.cell(lab.index(text)).locator(".ws-verdict strong")
            expect(verdict).to_have_text(re.compile("^[✓●] "))

    last_step = lab.cell(lab.index("widgets.hand_in"))
    last_step.get_by_role("button", name=button).click()
    expect(last_step).to_contain_text(ready)
    with lab.page.expect_download() as download:
        last_step.get_by_role("button", name=f"{lesson}.ipynb").click()
    download.value.save_as(tmp_path / "class" / "ana" / download.value.suggested_filename)
    assert lab.sources() == answered
    lab.set_source("setup_imports", "")
    expect(last_step).not_to_contain_text(ready)

    out = tmp_path / "out"
    words = ["grade", tmp_path / "class", "--out", out, "--kit", kit, "--only", lesson]
    done = CliRunner().invoke(app, list(map(str, words)))
    assert done.exit_code == 0, done.output
    [row] = pd.read_csv(out / "grades.csv").to_dict("records")
    roles = [cell.metadata.get("nbgrader", {}) for cell in blank(kit, lang, lesson).cells]
    points = {r["grade_id"]: r["points"] for r in roles if r.get("grade") and not r["solution"]}
    assert len(points) >= 8 and {id: row[id] for id in points} == points


# The right cell, and never another.

MEDDLE = """([action, number, code]) => {
    const {content, model} = jupyterapp.shell.currentWidget;
    const index = number % model.cells.length;
    const ours = (id) => [...model.cells].find((cell) => cell.id === id).sharedModel;
    const actions = {
        select: () => (content.activeCellIndex = index),
        insert: () => model.sharedModel.insertCell(index, {cell_type: "code", source: "# added"}),
        remove: () => model.sharedModel.deleteCell(
            [...model.cells].findIndex((cell) => cell.sharedModel.source === "# added")),
        type: () => ours("silhouette_a_answer").setSource(code),
    };
    // The box is left in this very turn, so the meddling falls before, in or after the round trip.
    document.activeElement.blur();
    return new Promise((done) => setTimeout(() => done(void actions[action]()), number % 40));
}"""


@pytest.mark.parametrize("times", [8, pytest.param(200, marks=pytest.mark.slow)])
def test_it_writes_its_own_cell_whatever_happens_meanwhile(short, times):
    dice, expected, added = random.Random(times), short.sources(), False
    for turn in range(times):
        exercise, code = dice.choice([A, B]), f"a = [float({turn})] * 9"
        action = ["select", "remove" if added else "insert", "type"][turn % 3]
        added ^= turn % 3 == 1
        short.worksheet(exercise).get_by_role("textbox").first.fill(f"{turn},5")
        short.page.evaluate(MEDDLE, [action, dice.randrange(1000), code])
        short.settle()
        expected[f"{exercise}_answer"] = column(exercise[-1], f"{turn}.5")
        if action == "type":
            expect(short.worksheet(A)).to_contain_text("your own code")
            expected[f"{A}_answer"] = code
        sources = short.sources()
        assert {id: text for id, text in sources.items() if text != "# added"} == expected, turn
        assert len(sources) == len(expected) + added
        if action == "type":
            expected[f"{A}_answer"] = column("a", 0)
            short.set_source(f"{A}_answer", expected[f"{A}_answer"])
            short.settle()
    if added:
        short.page.evaluate(MEDDLE, ["remove", 0, ""])


def test_own_code_is_replaced_only_by_the_button(short):
    short.set_source(f"{A}_answer", "a = list(range(9))")
    short.fill(A, "1,83")
    assert answer(short, A) == "a = list(range(9))"
    short.worksheet(A).get_by_role("button", name="keep my code").click()
    assert answer(short, A) == "# a = list(range(9))\n" + column("a", 1.83)
    assert short.evaluate("a[0]") == 1.83


def test_typing_replaces_a_value_that_arrives_in_the_box_meanwhile(short):
    short.worksheet(A).get_by_role("textbox").first.click()
    short.set_source(f"{A}_answer", column("a", 2.5))
    short.settle()
    short.page.keyboard.type("1,83\n")
    assert answer(short, A) == column("a", 1.83)


def test_a_copied_answer_cell_leaves_the_line_to_copy(short):
    index = short.index("a = ...")
    copy = """(i) => { const notebook = jupyterapp.shell.currentWidget.model.sharedModel;
        notebook.insertCell(i + 1, {...notebook.cells[i].toJSON(), id: "copy"}); }"""
    short.page.evaluate(copy, index)
    before = short.sources()
    short.fill(A, "2/3")
    short.worksheet(A).get_by_role("button", name="Copy").click()
    line = column("a", "2 / 3")
    assert (short.page.evaluate("navigator.clipboard.readText()"), short.sources()) == (
        line,
        before,
    )
    remove = "(i) => jupyterapp.shell.currentWidget.model.sharedModel.deleteCell(i)"
    short.page.evaluate(remove, index + 1)
    expect(short.worksheet(A).get_by_role("button", name="Copy")).to_be_hidden()
    assert answer(short, A) == line


def test_without_the_extension_there_is_the_line_to_copy(short):
    def run(text):
        select = "(i) => (jupyterapp.shell.currentWidget.content.activeCellIndex = i)"
        short.page.evaluate(select, short.index(text))
        short.command("notebook:run-cell")

    short.page.evaluate("[window.kept, window.courseKit] = [courseKit]; null")
    try:
        run(f'worksheet("{B}")')
        short.fill(B, "0,61")
        expect(short.worksheet(B).locator(".ws-line")).to_have_text(column("b", 0.61))
        assert answer(short, B) == "b = ..."
    finally:
        short.page.evaluate("window.courseKit = kept; null")
        run(f'worksheet("{B}")')
    expect(short.worksheet(B).locator(".ws-line")).to_be_hidden()
    assert answer(short, B) == column("b", 0.61)


# Keys.


def test_the_keyboard_alone_answers_and_no_key_reaches_the_notebook(short, folder):
    keys, before, sheet = short.page.keyboard, short.sources(), short.worksheet(A)
    sheet.get_by_role("textbox", name="a₀").focus()
    expect(sheet.locator("figcaption")).to_have_text("d(0, 1) = 1.41, d(0, 2) = 2.24")
    keys.type("1,83\nxddm")
    keys.press("ArrowDown")
    expect(sheet.get_by_role("textbox", name="a₅")).to_have_attribute("aria-invalid", "true")
    expect(sheet.get_by_role("status").first).to_contain_text("I cannot work out xddm")
    expect(sheet.get_by_role("img", name="Correct")).to_have_count(1)
    for key in ["Tab", "Enter", "x", "d", "d", "Escape", "m", "1"]:
        keys.press(key)
    expect(sheet.locator("details[open]")).to_contain_text("Hint 1 of 3")
    sheet.locator("figure").click()
    keys.type("xddm")
    short.worksheet(CHOICE).get_by_role("radio").first.focus()
    for key in ["ArrowDown", "x", "Tab", "Space", "a", "Tab", "ArrowUp"]:
        keys.press(key)

    sheet.get_by_role("textbox", name="a₇").fill("sqrt(5)")
    with short.page.expect_response(lambda r: r.request.method == "PUT" and "short" in r.url):
        keys.press("ControlOrMeta+s")
    before[f"{A}_answer"] = column("a", 1.83, third="5 ** 0.5")
    before[f"{CHOICE}_answer"] = 'reading = {"P": "b", "Q": "a", "R": "d"}'
    assert {c.id: c.source for c in nbformat.read(folder / "short.ipynb", 4).cells} == before


def test_shift_enter_and_a_rerun_lose_nothing(short):
    keys, active = short.page.keyboard, "jupyterapp.shell.currentWidget.content.activeCell.model.id"
    short.worksheet(B).get_by_role("textbox").first.click()
    keys.type("6,48")
    keys.press("Shift+Enter")
    assert short.page.evaluate(active) == f"{B}_answer"
    assert answer(short, B) == column("b", 6.48)
    short.worksheet(B).get_by_role("textbox").nth(1).click()
    keys.type("sqrt(25.4)")
    short.command("notebook:run-cell")
    expect(short.worksheet(B).get_by_role("img", name="Correct")).to_have_count(2)
    assert answer(short, B) == column("b", 6.48, "25.4 ** 0.5")

    cell = short.index("widgets.challenge")
    drag(short.widget(cell), [((3, 5), (8, 5))])
    keys.press("Shift+Enter")
    expect(short.cell(cell + 2)).to_contain_text("Correct")
    expect(short.cell(cell).locator(".ws-verdict")).to_contain_text("Correct")
    points = json.loads(answer(short, CHALLENGE).removeprefix("points = "))
    assert points[3] == pytest.approx([8, 5], abs=0.03)
    shown = short.widget(cell)
    shown.click(widgets.silhouette().frame.pixels(points[3]))
    expect(shown.headline).to_contain_text("Point 3: s = −")

    before = short.sources() | {f"{CHALLENGE}_answer": "points = ..."}
    shown.root.get_by_role("button", name="Reset").click()
    keys.type("xddm")
    expect(shown.root).to_contain_text("What you build above")
    short.settle()
    assert short.sources() == before


def test_an_id_typed_late_withdraws_the_old_numbers(short):
    sheet, numbers = short.worksheet("silhouette_own_a"), short.index("own = my_data")
    expect(sheet.get_by_role("textbox")).to_be_disabled()
    cell = short.index("start(")
    short.set_source("student_id", short.sources()["student_id"].replace('""', '"ana"', 1))
    short.page.evaluate("(i) => (jupyterapp.shell.currentWidget.content.activeCellIndex = i)", cell)
    short.command("notebook:run-cell")
    for place in (cell, numbers):
        expect(short.cell(place)).to_contain_text("Run All Cells to get the numbers of ana")
    expect(short.cell(numbers).locator("table")).to_have_count(0)
    expect(short.worksheet("silhouette_own_a").get_by_role("textbox")).to_be_enabled()


def test_what_to_redo_and_the_progress_stay_true_as_steps_are_fixed(lab, kit, folder):
    notebook = excerpt(kit, r'silhouette_[abs](_answer|")|start\(|progress')
    nbformat.write(notebook, folder / "redo.ipynb")
    lab.open("redo.ipynb")

    def after(exercise, *texts, done, notes):
        lab.fill(exercise, *texts)
        lab.settle()
        lab.evaluate("0")  # The checks have run.
        expect(lab.cell(lab.index('progress("'))).to_contain_text(f"{done} of 12")
        expect(lab.cell(lab.index(f'check("{A}"')).get_by_text("more to redo")).to_have_count(notes)

    after(A, "1", "2", "1.5", done=0, notes=0)
    after(B, "6.48", "5.04", "5.03", done=1, notes=0)
    after("silhouette_s", "5.48/6.48", "3.04/5.04", "3.53/5.03", done=2, notes=0)
    after(A, "1.83", done=1, notes=1)
    after(A, "1.83", "3", "1.83", done=2, notes=1)
    after("silhouette_s", "0.718", "0.406", "0.637", done=3, notes=0)


def test_a_narrow_window_stacks_the_panels_with_text_of_11_pixels(short):
    measure = """(root) => {
        const sizes = [...root.querySelectorAll("text, th, sub, td, input, p, code, label")].map(
            (node) => parseFloat(getComputedStyle(node).fontSize) *
                (node.ownerSVGElement?.getScreenCTM().a ?? 1));
        const spill = [root, ...root.querySelectorAll("figure, .ws-body")]
            .map((node) => node.scrollWidth - node.clientWidth);
        return [Math.min(...sizes), Math.max(...spill), root.getBoundingClientRect().right];
    }"""
    short.command("application:toggle-left-area")
    short.page.set_viewport_size({"width": 420, "height": 800})
    try:
        short.page.wait_for_function("jupyterapp.shell.currentWidget.node.clientWidth < 420")
        for exercise in (CHOICE, B):
            smallest, spill, right = (sheet := short.worksheet(exercise)).evaluate(measure)
            assert (smallest >= 11, spill, right <= 420) == (True, 0, True), (exercise, smallest)
        table, figure = (sheet.locator(name).bounding_box() for name in ("table", "figure"))
        assert figure["y"] > table["y"] + table["height"]
    finally:
        short.page.set_viewport_size(SCREEN)
        short.command("application:toggle-left-area")
