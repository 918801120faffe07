"""The changes that the page asks for. One that is sent twice is made once."""

from typing import Any

from ..grade.changes import Author
from ..grade.work import Work
from ..i18n import _
from ..publish.grades import number
from . import decisions
from .answers import seen
from .desk import MarkingDesk, Refused
from .names import StudentNames
from .queue import open_items
from .views import rubric_version


class Overtaken(Refused):
    """Somebody else has changed the mark. It is replaced only if the marker insists."""


def carry_out(desk: MarkingDesk, request: dict[str, Any]) -> None:
    if request["do"] == "mark" and request["lesson"] in desk.manifest.lessons:
        desk.enter(request["lesson"])
    with desk.changing(request=str(request["id"])) as author:
        if not desk.changes.count(author.request):
            ACTIONS[request["do"]](desk, author, request)


def _work(desk: MarkingDesk, student: int, request: dict[str, Any]) -> Work:
    return desk.works(desk.students[student])[request["lesson"]]


def _mark(desk: MarkingDesk, author: Author, request: dict[str, Any]) -> None:
    id, met = request["exercise"], request["met"]
    rubric = rubric_version(desk, request["lesson"], id)
    if met is not None and request.get("rubric_version", rubric) != rubric:
        raise Refused(_("The rubric has changed. Mark this answer again."))
    for answer in request["answers"]:
        work = _work(desk, answer["student"], request)
        now, old = seen(desk, work, id), work.mark(id)
        if now["basis"] != answer["seen"]["basis"]:
            raise Refused(_("The answer has changed since you saw it. Mark it again."))
        mark = decisions.new_mark(desk, work, id, request["points"], met, request["comment"])
        if now["met"] is None and met is None and mark.points == old.points and not old.outdated:
            mark = mark._replace(rubric=old.rubric)  # An earlier rubric still explains it.
        if now != answer["seen"] and mark != old and not request.get("insist"):
            last = work.last.get(f"mark/{id}")
            raise Overtaken(
                _(
                    "{who} has changed this mark meanwhile, to: {mark}",
                    who=last.who if last else _("Somebody"),
                    mark=f"{number(old.points) or '–'} {old.comment[:200]}",
                )
            )
        decisions.set_mark(desk, author, work, id, mark)


def _adjust(desk: MarkingDesk, author: Author, request: dict[str, Any]) -> None:
    work = _work(desk, request["student"], request)
    decisions.adjust(desk, author, work, request["amount"], request["reason"])


def _unadjust(desk: MarkingDesk, author: Author, request: dict[str, Any]) -> None:
    work = _work(desk, request["student"], request)
    if request["value"] in (left := list(work.value("adjustments"))):
        left.remove(request["value"])
        decisions.decide(desk, author, work, "adjustments", left)


def _settle(desk: MarkingDesk, author: Author, request: dict[str, Any]) -> None:
    item = open_items(desk, StudentNames(desk, shown=False)).get(request["item"])
    if not item:
        raise Refused(_("This had already been settled."))
    if item.version != request["version"]:
        raise Refused(_("This has changed since you saw it. Look at it again."))
    item.buttons[request["button"]].act(author)


def _undo(desk: MarkingDesk, author: Author, request: dict[str, Any]) -> None:
    decisions.undo(desk, author, request["of"])


ACTIONS = {
    "mark": _mark,
    "adjust": _adjust,
    "unadjust": _unadjust,
    "settle": _settle,
    "undo": _undo,
}
