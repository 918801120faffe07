"""Everything that a student has handed in, kept in `uploads/<student>/`. Nothing is replaced."""

import hashlib
import json
import re
import shutil
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from ..atomic import replacing, write_text
from ..errors import CourseError
from ..file_names import portable
from ..students import Student, Upload

FOLDER = "uploads"
INDEX = "history.json"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class File:
    name: str  # As the student named it, with its folders.
    digest: str
    stored: str  # Its place in the student's folder: "<number of the upload>/<plain name>".

    @property
    def number(self) -> int:
        return int(self.stored.partition("/")[0])


@dataclass
class Delivery:
    """A student's files, as one download held them."""

    source: str  # A digest of where the download was; empty if the LMS dated the attempt.
    attempt: str
    files: list[File]
    refused: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    late: bool = False
    lessons: list[str] = field(default_factory=list, compare=False)  # What the download was for.


class History:
    """A student's deliveries, oldest first."""

    def __init__(self, out: Path, student: str) -> None:
        self.folder = out / FOLDER / student
        self.deliveries: list[Delivery] = []
        if (index := self.folder / INDEX).exists():
            try:
                for fields in json.loads(index.read_bytes()):
                    files = [File(**file) for file in fields["files"]]
                    self.deliveries.append(Delivery(**{**fields, "files": files}))
            except (ValueError, TypeError, KeyError) as error:
                raise CourseError(f"{index} is damaged: {error!r}.") from error

    def path(self, file: File) -> Path:
        return self.folder / file.stored

    def add(self, student: Student, source: str, lessons: list[str]) -> None:
        """Keep whatever is new in the student's part of a download."""
        known = {(f.name, f.digest): f for delivery in self.deliveries for f in delivery.files}
        attempts = {u.attempt.isoformat() if u.attempt else "" for u in student.uploads}
        for attempt in sorted(attempts or {""}):
            free = count(max((file.number for file in known.values()), default=0) + 1)
            number = next(n for n in free if not (self.folder / str(n)).exists())
            files = [
                self._keep(upload, number, known)
                for upload in student.uploads
                if attempt == (upload.attempt.isoformat() if upload.attempt else "")
            ]
            said = list(student.refused), list(student.notes), student.late
            self._insert(Delivery("" if attempt else source, attempt, files, *said, list(lessons)))

    def save(self) -> None:
        write_text(self.folder / INDEX, json.dumps(list(map(asdict, self.deliveries)), indent=1))

    def _keep(self, upload: Upload, number: int, known: dict[tuple[str, str], File]) -> File:
        key = upload.name, digest(upload.path.read_bytes())
        if key not in known:
            name = re.sub(r"[^\w .()-]", "_", PurePosixPath(upload.name).name)[-50:]
            name = portable(name.strip(". "))
            if (self.folder / str(number) / name).exists() or not name:
                name = f"{digest(repr(key).encode())[:8]} {name}".strip()
            known[key] = File(*key, f"{number}/{name}")
        if not self.path(known[key]).exists():
            with replacing(self.path(known[key])) as draft:
                shutil.copyfile(upload.path, draft)
        return known[key]

    def _insert(self, new: Delivery) -> None:
        same = [d for d in self.deliveries if (d.source, d.attempt) == (new.source, new.attempt)]
        if same and same[-1] == new:
            same[-1].lessons = sorted({*same[-1].lessons, *new.lessons})
            return
        later = (i for i, old in enumerate(self.deliveries) if "" < new.attempt < old.attempt)
        self.deliveries.insert(next(later, len(self.deliveries)), new)
