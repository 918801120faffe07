"""For whom each piece of work counts: its sender, a pair, or a group."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...i18n import _
from ...lms.names import id_key
from ...spreadsheet import plain
from ...students import LessonResult
from .facts import Decision, Facts, IdentityQuestion
from .identity import Account, Class, Person, has_work

MAX_PARTNERS = 4
AND = re.compile(r"(and|y|e)?0*")  # All that is left between two ids without their punctuation.


@dataclass(eq=False)
class Piece:
    """One account's work on one lesson."""

    account: Account
    lesson: LessonResult
    owners: list[Person]
    named: list[Person] = field(default_factory=list)  # Those whose ids are typed in it.
    in_doubt: bool = False

    @property
    def key(self) -> tuple[str, str]:
        return self.account.id, self.lesson.lesson

    @property
    def typed(self) -> str:
        return self.account.typed.get(self.lesson.lesson, "")


def ids_in(typed: str, known: dict[str, list[Person]], room: int = MAX_PARTNERS) -> list[str]:
    """The known ids that make up what was typed, or none."""
    if typed in known:
        return [typed]
    for cut in range(1, min(len(typed), 80) if room > 1 else 0):
        if typed[:cut] in known:
            for rest in dict.fromkeys([typed[cut:], AND.sub("", typed[cut:], count=1)]):
                if others := ids_in(rest, known, room - 1):
                    return [typed[:cut], *others]
    return []


def group_members(accounts: list[Account], facts: Facts) -> dict[str, dict[str, list[str]]]:
    """For each account that is a group, by lesson, the ids of its members on the class list."""
    known: dict[str, list[Person]] = {id_key(row.id): [] for row in facts.roster}
    names = {plain(row.name) for row in facts.roster}
    now = roster_groups(facts)
    found = {}
    for account in accounts if facts.roster else ():
        name = plain(account.name)
        members = {}
        for lesson in account.lessons:
            ids = facts.groups.get(lesson, {}).get(name) or now.get(name, [])
            members[lesson] = [id for id in ids if id in known]
        if name not in names and (all(members.values()) if members else name in now):
            found[account.id] = members
    return found


def roster_groups(facts: Facts) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for row in facts.roster:
        for group in row.groups:
            groups.setdefault(plain(group), []).append(id_key(row.id))
    return groups


def own_pieces(everybody: Class) -> list[Piece]:
    return [
        Piece(account, lesson, [person])
        for person in everybody.people
        for account in person.accounts
        for lesson in account.lessons.values()
    ]


def check_ids(pieces: list[Piece], everybody: Class, facts: Facts) -> Iterator[IdentityQuestion]:
    """Give a pair's work to both, and ask about any other id that is not the sender's."""
    known = everybody.with_id if everybody.has_roster else _usual_ids(everybody.people)
    for piece in pieces:
        piece.named = [*dict.fromkeys(p for id in ids_in(piece.typed, known) for p in known[id])]
    answers = facts.answers()
    own = {(p.owners[0], p.lesson.lesson): p for p in pieces if has_work(p.lesson)}
    accepted = {(p.owners[0], p.typed) for p in pieces if _question_id(p) in answers}
    for piece in pieces:
        (sender,) = piece.owners
        others = [person for person in piece.named if person is not sender]
        if answer := answers.get(_question_id(piece)):
            if others and answer.option in ("both", "theirs"):
                piece.owners = [sender, *others] if answer.option == "both" else others
        elif not piece.typed or (everybody.has_roster and not sender.listed):
            continue  # The lack of an id, and the sender, are questions of their own.
        elif sender in piece.named and others and sender.listed:
            # A partner's own work stands, unless it names the sender too.
            theirs = (own.get((other, piece.lesson.lesson)) for other in others)
            if all(work is None or sender in work.named for work in theirs):
                piece.owners += others
            else:
                yield _question(piece, others)
        elif sender in known.get(piece.typed, ()):
            continue
        elif others or (sender.listed and (sender, piece.typed) not in accepted):
            yield _question(piece, others)


def _usual_ids(people: list[Person]) -> dict[str, list[Person]]:
    """With no class list, a person's id is the one that they type most."""
    found: dict[str, list[Person]] = {}
    for person in people:
        typed = Counter(id for account in person.accounts for id in account.typed.values())
        for id, _count in typed.most_common(1):
            found.setdefault(id, []).append(person)
    return found


def _question_id(piece: Piece) -> str:
    return "/".join(["id", *piece.key, piece.typed[:80]])


def _question(piece: Piece, others: list[Person]) -> IdentityQuestion:
    (sender,) = piece.owners
    piece.in_doubt = sender not in piece.named
    words = {"name": sender.row, "other": ", ".join(other.row for other in others)}
    words["id"] = piece.lesson.typed_id[:80]
    if sender in piece.named:
        reason = _("{name} also typed the id of {other}. Is this the work of both?", **words)
    elif others:
        reason = _("{name} typed the id {id}, which is that of {other}.", **words)
    else:
        reason = _("{name} typed the id {id}, which is not on the class list.", **words)
    options = {"own": _("Count it for {name}", **words)}
    if others:
        options["both"] = _("Count it for both")
        options["theirs"] = _("Count it for {name}", name=words["other"])
    effects = {}
    if rest := [key for key in sender.keys if key != piece.account.id]:
        options["/other"] = _("It is another student")
        effects["/other"] = Decision(apart=[piece.account.id, *rest])
    rows = tuple(person.row for person in (sender, *others))
    return IdentityQuestion(_question_id(piece), reason, rows, (piece.key,), options, effects)
