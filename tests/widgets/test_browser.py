"""The widgets in real JupyterLab, offline, on a 1280-pixel screen with the file browser open."""

import re
import shutil
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from course_lib import datasets, metrics, widgets
from course_lib.widgets.frame import Frame

from .lab import write_notebook

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)

LESSONS = [
    "00_start",
    "01_hopkins",
    "02_vat",
    "03_correlation",
    "04_cohesion_separation",
    "05_silhouette",
    "06_silhouette_plots",
    "07_choose_and_compare",
]
PAIRS = [[1, 1], [2, 1], [8, 8], [9, 8]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, kit):
    folder = tmp_path_factory.mktemp("lab")
    shutil.copytree(kit / "notebooks", folder, dirs_exist_ok=True)
    cells = ["widgets.silhouette()", "widgets.vat()"]
    cells.append(f"widgets.challenge('silhouette', {PAIRS}, [0, 0, 1, 1])")
    cells.append("widgets.sum_of_squares(lambda X, labels: int('<img src=x>'))")
    write_notebook(folder / "scratch.ipynb", "from course_lib import widgets", *cells)
    return folder


@pytest.fixture
def scratch(lab):
    if lab.page.evaluate("jupyterapp.shell.currentWidget?.title.label") != "scratch.ipynb":
        lab.open("scratch.ipynb")
    return lab


def shows(place, value, decimals=3):
    expect(place).to_contain_text(f"{value:.{decimals}f}".replace("-", "−"))


def state(lab, model, expression):
    """An expression about `v`, the exploration in the kernel that has this model id."""
    views = "(v for v in __import__('gc').get_objects() if type(v).__name__.endswith('View'))"
    mine = f"'{model}' == getattr(vars(v).get('widget'), 'model_id', None)"
    ours = "type(v).__module__.startswith('course_lib')"
    return lab.evaluate(f"next({expression} for v in {views} if {ours} and {mine})")


def explorations(lab):
    sources, others = list(lab.sources().values()), r"widgets\.(worksheet|question|hand_in)"
    return [(cell, model) for cell, model in lab.models() if not re.search(others, sources[cell])]


def use_shapes(shown):
    shown.click((720, 100))
    shows(shown.picture, metrics.silhouette(*datasets.shape("rings")).score)


def use_compare(shown):
    X = datasets.shape("moons")[0]
    score = metrics.silhouette(X, metrics.cluster(X, "agglomerative", 3)).score
    expect(shown.picture).not_to_contain_text(f"{score:.3f}")
    shown.slide(0, "ArrowRight")
    shows(shown.picture, score)


def use_brush(shown, read):
    X, labels, frame = read("[v.X.tolist(), v.labels.tolist(), vars(v.frame)]")
    before = shown.headline.inner_text()
    shown.click(Frame(**frame).pixels(X[0]))
    expect(shown.headline).not_to_have_text(before)
    left = np.array(read("v.labels.tolist()"))
    assert left[0] == -1 and set(left) == {-1, *labels}
    shows(shown.headline, metrics.silhouette(X, left).score)
    shows(shown.headline, np.mean(left != -1))


def use_editor(shown, kind, read):
    """Move a point that matters (or reassign it), and expect the library's value."""
    before = shown.headline.inner_text()
    X, labels, frame = read("[v.X.tolist(), v.labels.tolist(), vars(v.frame)]")
    X, labels, frame = np.array(X), np.array(labels), Frame(**frame)
    row = read("v.real[0]") if kind == "HopkinsView" else 1
    if kind == "CorrelationView":
        shown.click(frame.pixels(X[row]))
        labels[row] = (labels[row] + 1) % (labels.max() + 1)
    else:
        end = np.array([frame.box[0] + 25, frame.box[1] + 25])
        shown.drag(frame.pixels(X[row]), end)
        X[row] = frame.data(end)
    if kind == "VatView" and shown.root.locator(".noUi-handle").count():
        shown.slide(0, "End")
    expect(shown.headline).not_to_have_text(before)
    # The widget rounds to 2 decimals, and its last move may still be on the way.
    readings = (np.array(read("v.X.tolist()")) for _attempt in range(20))
    moved = next(points for points in readings if np.allclose(points, X, atol=0.011))
    if kind == "HopkinsView":
        value = metrics.hopkins_at(moved, *read("[v.real, v.random.tolist()]")).statistic
    elif kind == "VatView":
        value = metrics.vat(moved).edges.max()
    elif kind == "CorrelationView":
        value = metrics.similarity_correlation(moved, labels).statistic
    elif kind == "SumOfSquaresView":
        sums = metrics.sum_of_squares(moved, labels)
        value = sums.ssb / sums.tss
    else:
        value = metrics.silhouette(moved, labels).samples[row]
    shows(shown.headline, value)


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "es"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_each_widget_of_a_blank_lesson_answers_with_the_librarys_value(lab, lesson, lang):
    lab.open(f"{lang}/{lesson}.ipynb")
    assert explorations(lab)
    for cell, model in explorations(lab):
        shown, kind = lab.widget(cell), state(lab, model, "type(v).__name__")
        expect(shown.root).to_contain_text({"en": "Reset", "es": "Reiniciar"}[lang])
        if kind == "ShapesView":
            use_shapes(shown)
        elif kind == "CompareView":
            use_compare(shown)
        elif kind == "CoverageView":
            use_brush(shown, partial(state, lab, model))
        else:
            use_editor(shown, kind, partial(state, lab, model))
        assert shown.clipped() == []


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_last_lesson_reports_on_an_uploaded_file(lab, folder, lang):
    X = datasets.shape("round")[0]
    np.savetxt(folder / "mine.csv", X, delimiter=",", header="length,width", comments="")
    lab.open(f"{lang}/08_your_data.ipynb")
    output = lab.cell(lab.index("widgets.upload"))
    with lab.page.expect_file_chooser() as chooser:
        output.locator(".widget-upload").click()
    chooser.value.set_files(folder / "mine.csv")
    scaled = X / X.std(axis=0)
    shows(output, metrics.silhouette(scaled, metrics.cluster(scaled, "kmeans", 3)).score, 2)


