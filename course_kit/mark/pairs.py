"""The queue's items for students whose work is alike."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..grade.changes import Author
from ..grade.copying.stored import SEEN
from ..i18n import _
from ..pairs import Evidence, Pair, strength
from .decisions import decide
from .desk import MarkingDesk
from .items import Button, Item, Pane
from .names import StudentNames


def pair_items(desk: MarkingDesk, names: StudentNames) -> Iterator[Item]:
    people = {result.student.id: result for result in desk.people()}
    pairs = {pair.id: pair for result in people.values() for pair in result.pairs if pair.waiting}

    def label(row: str) -> str:
        return row if names.shown else names.label(desk.works_of(people[row])[0].student)

    for pair in sorted(pairs.values(), key=lambda pair: (-strength(pair.waiting), pair.id)):
        new = pair.waiting
        reasons = [f"{piece.lesson}: {_told(piece, names)}" for piece in new]
        reasons += pair.about_group(label)
        reasons.append(
            _("Settling changes no score. The pair comes back only if there is new evidence.")
        )
        panes = [_pane(desk, student, new) for student in pair.students]
        button = Button(_("Settle: I have compared them"), partial(_settle, desk, pair))
        yield Item(pair.id, _("Alike work"), reasons, panes, [button], [x.key for x in new])


def _told(piece: Evidence, names: StudentNames) -> str:
    if piece.kind == "id" and not names.shown:
        piece = piece._replace(detail="…")
    return piece.sentence(lambda student: names.label(piece.account_of(student)))


def _pane(desk: MarkingDesk, student: str, evidence: Sequence[Evidence]) -> Pane:
    works, cells = {}, []
    for piece in evidence:
        work = desk.works(piece.account_of(student))[piece.lesson]
        works[work.student, work.lesson] = work
        for id in piece.exercises or ["student_id"]:
            cells += work.record.answer_cells.get(id) or [id]
    return Pane(list(works.values()), list(dict.fromkeys(cells)))


def _settle(desk: MarkingDesk, pair: Pair, author: Author) -> None:
    for account, lesson in sorted({(x.accounts[0], x.lesson) for x in pair.waiting}):
        work = desk.works(account)[lesson]
        keys = [piece.key for piece in pair.waiting if piece.lesson == lesson]
        decide(desk, author, work, SEEN, sorted({*work.value(SEEN), *keys}))
