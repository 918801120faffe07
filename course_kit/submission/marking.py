"""Running a plan in a kernel, and judging out here the values that the kernel reports."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ..i18n import N_, _
from ..tutor.sheet import Sheet
from ..tutor.variants import normalize_id
from ..tutor.verdict import Verdict
from .code import can_fail, names, sources_of
from .environment_errors import by_circumstance, error_kind, may_have_changed_files, obstacle
from .kernel import Reply, Session
from .lesson import Check, Part
from .matching import Match
from .notes import MISSING, Note
from .repair import RUNNING, Step, plan, repairs
from .values import values_of

UNFINISHED = N_("The test of {id} did not finish: {cause}.")
_ENGINE = r"course_kit|\b{}\W+(import\s+)?(course|lessons|tutor)\b"

# Runs the ordinary part of a test cell, given the student's session.
Examine = Callable[[Part, Session], Reply]


@dataclass(frozen=True)
class CellScore:
    score: float
    passed: bool
    why: str
    attempted: bool = True
    mistake: str = ""
    wrong_choices: tuple[str, ...] = ()


@dataclass
class Marking:
    marks: dict[str, CellScore] = field(default_factory=dict)  # By test cell.
    notes: list[Note] = field(default_factory=list)
    replies: dict[int, Reply] = field(default_factory=dict)  # By the student's cell.
    student: str = ""  # The id given to `start`, in comparable form.
    values: dict[str, dict[str, Any]] = field(default_factory=dict)  # See `values_of`.
    retry: bool = False  # The machine's state touched the run, so another may go otherwise.


@dataclass(frozen=True)
class Trouble:
    """A cell that did not finish, or that may have gone another way than for the student."""

    step: Step
    note: Note
    far_reaching: bool  # Any later answer may depend on it.


def examine_inside(test: Part, session: Session) -> Reply:
    return session.run(test.as_test.ordinary, do="test")


def mark(match: Match, session: Session, examine: Examine = examine_inside) -> Marking:
    """Grade a notebook's test cells. Messages are in the current language."""
    return _Marker(match, session, examine).run()


