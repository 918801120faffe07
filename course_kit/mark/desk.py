"""A grading folder that is open for marking, while `grade` and other markers may use it too."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..errors import CourseError
from ..grade.changes import Author
from ..grade.copying.holding import with_pairs
from ..grade.copying.stored import evidence_in, seen_in
from ..grade.folder import Manifest
from ..grade.gradebook import Gradebook
from ..grade.migration import open_manifest
from ..grade.people import IdentityQuestion, Joined, join
from ..grade.people.facts import FILE
from ..grade.results import publishing, result_of
from ..grade.work import Work, Works
from ..i18n import _, get_language, language
from ..nbgrader_api.tables import DATABASE, explained
from ..pairs import Evidence
from ..publish import write_feedback, write_grades
from ..publish.grades import Grade, grade_of
from ..students import StudentResult
from .questions import WrittenQuestions


class Refused(CourseError):
    """Nothing was changed, and trying again will not help."""


class MarkingDesk:
    def __init__(self, out: Path, who: str) -> None:
        self.out, self.who, self.manifest = out, who, open_manifest(out)
        if not (out / DATABASE).exists():
            raise CourseError(f"Nothing has been graded into {out}. Run `cluster-course grade`.")
        self.gradebook = Gradebook(out)
        self.published: dict[str, StudentResult] = {}  # What the feedback is known to say, by row.
        self.is_behind = False  # Whether a change made here has yet to reach the results.
        self.revision = 0  # Rises with every change, whoever makes it.
        self._version = None
        self._facts_written = 0
        self._joined: dict[str, tuple[int, Joined, set[tuple[str, str]]]] = {}
        with explained(out):
            self.refresh()

    def __enter__(self) -> "MarkingDesk":
        return self

    def __exit__(self, *error: Any) -> None:
        self.gradebook.__exit__(*error)

    def refresh(self) -> None:
        """Forget what was read, if another program has written since."""
        facts = self.out / FILE
        if (written := facts.exists() and facts.stat().st_mtime_ns) != self._facts_written:
            self._facts_written, self.revision = written, self.revision + 1
        (version,) = self.gradebook.sql("PRAGMA data_version").fetchone()
        if version == self._version:
            return
        self.manifest = Manifest.read(self.out)
        self.reader, self.roster = Works(self.gradebook, self.manifest), self.gradebook.roster()
        self.changes, self.questions = self.reader.changes, WrittenQuestions(self.out)
        self._works: dict[str, dict[str, Work]] = {}
        self._results: dict[str, StudentResult] = {}
        self._grades: dict[str, tuple[StudentResult, Grade]] = {}
        self._evidence: list[Evidence] | None = None
        self._number_students()
        self._version, self.revision = version, self.revision + 1

    def _number_students(self) -> None:
        """A student's number is drawn once. It says nothing of their name, and never changes."""
        sql, in_transaction = self.gradebook.sql, self.gradebook.db.in_transaction
        new = list(set(self.roster) - {id for (id,) in sql("SELECT student FROM course_alias")})
        secrets.SystemRandom().shuffle(new)
        for id in new:
            sql("INSERT INTO course_alias (student) VALUES (:id)", id=id)
        if not in_transaction:
            self.gradebook.commit()
        rows = sql("SELECT number, student FROM course_alias ORDER BY number DESC")
        self.students = {number: id for number, id in rows if id in self.roster}
        self.numbers = {id: number for number, id in self.students.items()}

    def works(self, student: str) -> dict[str, Work]:
        """By lesson."""
        if student not in self._works:
            self._works[student] = self.reader.of(self.roster[student])
        return self._works[student]

    def in_order(self) -> list[str]:
        """The students, by their numbers."""
        return sorted(self.roster, key=self.numbers.__getitem__)

    def result(self, student: str) -> StudentResult:
        if student not in self._results:
            self._results[student] = result_of(self.works(student))
        return self._results[student]

    def _join(self, lang: str) -> tuple[Joined, set[tuple[str, str]]]:
        if lang not in self._joined or self._joined[lang][0] != self.revision:
            with language(lang):
                joined = join(self.out, map(self.result, self.roster))
            if self._evidence is None:
                self._evidence = evidence_in(self.gradebook, self.manifest)
            seen = seen_in(self.changes)
            joined.results = with_pairs(joined.results, joined.owners, self._evidence, seen)
            counted = {(x.account, x.lesson) for person in joined.results for x in person.lessons}
            self._joined[lang] = self.revision, joined, counted
        return self._joined[lang][1:]

    def people(self) -> list[StudentResult]:
        """The rows of grades.csv. Each is made of the work of one or more of the `roster`."""
        return self._join("en")[0].results

    def who_is_who(self) -> list[IdentityQuestion]:
        return self._join("en")[0].questions and self._join(get_language())[0].questions

    def counts(self, work: Work) -> bool:
        """It does not if it is nobody's, or if another copy counts in its place."""
        return (work.student, work.lesson) in self._join("en")[1]

    def works_of(self, person: StudentResult) -> list[Work]:
        return [self.works(x.account)[x.lesson] for x in person.lessons if x.account]

    def grade(self, person: StudentResult) -> Grade:
        kept = self._grades.get(person.student.id)
        if not kept or kept[0] != person:
            kept = self._grades[person.student.id] = person, grade_of(person)
        return kept[1]

    def changed(self, student: str) -> None:
        self._works.pop(student, None)
        self._results.pop(student, None)
        self.is_behind = True
        self.revision += 1

    @contextmanager
    def changing(self, via: str = "mark", request: str = "") -> Iterator[Author]:
        """Inside, what is read is current and nobody else writes. All is saved, or nothing."""
        self.gradebook.sql("BEGIN IMMEDIATE")
        written = self.gradebook.db.total_changes
        try:
            self.refresh()
            yield Author(self.who, via, request or secrets.token_hex(8))
            self.gradebook.commit()
        except BaseException:
            self.gradebook.db.rollback()
            if self.gradebook.db.total_changes != written:
                self._version = None
            raise

    def enter(self, lesson: str) -> None:
        """nbgrader does not know a lesson of which nobody has handed in a notebook."""
        if self.gradebook.has_lesson(lesson):
            return
        from ..nbgrader_api.assignments import register

        if not (master := self.questions.master(lesson, "en")).exists():
            raise Refused(_("Run `cluster-course grade` once more before you score this lesson."))
        register(lesson, master, self.out)

    def is_finished(self) -> bool:
        """Whether no run of `grade` is under way, or was left half done."""
        return Manifest.read(self.out).finished

    def publish(self) -> None:
        """Bring grades.csv and the changed feedback up to date, unless another program is at it."""
        with suppress(TimeoutError), publishing(self.out, wait=False):
            self.refresh()
            if self.is_behind and self.is_finished():
                for person in self.people():
                    if self.published.get(person.student.id) != person:
                        write_feedback(self.out, person, self.grade(person))
                        self.published[person.student.id] = person
                write_grades(self.out, list(map(self.grade, self.people())))
                self.published = {person.student.id: person for person in self.people()}
                self.is_behind = False
