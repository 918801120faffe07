"""The one queue of everything that waits for a person.

An `Item` is a question to the marker: the reasons for it in plain words, the work that it is about
in one `Pane` or in two side by side, and the `Button`s that settle it. Items are not stored. Each
function in `SOURCES` yields those that are open now, in the current language, so a new kind needs
only one more function there. Its item must go away once a button has acted.

Whatever a button changes through `decisions.decide` is logged, and can be undone. An item's place
is ``#queue/<id>`` in the page, so its id must last from run to run and hold no name.
"""

from collections.abc import Callable, Iterator
from functools import partial

from ..grade.changes import Author
from ..grade.reviews import Review, reviews
from ..grade.work import Mark, Work, short_digest
from ..i18n import _
from ..publish.grades import number
from .decisions import decide, set_mark, settle
from .desk import MarkingDesk
from .items import Button, Item, Pane
from .names import StudentNames
from .pairs import pair_items


def open_items(desk: MarkingDesk, names: StudentNames) -> dict[str, Item]:
    return {item.id: item for source in SOURCES for item in source(desk, names)}


def _reviews(desk: MarkingDesk, names: StudentNames) -> Iterator[Item]:
    for student in desk.in_order():
        uploads: dict[str, list[Work]] = {}
        for work in filter(desk.counts, desk.works(student).values()):
            for review in reviews(work):
                if review.kind == "upload":
                    uploads.setdefault(review.id, []).append(work)
                else:
                    yield _mark_item(desk, work, review)
        for id, works in uploads.items():
            yield _upload_item(desk, id, works)


def _empty_handed(desk: MarkingDesk, names: StudentNames) -> Iterator[Item]:
    for person in desk.people():
        works = desk.works_of(person)
        if works and not any(x.submitted or x.settled or x.reviews for x in person.lessons):
            owed = [work for work in works if work.lesson in work.standing.remarks] or works
            reason = _("No notebook of the lessons being graded was found.")
            yield _settling(desk, short_digest(owed[0].student, []), [reason], Pane(owed))


def _who_is_who(desk: MarkingDesk, names: StudentNames) -> Iterator[Item]:
    for question in desk.who_is_who():
        held = [desk.works(account)[lesson] for account, lesson in question.work]
        rows = (person for person in desk.people() if person.student.id in question.students)
        works = held or [work for person in rows for work in desk.works_of(person)]
        accounts = list(dict.fromkeys(work.student for work in works))[:2]
        panes = [Pane([w for w in works if w.student == id], ["student_id"]) for id in accounts]
        if rivals := [desk.works(account)[lesson] for account, lesson in question.rivals]:
            panes = _side_by_side([*held, *rivals])
        buttons = [
            Button(label, partial(_say_who, desk, works[0], question.id, option))
            for option, label in question.options.items()
        ]
        id, title = short_digest(question.id), _("Who is who")
        yield Item(id, title, [question.reason], panes, buttons, list(question.options), True)


def _side_by_side(copies: list[Work]) -> list[Pane]:
    """Copies of one lesson, each open at the exercises whose answers or scores differ."""
    read = [work for work in copies if work.record.graded]
    differing = [
        cell
        for id, cells in copies[0].record.answer_cells.items()
        if len({(work.exercises[id].answer, work.score(id)) for work in read}) > 1
        for cell in cells
    ]
    return [Pane([work], differing) for work in copies]


def _say_who(desk: MarkingDesk, work: Work, question: str, option: str, author: Author) -> None:
    decide(desk, author, work, f"who/{question}", [option, author.request])


def _upload_item(desk: MarkingDesk, id: str, works: list[Work]) -> Item:
    work = works[0]
    return _settling(desk, id, reviews(work)[-1].reasons, Pane(works, _cells_named(work)))


def _cells_named(work: Work) -> list[str]:
    """The reasons name an exercise or a cell by its id, or a student's own cell by its number."""
    text = " ".join(work.record.reasons)
    words = [word.strip(".,;:`") for word in text.split()]
    cells = [word for before, word in zip(["", *words], words, strict=False) if before == "Cell"]
    cells += [word for word in words if word in work.exercises or "_" in word]
    about_id = "student id" in text or "the term" in text
    return list(dict.fromkeys(["student_id"] * bool(about_id) + cells))


def _settling(desk: MarkingDesk, id: str, reasons: list[str], pane: Pane) -> Item:
    def act(author: Author) -> None:
        for work in pane.works:
            settle(desk, author, work)

    works, title, label = pane.works, _("Needs a look"), _("Settle: the scores are right")
    if not any(work.record.graded for work in works):
        title = _("Could not be graded")
        if any(work.score(id) is None for work in works for id in work.exercises):
            label = _("Settle: whatever has no score counts as 0")
    evidence = [(w.evidence, w.record.work, w.record.reasons) for w in works]
    return Item(id, title, reasons, [pane], [Button(label, act)], evidence)


def _mark_item(desk: MarkingDesk, work: Work, review: Review) -> Item:
    id = review.exercise
    mark, disputes = work.mark(id), work.value(f"dispute/{id}")

    def giving(new: Mark) -> Callable[[Author], None]:
        return partial(set_mark, desk, work=work, exercise=id, mark=new)

    if review.kind == "outdated":
        title = _("Changed after marking")
        buttons = [Button(_("Keep the mark"), giving(mark._replace(outdated=False)))]
    elif review.kind == "range":
        title = _("Mark out of range")
        points = min(max(mark.points or 0, 0), work.exercises[id].max_score)
        label = _("Give it {points}", points=number(points))
        buttons = [Button(label, giving(mark._replace(points=points)))]
    else:
        title, subject = _("Markers disagree"), f"dispute/{id}"
        buttons = [Button(_("Keep the mark"), lambda by: decide(desk, by, work, subject, []))]
        for other in disputes:
            label = _("Take {points}, from {who}", points=number(other["points"]), who=other["who"])
            buttons.append(Button(label, partial(_take, desk, work, id, Mark.of(other))))
    evidence = work.basis(id), mark, disputes
    return Item(review.id, title, review.reasons, [Pane([work], [id])], buttons, evidence)


def _take(desk: MarkingDesk, work: Work, exercise: str, mark: Mark, author: Author) -> None:
    decide(desk, author, work, f"dispute/{exercise}", [])
    set_mark(desk, author, desk.works(work.student)[work.lesson], exercise, mark)


SOURCES: list[Callable[[MarkingDesk, StudentNames], Iterator[Item]]] = [
    _who_is_who,
    _reviews,
    _empty_handed,
    pair_items,
]
