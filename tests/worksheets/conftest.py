"""A booklet with a stand-in for the browser, which keeps the answer cells as panel.js does."""

import re
from contextlib import suppress
from dataclasses import replace
from html import unescape

import pytest

from course_kit.tutor.session import CheckFailed
from course_kit.worksheet.booklet import Booklet
from course_kit.worksheet.boxes import Boxes
from course_lib.course import COURSE


class Page:
    def __init__(self, student="ana", linked=True):
        self.booklet, self.linked = Booklet(replace(COURSE)), linked
        self.tutor, self.cells, self.panels = self.booklet.tutor, {}, {}
        self.tutor.start(student)

    def declare(self, worksheet):
        for variable, id in worksheet.answers.items():
            self.booklet.makers[id] = lambda sheet, name=variable: Boxes(worksheet, name, sheet)

    def open(self, id):
        self.panels[id] = self.booklet.worksheet(id)
        return self.ask(id)

    def cell(self, id):
        return self.cells.setdefault(id, f"{self.booklet.draft(id).form.variable} = ...")

    def ask(self, id, arrives=True, **request):
        """The reply. Unless it `arrives`, the cell is not written."""
        if id not in self.panels:
            self.open(id)
        steps = self.panels[id].exercises
        sources = {step: self.cell(step) if self.linked else None for step in steps}
        view = self.panels[id].respond({"sources": sources, **request})
        if view.write and arrives:
            self.cells[id] = view.write
            for step in view.run:
                self.run(step["exercise"])
            assert self.panels[id].respond({"sources": sources | {id: view.write}}).write is None
        return view

    def type(self, id, **request):
        return lambda key, text: self.ask(id, edits={key: text}, left=key, **request)

    def fill(self, id, values, digits=4):
        """Type a whole answer, an array, into the boxes that take typing."""
        boxes = self.booklet.draft(id).form.boxes.values()
        edits = {b.key: f"{values[b.place]:.{digits}f}" for b in boxes if b.typed}
        return self.ask(id, edits=edits)

    def run(self, id):
        """Run the answer cell with Python itself, and then its check."""
        names = {}
        exec(self.cell(id), names)
        with suppress(CheckFailed):
            self.tutor.check(id, names[self.booklet.draft(id).form.variable])
        return self.tutor.sheet.verdicts[id]

    @staticmethod
    def says(view):
        return unescape(re.sub(r"<[^>]*>", "", view.verdict))

    @staticmethod
    def marks(view, variable):
        cells = view.cells.items()
        return [cell["status"] for key, cell in cells if key.split("-")[0] == variable]


@pytest.fixture
def page():
    return Page()


@pytest.fixture(scope="session")
def new_page():
    return Page
