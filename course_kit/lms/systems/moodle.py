"""Moodle calls a folder name_number_assignsubmission_file, with a new number in each assignment.

Grades go back in the assignment's grading worksheet, and feedback in a ZIP of such folders.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...errors import CourseError
from ...spreadsheet import plain
from ...students import Student
from ..entries import readable
from ..grade_file import GradeFile, NoRow, Slot
from ..system import Claim, Named, Owner, System, renamed

PATTERN = re.compile(  # Those who are in no group share a folder that has no number.
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?"
)

# In Moodle's English, international Spanish and Mexican Spanish.
IDENTIFIER = ("Identifier", "Identificador")
NAME = ("Full name", "Nombre completo")
GROUP = ("Group", "Grupo")
GRADE = ("Grade", "Calificación")
MAXIMUM = ("Maximum grade", "Calificación máxima")
CHANGEABLE = (
    "Grade can be changed",
    "La calificación puede ser cambiada",
    "La calificación puede cambiarse",
)
MODIFIED = ("Last modified (grade)", "Última modificación (calificación)")
STATUS = ("Status", "Estado", "Estatus")
LATE = re.compile(r"\b\d+ [\w ]+ (late|tarde|después|de retraso)\b")  # Within a status.
ANONYMOUS = ("participant", "participante")

# Moodle skips a row whose grade record is newer than PHP's strtotime of the MODIFIED cell. That
# cannot read Moodle's own "-" and Spanish dates, and uploading feedback makes a new record.
ALWAYS_CURRENT = "now"


def claims(named: Named) -> Iterator[Claim]:
    for entry, match in named:
        label = f"{match['name']}_{match['id']}" if match["id"] else match["name"]
        owner = Owner(label, match["name"], "moodle", match["id"] or "")
        yield Claim(owner, renamed(entry, match["file"]))


class MoodleWorksheet(GradeFile):
    lms = "moodle"
    expected = 'of a Moodle grading worksheet ("Identifier" and "Grade", in English or Spanish)'

    def read(self, assignment: str | None) -> None:
        if assignment:
            raise CourseError("A Moodle worksheet is of one assignment: leave out --assignment.")
        columns = map(self.column, (IDENTIFIER, NAME, GROUP, GRADE, MAXIMUM, MODIFIED))
        identifier, name, self.group, grade, maximum, modified = kept = list(columns)
        changeable, status = self.column(CHANGEABLE), self.column(STATUS)
        if identifier is None or grade is None or maximum is None:
            raise self.error(
                'it has no "Maximum grade"; the assignment\'s grade type must be Point'
            )
        if modified is None:
            raise self.error(f'it has no "{MODIFIED[0]}", without which Moodle imports nothing')
        self.grade, self.kept = grade, sorted(column for column in kept if column is not None)
        self.ids_are_its_own = self.group is None  # A group keeps its number all term.
        self.groups: dict[str, list[Slot]] = defaultdict(list)
        for line, row in self.rows.items():
            participant = re.fullmatch(r"participante?(\d+)", plain(row[identifier]))
            if not participant:
                raise self.error(f'line {line} has "{row[identifier][:40]}" for "Participant N"')
            row[modified] = ALWAYS_CURRENT
            slot = Slot(row, readable(row[identifier if name is None else name]))
            if changeable is not None and plain(row[changeable]) == "no":
                slot.locked = "Moodle has locked this grade"
            if status is not None and (late := LATE.search(row[status])):
                slot.late = readable(late[0])
            self.add_slot(line, participant[1], slot)
            if self.group is not None:
                slot.group = row[self.group]
                self.groups[_as_in_a_path(slot.group)].append(slot)
        maxima = {self.read_top(row[maximum]) for row in self.rows.values()}
        if not maxima:
            raise self.error("it lists no students")
        if len(maxima) > 1:
            some = ", ".join(f"{float(top):g}" for top in sorted(maxima)[:3])
            raise self.error(f"its maximum grade varies between rows: {some}")
        self.top = maxima.pop()

    @staticmethod
    def is_header(cells: list[str]) -> bool:
        return all(set(map(plain, names)) & set(cells) for names in (IDENTIFIER, GRADE))

    def slots_of(self, student: Student) -> list[Slot]:
        """A group's folder is numbered like a participant's, so the number alone proves nothing."""
        if self.group is None or student.lms != self.lms:
            (slot,) = super().slots_of(student)
            listed, given = plain(slot.label), plain(student.name)
            if not ((listed and listed in given) or given in ANONYMOUS):
                raise NoRow(f'in {self.path.name} the id {student.lms_id} is "{slot.label}"')
            return [slot]
        if members := self.groups.get(_as_in_a_path(student.name)):
            if len({slot.group for slot in members}) > 1:
                raise NoRow(f"several groups in {self.path.name} have a name like {student.name}")
            return members
        # Older versions give each member a copy, in "Group-Full name" with the member's number.
        if member := self.slots.get(student.lms_id):
            copies = (member.group + who for who in (member.label, *ANONYMOUS))
            if plain(student.name) in map(plain, (member.label, *copies)):
                return [member]
        raise NoRow(f"{self.path.name} has no group {student.name}")

    def filled_in(self) -> str:
        """Without the comments, which would replace any that were written since the download."""
        return "\ufeff" + self.table(self.kept)


def _as_in_a_path(group: str) -> str:
    """A group's name, less what Moodle's escaping and cleaning, or unzipping, may change in it."""
    kept = re.sub(r"&?(amp|lt|gt);|[&<>\"`|':\\/]", "", readable(group))
    return " ".join(re.sub(r"[_?*]", " ", kept).split())


def feedback_folder(student: Student) -> str:
    """Moodle splits a folder's name at underscores; before 4.1 it needs the last one.

    It reads the number as it wrote it in the download: a group's page goes to every member.
    """
    name = re.sub(r"[_/\\.~]", " ", student.name).strip()
    return f"{name}_{student.lms_id}_assignsubmission_file_"


SYSTEM = System(
    PATTERN,
    claims,
    MoodleWorksheet,
    names_folders=True,
    keeps_ids=False,
    anonymous=ANONYMOUS,
    feedback_folder=feedback_folder,
)
