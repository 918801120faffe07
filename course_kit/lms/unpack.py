"""One student's files, taken out of their ZIPs within fixed limits."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ..errors import CourseError
from ..students import Upload
from .entries import READ_ERRORS, Entry, RefusedFile, list_zip, readable

MB = 2**20
MAX_FILE_BYTES = 100 * MB
MAX_STUDENT_BYTES = 300 * MB
MAX_STUDENT_FILES = 1000
MAX_ZIP_DEPTH = 2
MAX_REFUSALS = 10  # Named one by one; the rest are counted.

OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".gz", ".bz2", ".xz")


@dataclass
class Unpacker:
    """Files are saved in `folder` under numbers: a name from an archive is never a path."""

    folder: Path
    uploads: list[Upload] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    files: int = 0
    size: int = 0

    def take(self, entry: Entry, attempt: datetime | None, inside: tuple[str, ...] = ()) -> None:
        """Add a file, or what it holds if it is a ZIP. `inside` names the ZIPs around it."""
        path = readable("/".join(entry.parts))
        name = "/".join((*inside, path))
        try:
            if entry.problem:
                raise RefusedFile(entry.problem)
            if name.lower().endswith(OTHER_ARCHIVES):
                raise RefusedFile("only ZIP archives are opened")
            if not name.lower().endswith(".zip"):
                self.uploads.append(Upload(name, self._save(entry), attempt))
                return
            if len(inside) == MAX_ZIP_DEPTH:
                raise RefusedFile(f"ZIPs are opened only {MAX_ZIP_DEPTH} deep")
            with list_zip(self._save(entry)) as entries:
                members = [member for member in entries if not member.is_folder]
                self._admit(len(members), sum(member.size for member in members))
                for member in members:
                    self.take(member, attempt, (*inside, path))
        except RefusedFile as reason:
            self.refusals.append(f"{name[:200]} was refused: {reason}.")

    def refused(self) -> tuple[str, ...]:
        named, others = self.refusals[:MAX_REFUSALS], self.refusals[MAX_REFUSALS:]
        return (*named, f"{len(others)} more files were refused.") if others else tuple(named)

    def _admit(self, files: int, size: int) -> None:
        if self.files + files > MAX_STUDENT_FILES:
            raise RefusedFile(f"it takes the student past {MAX_STUDENT_FILES:,} files")
        if self.size + size > MAX_STUDENT_BYTES:
            raise RefusedFile(f"it takes the student past {MAX_STUDENT_BYTES // MB} MB unpacked")

    def _save(self, entry: Entry) -> Path:
        if entry.size > MAX_FILE_BYTES:
            raise RefusedFile(f"it is larger than {MAX_FILE_BYTES // MB} MB")
        self._admit(1, entry.size)
        self.files += 1
        self.size += entry.size
        if entry.path:
            return entry.path
        target = self.folder / str(self.files)
        try:
            data = entry.read(entry.size + 1)
        except READ_ERRORS as error:
            raise RefusedFile("it is damaged inside its ZIP") from error
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
        except OSError as error:  # A full disk is not the student's fault.
            raise CourseError(f"Cannot unpack into {self.folder}: {error.strerror}.") from error
        return target
