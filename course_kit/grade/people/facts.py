"""What the grading folder remembers about who is who, in `people.json`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ...atomic import write_text
from ...errors import CourseError
from ..roster import Listed

FILE = "people.json"


@dataclass
class Decision:
    """What the instructor says. A name is an account's, or `listed_as` for the class list's."""

    same: list[str] = field(default_factory=list)  # These are one person.
    apart: list[str] = field(default_factory=list)  # The first is none of the others.
    left_out: list[str] = field(default_factory=list)  # These are nobody's.
    question: str = ""
    option: str | None = None  # None withdraws the last answer to the question.
    who: str = ""
    at: str = ""


@dataclass(frozen=True)
class IdentityQuestion:
    id: str
    reason: str
    students: tuple[str, ...]  # Rows of grades.csv.
    work: tuple[tuple[str, str], ...]  # The accounts and lessons that it holds for review.
    options: dict[str, str]  # What each answer is called, the likeliest first.
    effects: dict[str, Decision] = field(default_factory=dict)  # Of those that move an account.
    rivals: tuple[tuple[str, str], ...] = ()  # Other copies of `work`, to compare it with.


@dataclass
class Facts:
    roster: list[Listed] = field(default_factory=list)
    downloads: list[list[str]] = field(default_factory=list)  # The accounts in each, oldest first.
    earlier: list[str] = field(default_factory=list)  # Accounts from before the first of those.
    # The ids of each group's members, by lesson: groups may change during the term.
    groups: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    late: dict[str, str] = field(default_factory=dict)  # In the LMS's words, by "lms/its id".
    decisions: list[Decision] = field(default_factory=list)  # All of them, oldest first.

    @classmethod
    def read(cls, out: Path) -> "Facts":
        try:
            data = json.loads((out / FILE).read_bytes())
            data["roster"] = [Listed(**row) for row in data["roster"]]
            data["decisions"] = [Decision(**decision) for decision in data["decisions"]]
            return cls(**data)
        except FileNotFoundError:
            return cls()
        except (ValueError, TypeError, KeyError) as error:
            raise CourseError(f"{out / FILE} is damaged: {error!r}.") from error

    def answers(self) -> dict[str, Decision]:
        """The decisions that stand, by question, oldest first."""
        standing: dict[str, Decision] = {}
        for decision in self.decisions:
            standing.pop(decision.question, None)
            if decision.option is not None:
                standing[decision.question] = decision
        return standing


@contextmanager
def changing(out: Path) -> Iterator[Facts]:
    from filelock import FileLock

    with FileLock(out / ".people"):
        yield (facts := Facts.read(out))
        write_text(out / FILE, json.dumps(asdict(facts), indent=1))
