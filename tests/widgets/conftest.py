import pytest

from .lab import Lab, serve


class Hand:
    """Sends an exploration the messages that the browser would, in the data's coordinates."""

    def __init__(self, view):
        self.view = view

    def send(self, **gesture):
        # Called directly: ipywidgets' dispatcher would log an exception and carry on.
        self.view.receive(gesture)

    def at(self, kind, pixel):
        self.send(type=kind, x=float(pixel[0]), y=float(pixel[1]))

    def tap(self, pixel):
        self.at("press", pixel)
        self.at("click", pixel)

    def click(self, point):
        self.tap(self.view.frame.pixels(point))

    def drag(self, start, end):
        self.at("press", self.view.frame.pixels(start))
        self.at("drag", self.view.frame.pixels(end))

    def keys(self, *keys, shift=False):
        for key in keys:
            self.send(type="key", key=key, shift=shift)

    def set(self, **values):
        for name, value in values.items():
            self.view.controls[name].value = value

    def push(self, name):
        for callback in self.view.controls[name]._click_handlers.callbacks:
            callback(self.view.controls[name])

    @property
    def text(self):
        """The words and numbers that were sent to the browser, with plain minus signs."""
        scene = self.view.board.scene
        drawn = [mark["text"] for mark in scene["marks"] if mark["kind"] == "text"]
        return "\n".join([scene["headline"], *scene["notes"], *drawn]).replace("−", "-")


@pytest.fixture(scope="session")
def hand():
    return Hand


@pytest.fixture(scope="module")
def tab(browser, folder):
    """A student's JupyterLab on the module's `folder`."""
    with serve(folder) as address:
        lab = Lab(browser, address, has_touch=True, permissions=["clipboard-read"])
        yield lab
        lab.context.close()


@pytest.fixture
def lab(tab):
    yield tab
    assert tab.outside == []
    # The widgets' scripts run from blobs.
    assert not [stack for stack in tab.errors if "blob:" in stack or "course-kit" in stack]
