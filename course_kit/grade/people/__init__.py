"""One row for each student, all term.

The gradebook keeps every account apart, with its own uploads and marks, and nothing in it ever
moves. Rows are worked out from the accounts whenever results are read, so a join can be undone.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from ...errors import CourseError
from ...i18n import _
from ...students import LessonResult, Student, StudentResult
from .credit import Piece, check_ids, group_members, own_pieces
from .facts import Decision, Facts, IdentityQuestion, changing
from .identity import Account, Class, Person
from .rows import choose, not_handed_in
from .whose import whose_questions

__all__ = ["IdentityQuestion", "Joined", "answer", "join", "join_rows", "questions", "separate"]


@dataclass
class Joined:
    results: list[StudentResult]  # The rows.
    questions: list[IdentityQuestion]  # The open ones.
    owners: dict[tuple[str, str], frozenset[str]]  # The rows that an account's lesson belongs to.
    keys: dict[str, list[str]]  # By row, its place on the class list and its accounts.
    left_out: list[str]


def join(out: Path, accounts: Iterable[StudentResult]) -> Joined:
    return rows_of(list(accounts), Facts.read(out))


def rows_of(results: list[StudentResult], facts: Facts) -> Joined:
    answers = facts.answers()
    left_out: set[str] = set()
    for decision in answers.values():
        left_out = left_out.difference(decision.same, decision.apart[:1]).union(decision.left_out)
    accounts = [Account(_with_lateness(r, facts)) for r in results if r.student.id not in left_out]
    groups = group_members(accounts, facts)
    for account in (account for account in accounts if account.id in groups):
        account.result = replace(account.result, student=replace(account.student, is_group=True))
    everybody = Class(accounts, set(groups), facts)
    pieces = own_pieces(everybody)
    asked = [*whose_questions(everybody, facts), *check_ids(pieces, everybody, facts)]
    for account in (account for account in accounts if account.id in groups):
        for name, ids in groups[account.id].items():
            members = [everybody.with_id[id][0] for id in ids]
            pieces.append(Piece(account, account.lessons[name], members))

    theirs: dict[tuple[Person, str], list[Piece]] = defaultdict(list)
    for piece in pieces:
        for owner in piece.owners:
            theirs[owner, piece.lesson.lesson].append(piece)
        if piece.owners[1:]:
            note = _("The work of {names}.", names=", ".join(owner.row for owner in piece.owners))
            piece.lesson = replace(piece.lesson, notes=(*piece.lesson.notes, note))
    counted = {}
    for (person, name), copies in theirs.items():
        counted[person, name], question = choose(person, copies, answers)
        asked += filter(None, [question])

    open_ = list({question.id: question for question in asked}.values())
    reasons = defaultdict(list)
    for question in open_:
        for work in question.work:
            reasons[work].append(question.reason)
    rows = []
    for person in everybody.people if results else ():
        lessons, sources = [], dict.fromkeys(person.accounts)
        for place, like in enumerate(results[0].lessons):
            copies = theirs.get((person, like.lesson), [])
            lesson = counted.get((person, like.lesson)) or _nothing(person, place, like)
            keys = [piece.key for piece in copies] or [(lesson.account, lesson.lesson)]
            lessons.append(_held(lesson, [why for key in keys for why in reasons.get(key, ())]))
            sources |= dict.fromkeys(p.account for p in copies if p.account.id in groups)
        if sources or person.listed:
            rows.append(
                StudentResult(_student(person), tuple(lessons), tuple(a.result for a in sources))
            )
    owners = {piece.key: frozenset(owner.row for owner in piece.owners) for piece in pieces}
    return Joined(rows, open_, owners, {p.row: p.keys for p in everybody.people}, sorted(left_out))


def _with_lateness(result: StudentResult, facts: Facts) -> StudentResult:
    if not (said := facts.late.get(f"{result.student.lms}/{result.student.lms_id}")):
        return result
    late = f"{result.student.lms.title()}: {said}."
    lessons = (replace(x, late=late) if x.left_a_trace else x for x in result.lessons)
    return replace(result, lessons=tuple(lessons))


def _nothing(person: Person, place: int, like: LessonResult) -> LessonResult:
    """A lesson in which no work counts for this person."""
    blanks = (account.result.lessons[place] for account in person.accounts)
    return next((x for x in blanks if not x.left_a_trace), None) or not_handed_in(like)


def _held(lesson: LessonResult, reasons: list[str]) -> LessonResult:
    if not reasons:
        return lesson
    status = "review" if lesson.status == "ok" else lesson.status
    return replace(lesson, status=status, notes=tuple(dict.fromkeys([*reasons, *lesson.notes])))


def _student(person: Person) -> Student:
    if row := person.listed:
        return Student(person.row, row.name, listed_ids=(row.id, *row.other_ids))
    return person.accounts[0].student


def load(out: Path) -> Joined:
    from ..results import load_accounts

    return join(out, load_accounts(out))


def questions(out: Path) -> list[IdentityQuestion]:
    return load(out).questions


def answer(out: Path, question_id: str, option: str | None, who: str) -> None:
    """Answer an open question. The option None withdraws the answer that it was given."""
    decision = Decision()
    if option is not None:
        question = next((q for q in questions(out) if q.id == question_id), None)
        if question is None or option not in question.options:
            raise CourseError(_("That question has changed, or has been answered."))
        decision = question.effects.get(option, decision)
    _decide(out, replace(decision, question=question_id, option=option), who)


def join_rows(out: Path, names: list[str], who: str) -> None:
    """Say that these rows, or the rows of these accounts, are one student."""
    joined = load(out)
    keys = [key for name in names for key in _keys(joined, name)]
    if len({key for key in keys if key.startswith("id:")}) > 1:
        raise CourseError("They are two students of the class list. Correct the list instead.")
    _decide(out, Decision(same=keys, question="/".join(["join", *names]), option="same"), who)


def separate(out: Path, account: str, who: str) -> None:
    """Give an account a row of its own."""
    keys = _keys(load(out), account)
    if account not in keys:
        raise CourseError(f"{account} is a row. Name one of its accounts: {', '.join(keys[1:])}.")
    apart = [account, *(key for key in keys if key != account)]
    _decide(out, Decision(apart=apart, question="/".join(["apart", *apart]), option="apart"), who)


def _keys(joined: Joined, name: str) -> list[str]:
    if name in joined.left_out:
        return [name]
    for row, keys in joined.keys.items():
        if name == row or name in keys:
            return keys
    raise CourseError(f"No student is called {name!r}. `cluster-course students` lists them.")


def _decide(out: Path, decision: Decision, who: str) -> None:
    with changing(out) as facts:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        facts.decisions.append(replace(decision, who=who, at=at))