class _Marker:
    def __init__(self, match: Match, session: Session, examine: Examine) -> None:
        self.match, self.session, self.examine = match, session, examine
        self.course, self.steps = match.lesson.course, plan(match)
        self.marking = Marking(notes=repairs(match))
        self.sheets: dict[tuple[str, str], Sheet] = {}  # By id and term.
        self.personal: list[tuple[str, str]] = []  # Those in force at each personal exercise.
        self.typed: set[str] = set()  # Every id that was ever in force.
        self.done = 0  # How many steps have run.
        self.troubles: list[Trouble] = []
        self.right_above: set[Part] = set()  # Tests that passed until the placeholder ran.

    def run(self) -> Marking:
        lesson = self.match.lesson
        self.session.open(self.course, "", lesson.lang, lesson.term)
        for step in self.steps:
            self.session.recent.clear()
            if step.action == "test" and step.part:
                self._test(step.part)
            elif step.action == "second look" and step.part:
                self._second_look(step.part)
            else:
                self._run(step)
            self.done += 1
        self._note_unseen_work()
        self._note_identity()
        self._keep_values()
        self.marking.retry |= self.session.disturbed
        own = "\n".join(step.source for step in self.steps if step.action == "own")
        if self.course.package and re.search(_ENGINE.format(self.course.package), own):
            self._review(N_("The code reaches into the kit's own checking machinery."))
        return self.marking

    def _review(self, message: str, **values: object) -> None:
        self.marking.notes.append(Note(message, review=True, **values))

    def _run(self, step: Step) -> None:
        # The lesson's own cells may have large libraries to import.
        own = step.action == "own"
        reply = self.session.run(step.source, None if own else max(self.session.seconds, 60))
        if own and step.cell is not None:
            self.marking.replies.setdefault(step.cell, reply)
        self.typed.add(normalize_id(reply.text("student")))
        name = step.part.id if step.part and step.part.kind in ("answer", "setup") else None
        where, far_reaching = name or (step.cell or 0) + 1, may_have_changed_files(reply)
        if reply.problem and (step.action == "setup" or by_circumstance(reply, self._later())):
            note = Note(N_("Cell {cell} did not finish: {cause}."), cell=where, cause=reply.problem)
            self.marking.notes.append(note)
            self.troubles.append(Trouble(step, note, far_reaching))
        elif self.session.recent and (cause := obstacle(reply, self._later(), quoting=True)):
            message = N_("Cell {cell} may have run differently for the student: {cause}.")
            self.troubles.append(
                Trouble(step, Note(message, cell=where, cause=cause), far_reaching)
            )

    def _later(self) -> list[str]:
        """The cells that the student may have run before this step, though we have not."""
        sources = [step.source for step in self.steps[self.done :]]
        return sources + [part.master for part in self.match.lesson.of_kind("display")]

    def _blame_troubles(self, test: Part) -> None:
        """A troubled cell calls for review if a lost answer depends on it."""
        cells = [step.source for step in self.steps[: self.done] if step.action in RUNNING]
        relied_on = sources_of(names(test.master).reads, cells)
        holders = self.match.answer_cells(test)[0]
        for trouble in self.troubles:
            step, note = trouble.step, trouble.note
            reaches = trouble.far_reaching and self._answered(test)
            if reaches or step.source in relied_on or step.cell in holders:
                note.review = True
                self.marking.notes += [] if note in self.marking.notes else [note]

    def _blame_obstacles(self, test: Part) -> None:
        """So does anything that the student's code ran into while the test called it."""
        causes = (obstacle(reply, self._later(), quoting=False) for reply in self.session.recent)
        if cause := next(filter(None, causes), None):
            self._review(UNFINISHED, id=test.id, cause=cause)

    def _test(self, test: Part) -> None:
        match = self.match
        result, visible_passed = self._judge(test)
        self.marking.marks[test.id] = result
        if result.passed:
            return
        if self.troubles:
            self._blame_troubles(test)
        self._blame_obstacles(test)
        cells = match.positions(test)
        setups = [p for p in match.lesson.of_kind("setup") if p.runs and p.order < test.order]
        edited = [p.id for p in (test, *setups) if match.is_altered(p)]
        if edited and (result.attempted or test.id in edited):
            message = N_("{id} fails, and the student's copy of {cell} is not the lesson's.")
            self._review(message, id=test.id, cell=edited[0])
        elif gone := [a for a in match.lesson.answers[test] if match.is_displaced(a)]:
            self._review(MISSING, id=gone[0].id)
        elif not visible_passed and any(match.cells[i].ran_well for i in cells):
            message = N_(
                "{id} passed in the saved notebook, but fails in a fresh run from the top."
            )
            self._review(message, id=test.id)

    def _second_look(self, test: Part) -> None:
        first = self.marking.marks.get(test.id)
        if first and first.passed:
            return
        # Unless this look counts, later steps carry on from the value at the check.
        sheets = {key: replace(s, verdicts=dict(s.verdicts)) for key, s in self.sheets.items()}
        personal = list(self.personal)
        second = self._judge(test, blank_counts=True)[0]
        if first and not second.passed:
            self._blame_troubles(test)
            self._blame_obstacles(test)
        if first and not first.attempted and second.score:
            self.marking.marks[test.id] = second
            message = N_("The answer to {id} was taken from a cell below its check.")
            return self._review(message, id=test.id)
        self.sheets, self.personal = sheets, personal
        if second.passed and first:
            message = N_("{id} fails at its check, but a cell further down gets it right.")
            self._review(message, id=test.id)
        elif second.passed:
            self.right_above.add(test)

    def _answered(self, test: Part) -> bool:
        return not self.match.lesson.answers[test] or self.match.is_answered(test)

    def _judge(self, test: Part, blank_counts: bool = False) -> tuple[CellScore, bool]:
        """A test cell's mark, and whether the checks that the student could see passed."""
        parts, points = test.as_test, test.points or 0.0
        why = ""
        for step in parts.steps:
            if isinstance(step, str):
                reply = self.session.run(step, do="test")
                verdict = self._broken(test, reply)
                if step is parts.steps[-1] and reply.data.get("value") is False:
                    verdict = Verdict("wrong", _("A test failed."))
            else:
                reply = self._observe(step)
                verdict = self._broken(test, reply) or self._verdict(step, reply)
            if verdict and not verdict.passed:
                hidden = isinstance(step, Check) and bool(step.secrets)
                failure = self._failure(test, verdict)
                if isinstance(step, Check):
                    failure = replace(failure, score=verdict.part_of(step.points))
                # What has seen the hidden inputs gets no second try at them.
                return replace(failure, attempted=failure.attempted or hidden), hidden
            if verdict:
                why = verdict.message if verdict.status != "right" else verdict.note
        if parts.ordinary:
            answered = blank_counts or self._answered(test)
            # As in nbgrader, what an ordinary course hands out may pass a test as it stands.
            if answered or self.match.lesson.is_ordinary:
                result = self._ordinary(test, parts.ordinary)
                if answered or result.score:
                    return result, test.master != test.blank.source
            return CellScore(0.0, False, "", attempted=False), False
        return CellScore(points, True, why), True

    def _observe(self, check: Check) -> Reply:
        request = self.course.request(check.exercise, check.secrets.get("seed"))
        return self.session.ask(
            "observe", exercise=check.exercise, expression=check.expression, request=request
        )

    def _verdict(self, check: Check, reply: Reply) -> Verdict:
        student, term = reply.text("student"), reply.text("term")
        key = normalize_id(student), term
        if self.course.exercises[check.exercise].personal:
            self.personal.append(key)
        sheet = self.sheets.setdefault(key, self.course.sheet(student, term))
        return sheet.judge(check.exercise, reply.data.get("observation"), **check.secrets)

    def _broken(self, test: Part, reply: Reply) -> Verdict | None:
        """The verdict if the kernel could not report the answer at all."""
        if reply.stopped:
            self._review(UNFINISHED, id=test.id, cause=reply.stopped)
            return Verdict("wrong", _("The test did not finish: {cause}.", cause=reply.stopped))
        if reply.problem:
            # Only the kind of error is quoted: its text could repeat a hidden input.
            kind = error_kind(reply)
            if kind == "NameError" or not self._answered(test):
                return Verdict("unattempted")
            return Verdict("wrong", _("The answer could not be read: {error}.", error=kind))
        return None

    def _failure(self, test: Part, verdict: Verdict) -> CellScore:
        replies = filter(None, map(self.marking.replies.get, self.match.answer_cells(test)[0]))
        failed = next((reply for reply in replies if reply.problem), Reply({}))
        # A named mistake says more than a later error, unless none of the cell ran.
        outranks = not verdict.mistake or failed.raised("SyntaxError")
        if (problem := failed.problem) and self._answered(test) and outranks:
            return CellScore(
                0.0, False, _("Your answer's cell did not finish: {cause}.", cause=problem)
            )
        if verdict.status == "unattempted":
            return CellScore(0.0, False, "", attempted=False)
        return CellScore(0.0, False, verdict.message, True, verdict.mistake, verdict.wrong_choices)

    def _ordinary(self, test: Part, source: str) -> CellScore:
        """As in nbgrader, a number at the end is the score. Doubtful endings earn nothing."""
        points, reply = test.points or 0.0, self.examine(test, self.session)
        value = reply.data.get("value")
        self.marking.retry |= reply.disturbed
        if reply.data.get("only_inside"):
            self._review(N_("{id} passes only where the student's code can affect it."), id=test.id)
        if not reply.raised("NameError"):  # The tests' own kernel may lack something too.
            self.session.recent.append(reply)
        if reply.stopped and (verdict := self._broken(test, reply)):
            return self._failure(test, verdict)
        if reply.problem or value is False:
            return self._failure(test, Verdict("wrong", _("A test failed.")))
        if isinstance(value, float) and 0 <= value <= points:
            return CellScore(value, value == points, "" if value == points else _("A test failed."))
        # An ordinary course was written to nbgrader's rule: a test that raises nothing has passed.
        shown = value is True or (not isinstance(value, float) and can_fail(source))
        if shown or self.match.lesson.is_ordinary:
            return CellScore(points, True, "")
        self._review(N_("The test of {id} shows neither a pass nor a failure."), id=test.id)
        return CellScore(0.0, False, _("A test failed."))

    def _note_unseen_work(self) -> None:
        """An exercise counts as not attempted, though the student wrote something for it."""
        for test in self.match.lesson.answers:
            worked = self.match.is_answered(test) or test in self.right_above
            if worked and not self.marking.marks[test.id].attempted:
                self._review(
                    N_("There is work on {id}, but no answer reaches its check."), id=test.id
                )

    def _note_identity(self) -> None:
        term, ids = self.match.lesson.term, [student for student, _term in self.personal]
        # A `start` retyped without the term gave the student numbers that are theirs all the same.
        if others := {used for _student, used in self.personal} - {term, ""}:
            message = N_("The notebook is for the term {used!r}, not {term!r}.")
            self._review(message, used=min(others)[:40], term=term)
        if "" in ids:
            self._review(N_("No student id was given to `start`, so the numbers are nobody's."))
        elif ids and len(self.typed - {""}) > 1:
            self._review(N_("More than one student id was given to `start`."))
        self.marking.student = next(filter(None, [*ids, *sorted(self.typed)]), "")

    def _keep_values(self) -> None:
        for (student, _term), sheet in self.sheets.items():
            if student == self.marking.student:
                self.marking.values |= values_of(sheet, self.marking.marks)
