"""What a folder or a ZIP holds, listed alike and without unpacking anything."""

import io
import mmap
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

MAX_ZIP_ENTRIES = 100_000
MAX_FOLDER_DEPTH = 20

CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__", "site-packages", "node_modules"}
READ_ERRORS = (OSError, EOFError, ValueError, NotImplementedError, zipfile.BadZipFile, zlib.error)

ESCAPES = "its path leads outside the folder"
LINK = "it is a link or a device, not an ordinary file"
TOO_DEEP = f"it is more than {MAX_FOLDER_DEPTH} folders deep"


class RefusedFile(Exception):
    """A file that is not taken in; the message says why."""


@dataclass(frozen=True)
class Entry:
    """A file in a ZIP (`open`) or on disk (`path`), something refused (`problem`), or a folder."""

    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    path: Path | None = None
    problem: str = ""

    @property
    def is_folder(self) -> bool:
        return not (self.open or self.path or self.problem)

    @property
    def is_loose(self) -> bool:
        return len(self.parts) == 1 and not self.is_folder

    def read(self, limit: int) -> bytes:
        """The file's first `limit` bytes. May raise any of READ_ERRORS."""
        source = self.path.open("rb") if self.path else self.open() if self.open else io.BytesIO()
        with source as file:
            return file.read(limit)

    @property
    def is_stray(self) -> bool:
        """Whether its path escapes from the very start, so that it is in nobody's folder."""
        return self.problem == ESCAPES and (self.parts[0] == ".." or len(self.parts) == 1)


def readable(name: str) -> str:
    """A name with its accents composed (macOS splits them) and nothing unprintable."""
    return "".join(c if c.isprintable() else "?" for c in unicodedata.normalize("NFC", name))


def is_clutter(part: str) -> bool:
    """Whether a system or a tool, and no student, made a file or folder of this name."""
    hidden = part.startswith((".", "~$")) and part != ".."
    return hidden or part.lower() in CLUTTER


def list_folder(folder: Path, skip: Path, parts: tuple[str, ...] = ()) -> Iterator[Entry]:
    """Everything under `folder`, except subfolders that lead to `skip`. Follows no link."""
    for path in sorted(folder.iterdir()):
        here = (*parts, path.name)
        if is_clutter(path.name) or skip.is_relative_to(path):
            continue
        try:
            info = path.lstat()
            if stat.S_ISREG(info.st_mode):
                path.open("rb").close()
                yield Entry(here, info.st_size, path=path)
            elif not stat.S_ISDIR(info.st_mode):
                yield Entry(here, problem=LINK)
            elif len(here) > MAX_FOLDER_DEPTH:
                yield Entry(here, problem=TOO_DEEP)
            else:
                yield Entry(here)
                yield from list_folder(path, skip, here)
        except OSError as error:
            yield Entry(here, problem=f"it cannot be read ({error.strerror})")


@contextmanager
def list_zip(path: Path) -> Iterator[list[Entry]]:
    """The entries of a ZIP, which can be opened inside the ``with`` block."""
    try:
        archive = _open_zip(path)
    except READ_ERRORS as error:
        raise RefusedFile("it is damaged, incomplete or not a ZIP") from error
    with archive:
        entries = (_zip_entry(archive, info) for info in archive.infolist())
        yield [e for e in entries if e.problem == ESCAPES or _is_wanted(e)]


def _is_wanted(entry: Entry) -> bool:
    return bool(entry.parts) and not any(map(is_clutter, entry.parts))


def _open_zip(path: Path) -> zipfile.ZipFile:
    # zipfile loads the whole index whatever its length, so count the index's records first.
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        crowded = any(islice(re.finditer(b"PK\x01\x02", data), MAX_ZIP_ENTRIES, None))
    if crowded:
        raise RefusedFile(f"it has more than {MAX_ZIP_ENTRIES:,} entries")
    # Canvas and macOS write UTF-8 names without saying so; Windows writes its DOS code page.
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path, metadata_encoding="cp850")


def _zip_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Entry:
    name = info.filename.replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if parts and re.match(r"/|[A-Za-z]:/", name):
        return Entry((name,), problem=ESCAPES)
    if ".." in parts:
        return Entry(parts, problem=ESCAPES)
    if stat.S_ISLNK(info.external_attr >> 16):
        return Entry(parts, problem=LINK)
    if name.endswith("/"):
        return Entry(parts)
    if len(parts) > MAX_FOLDER_DEPTH + 1:
        return Entry(parts, problem=TOO_DEEP)
    if info.flag_bits & 1:
        return Entry(parts, problem="it is protected by a password")
    # Only with these two methods does zipfile stop at the size that the entry declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Entry(parts, problem="it is compressed by a method other than Deflate")
    return Entry(parts, info.file_size, partial(archive.open, info))
