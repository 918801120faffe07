"""A notebook's open worksheets: the drafts behind them, and the reply to each request."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from threading import RLock
from typing import Any

from ..course import Course
from ..i18n import N_, _, get_language
from ..tutor.cards import hints_html
from ..tutor.carrying import leading_to
from ..tutor.constructions import Construction
from ..tutor.forms import leaves
from ..tutor.observe import BLANK
from ..tutor.session import NO_ID
from ..tutor.sheet import Sheet, look_up
from ..tutor.variants import normalize_id
from .alternatives import Alternatives, Clicks
from .arithmetic import literal
from .boxes import Boxes
from .built import STATE, Built
from .draft import Draft
from .form import Form, Situation
from .panel import Panel, Request, View
from .scratch import Scratch

COPY = N_("Copy this line into the answer cell below, and run that cell. Only the cell is graded.")
OWN_CODE = N_("The answer cell below holds your own code, and that is what will be graded.")
NOT_WRITTEN = N_("This answer is not in the answer cell below.")
REPLACE = N_("Use this answer, and keep my code as a comment")


class Booklet:
    def __init__(self, course: Course) -> None:
        self.tutor, self.panels = course.tutor, list[Panel]()
        self.makers: dict[str, Callable[[Sheet], Form]] = {
            id: partial(Clicks if isinstance(one, Alternatives) else Boxes, one, variable)
            for one in course.listed("WORKSHEETS")
            for variable, id in one.answers.items()
        }
        self.questions = {question.id: question for question in course.listed("QUESTIONS")}
        self.drafts: dict[str, Draft] = {}
        self.scratch, self.lang = Scratch(self.tutor.sheet), get_language()
        self.forms: dict[str, Form] = {}  # For that student, in that language.
        self.lock = RLock()  # Requests arrive in a thread of their own while cells run.
        self.tutor.watchers.append(self.refresh)

    @staticmethod
    @cache
    def of(course: Course) -> "Booklet":
        return Booklet(course)

    def worksheet(self, exercise_id: str, then: Callable[[Any], None] | None = None) -> Panel:
        """`then` is told the answer as it stands after each request."""

        def respond(request: Request) -> View:
            with self.lock:
                view = self._respond(exercise_id, request)
                if then:
                    then(self.drafts[exercise_id].value)
                return view

        view, form = respond({}), self.draft(exercise_id).form
        still = f"{form.body(view.cells)}{view.figure}{view.hints}"
        panel = Panel(_(form.exercise.title), respond, still, self._steps(exercise_id))
        self.panels.append(panel)
        self.tutor.in_place.add(exercise_id)
        return panel

    def challenge(
        self, exercise: Construction, variable: str, restore: Callable[[Any], None]
    ) -> Panel:
        """The panel under a picture, which reports to `build` and is set by `restore`."""
        self.makers[exercise.id] = lambda sheet: Built(exercise, variable, sheet.data(exercise))
        return self.worksheet(exercise.id, restore)

    def build(self, exercise_id: str, value: Any) -> None:
        """Take what the student has built as the answer. None is for the start, untouched."""
        with self.lock:
            self.draft(exercise_id).edit({STATE: "" if value is None else literal(value)})
            self.refresh(exercise_id)

    def question(self, question_id: str) -> Panel:
        question, chosen = look_up(question_id, self.questions), {"0": ""}

        def respond(request: Request) -> View:
            chosen.update(request.get("edits", {}))
            card = question.verdict(chosen["0"]).card()
            card = card if chosen["0"] else replace(card, heading="")
            return View(question.body(), {"0": {"text": chosen["0"]}}, verdict=card._repr_html_())

        return Panel(_("A quick question"), respond, question.body({}))

    def draft(self, exercise_id: str) -> Draft:
        if self.scratch.real is not self.tutor.sheet or self.lang != get_language():
            self.scratch, self.lang, self.forms = Scratch(self.tutor.sheet), get_language(), {}
        if exercise_id not in self.forms:
            form = self.forms[exercise_id] = look_up(exercise_id, self.makers)(self.scratch.blank)
            self.drafts.setdefault(exercise_id, Draft(form)).form = form
        return self.drafts[exercise_id]

    def refresh(self, changed: str | None, unless: str = "") -> None:
        """Refresh the panels that show or build on an exercise or, given None, all of them."""
        for panel in self.panels:
            if (changed is None or changed in panel.exercises) and panel.exercises[-1] != unless:
                panel.refresh()

    def _steps(self, exercise_id: str) -> list[str]:
        """The exercises with a form that this one shows or builds on, and then itself."""
        exercises = self.tutor.sheet.exercises
        shown = self.draft(exercise_id).form.earlier
        found = leading_to([*exercises[exercise_id].builds_on, *shown], exercises)
        steps = sorted(
            found & self.makers.keys(), key=lambda id: (len(leading_to([id], exercises)), id)
        )
        return [*steps, exercise_id]

    def _respond(self, id: str, request: Request) -> View:
        drafts = {step: self.draft(step) for step in self._steps(id)}
        draft, edits, before = drafts[id], request.get("edits", {}), drafts[id].entries
        for step, one in drafts.items():
            if "sources" in request:
                one.see(request["sources"].get(step))
            one.see_checked(self.tutor.answers.get(step, BLANK))
        draft.edit(edits)
        write = draft.offer(on_request=request.get("action") == "replace")
        if draft.entries != before:
            self.refresh(id, unless=id)

        checked = self.tutor.sheet.verdicts  # These stand in for own code that a form cannot show.
        sheet = self.scratch.sheet(
            {
                step: one.value
                for step, one in drafts.items()
                if one.entries or one.mirrors_cell or step not in checked
            }
        )
        entries = {step: one.entries for step, one in drafts.items()}
        reading = draft.form.read(
            Situation(sheet, entries, request.get("left", ""), request.get("focus", ""))
        )
        card = reading.verdict.card()
        if reading.heading or reading.verdict.status == "unattempted":
            card = replace(card, heading=reading.heading and f"{reading.heading}.")
        view = View(
            body=draft.form.body(),
            cells=reading.cells,
            figure=reading.figure,
            caption=reading.caption,
            verdict=card._repr_html_(),
            hints=hints_html(list(map(_, draft.form.exercise.hints))),
            write=write,
            run=self._to_run(drafts, write) if write else (),
        )
        return replace(view, **self._whereabouts(draft, bool(write)))

    def _whereabouts(self, draft: Draft, writing: bool) -> dict[str, Any]:
        """What a view says of where the answer is."""
        if draft.form.exercise.personal and not normalize_id(self.tutor.sheet.student):
            return {"notice": f"{_('These are not your numbers yet.')} {_(NO_ID)}", "locked": True}
        if draft.own_code and not writing:
            buttons = {"replace": _(REPLACE)} if draft.changed else {}
            return {"notice": _(OWN_CODE), "buttons": buttons}
        if draft.in_reach and draft.changed and not writing:
            return {"notice": _(NOT_WRITTEN), "buttons": {"replace": _("Write it there")}}
        if not draft.in_reach and draft.entries:
            return {"notice": _(COPY) * draft.changed, "line": draft.form.line(draft.entries)}
        return {}

    def _to_run(self, drafts: dict[str, Draft], write: str) -> list[dict[str, Any]]:
        """What brings the kernel and the checks into line with the cells, in order."""

        def run(step: str, source: str | None, value: Any = None) -> dict[str, Any]:
            # An unfinished answer is checked out of sight: its boxes already say how it stands.
            return {"exercise": step, "source": source, "quiet": BLANK in leaves(value)}

        *earlier, id = drafts
        runs = [
            run(step, drafts[step].source, drafts[step].value)
            for step in earlier
            if drafts[step].mirrors_cell and drafts[step].entries and not self._checked(step)
        ]
        runs.append(run(id, write, drafts[id].value))
        exercises = self.tutor.sheet.exercises
        for later in filter(self._checked, exercises):
            if id in leading_to(exercises[later].builds_on, exercises):
                runs.append(run(later, None, later in self.drafts and self.drafts[later].value))
        return runs

    def _checked(self, exercise_id: str) -> bool:
        verdict = self.tutor.sheet.verdicts.get(exercise_id)
        return verdict is not None and verdict.status != "unattempted"
