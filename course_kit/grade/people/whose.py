"""The questions about whose an account is."""

from collections.abc import Iterator
from difflib import get_close_matches

from ...i18n import _
from ...lms.names import Likeness, id_key
from ...spreadsheet import plain
from .facts import Decision, Facts, IdentityQuestion
from .identity import Class, Person, with_id

MAX_CANDIDATES = 6


def whose_questions(everybody: Class, facts: Facts) -> Iterator[IdentityQuestion]:
    by_id = with_id(everybody.people)
    known_as_unlisted = {key for d in facts.answers().values() for key in d.apart[:1]}
    spelt = {plain(person.name): person for person in everybody.people if person.listed}
    for person in (person for person in everybody.people if not person.listed):
        candidates = _candidates(person, everybody, by_id)
        if everybody.has_roster and known_as_unlisted.isdisjoint(person.keys):
            # A folder's name may be misspelt.
            close = map(spelt.__getitem__, get_close_matches(plain(person.name), spelt, cutoff=0.8))
            candidates += [p for p in close if p not in candidates and not p.apart & person.apart]
            if not any(other.listed for other in candidates):
                reason = _("{name} is not on the class list.", name=person.row)
                yield _question(person, candidates, reason, by_id)
                continue
        if candidates:
            rows = ", ".join(other.row for other in candidates[:MAX_CANDIDATES])
            reason = _("{name} may be the same student as: {others}.", name=person.row, others=rows)
            yield _question(person, candidates, reason, by_id)
    for part, whole in everybody.presumed if by_id else ():
        reason = _(
            "{name} was taken to be {other} by the name alone, as there is no id to compare.",
            name=part.keys[0],
            other=next(key for key in whole.keys if key not in part.keys),
        )
        yield _question(part, [whole], reason, by_id)


def _candidates(person: Person, everybody: Class, by_id: dict[str, list[Person]]) -> list[Person]:
    """Those who came before and may be this person, the likeliest first."""
    namesakes = everybody.namesakes(person)
    same_id = [other for id in sorted(person.typed) for other in by_id.get(id, ())]

    def may_be(other: Person) -> bool:
        if other is person or person.apart & other.apart:
            return False
        if other.listed:
            return True
        if (other.accounts[0].arrival, other.row) > (person.accounts[0].arrival, person.row):
            return False
        shares_an_id, how = bool(person.typed & other.typed), namesakes.get(other, Likeness.NONE)
        if person.beside & other.beside:
            return shares_an_id and how >= Likeness.PART
        if how == Likeness.SAME:
            return True
        # A folder may be called anything, but an LMS does not rename its students.
        has_folder = not all(account.system for account in person.accounts + other.accounts)
        return has_folder and (shares_an_id or not (person.typed and other.typed))

    found = filter(may_be, dict.fromkeys([*namesakes, *same_id]))
    return sorted(
        found,
        key=lambda other: (other not in namesakes, other in everybody.unsure, other not in same_id),
    )


def _question(
    person: Person, candidates: list[Person], reason: str, by_id: dict[str, list[Person]]
) -> IdentityQuestion:
    account, candidates = person.accounts[0], candidates[:MAX_CANDIDATES]
    typed = (x.typed_id for a in person.accounts for x in a.lessons.values() if x.typed_id)
    for id in dict.fromkeys(typed):
        if owners := [p for p in by_id.get(id_key(id), ()) if account not in p.accounts]:
            said = _("The id typed, {id}, is that of {other}.", id=id[:40], other=owners[0].row)
        else:
            said = _("The id typed is {id}.", id=id[:40])
        reason += f" {said}"
    options, effects, others = {}, {}, []
    for other in candidates:
        keys = [key for key in other.keys if key not in person.keys]
        ids = ", ".join(id[:40] for id in sorted(other.typed - person.typed or other.typed)[:2])
        name = other.row if other.listed else keys[0] + f" ({ids})" * bool(ids)
        options[other.row] = _("It is {name}", name=name)
        effects[other.row] = Decision(same=[account.id, keys[0]])
        others += keys
    options |= {"/other": _("It is another student"), "/nobody": _("Leave it out of the grades")}
    effects["/other"] = Decision(apart=[account.id, *others])
    effects["/nobody"] = Decision(left_out=person.keys)
    first = account.result.lessons[0].lesson
    work = tuple((a.id, name) for a in person.accounts for name in a.lessons or [first])
    rows = tuple(filter(None, [person.row, *(other.row for other in candidates)]))
    id = "/".join(["whose", account.id, *(other.keys[0] for other in candidates)])
    return IdentityQuestion(id, reason, rows, work, options, effects)