def fresh(lab, cell):
    shown = lab.widget(cell)
    shown.root.get_by_role("button", name="Reset").click()
    return shown


def test_the_keyboard_alone_edits_and_jupyterlab_leaves_the_keys_alone(scratch):
    shown, twin = fresh(scratch, 1), widgets.silhouette()
    for key in ["Tab", "Space", "ArrowRight", "ArrowUp", "2", "x", "Delete"]:
        scratch.page.keyboard.press(key)
    shows(shown.headline, metrics.silhouette(np.delete(twin.X, 1, 0), twin.labels[1:]).score)
    shown.click(twin.frame.pixels(twin.X[0]))
    scratch.page.keyboard.press("1")
    X, labels = np.delete(twin.X, 1, 0), [1, *twin.labels[2:]]
    shows(shown.headline, metrics.silhouette(X, labels).score)
    assert len(scratch.models()) == 4  # To JupyterLab, x cuts the cell and 1 makes it a heading.
    with scratch.page.expect_request(lambda r: r.method == "PUT" and "scratch.ipynb" in r.url):
        scratch.page.keyboard.press("ControlOrMeta+s")


def test_a_finger_drags_without_scrolling_and_copy_gives_the_literal(scratch):
    shown, frame = fresh(scratch, 3), widgets.silhouette().frame
    top, tools = shown.picture.bounding_box()["y"], scratch.context.new_cdp_session(scratch.page)
    for step, point in enumerate(np.linspace(PAIRS[0], (7, 7), 8)):
        x, y = shown.screen(frame.pixels(point))
        kind = "touchMove" if step else "touchStart"
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    points = [[7.0, 7.0], *np.array(PAIRS[1:], float).tolist()]
    shows(shown.headline, metrics.silhouette(points, [0, 0, 1, 1]).samples[0])
    assert shown.picture.bounding_box()["y"] == top
    shown.root.get_by_role("button", name="Copy").click()
    assert scratch.page.evaluate("navigator.clipboard.readText()") == f"points = {points}"


def test_a_burst_of_moves_sends_only_the_first_and_the_last(scratch):
    shown, frame = fresh(scratch, 3), widgets.silhouette().frame
    scratch.page.mouse.move(*shown.screen(frame.pixels(PAIRS[0])))
    scratch.page.mouse.down()
    burst = """(svg, places) => {
        window.drags = 0;
        jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect(
            (kernel, {msg}) => (drags += msg.content.data?.content?.type === "drag"));
        for (const [clientX, clientY] of places)
            svg.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY, isPrimary: true}));
    }"""
    ends = [shown.screen(frame.pixels(point)) for point in [(2, 2), (3, 9)]]
    shown.picture.evaluate(burst, np.linspace(*ends, 500).tolist())
    scratch.page.mouse.up()
    expect(shown.root).to_contain_text("points = [[3.0, 9.0]")
    assert scratch.page.evaluate("drags") in (1, 2)


def test_play_steps_through_vat_and_pointing_lights_a_block(scratch):
    shown = fresh(scratch, 2)
    shown.slide(0, "End")
    expect(shown.headline).to_contain_text("All 24 points")
    shown.root.locator(".widget-play button").first.click()
    expect(shown.headline).to_contain_text(re.compile("Step [3-9]"))
    fresh(scratch, 2)
    expect(shown.root.locator(".widget-play .fa-play")).to_be_visible()
    scratch.page.mouse.move(*shown.screen((475, 140)))
    expect(shown.root).to_contain_text("Points in this block: 8.")
    scratch.page.mouse.move(0, 0)
    expect(shown.root).not_to_contain_text("Points in this block")


def test_an_error_in_the_students_function_stays_text(scratch):
    expect(scratch.widget(4).root.locator(".cc-notes")).to_contain_text("<img src=x>")


def test_a_widget_works_after_a_restart_and_follows_the_dark_theme(scratch):
    scratch.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    scratch.run_all()
    shown = scratch.widget(1)
    model = scratch.models()[0][1]
    use_editor(shown, "SilhouetteView", lambda expression: state(scratch, model, expression))
    text = shown.picture.locator("text", has_text="s =")
    expect(text).to_have_css("fill", re.compile(r"rgba?\(0, 0, 0"))
    scratch.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(text).to_have_css("fill", "rgb(255, 255, 255)")
