"""Whose file is this? Each LMS writes the answer into the file's name."""

import re
from collections import Counter, defaultdict
from hashlib import sha256

from ..file_names import portable
from .entries import Entry, readable
from .system import Claim, Named, Owner, System, renamed
from .systems import SYSTEMS

# Loose files of these kinds are the instructor's own: a worksheet, a class list, notes.
PAPERWORK = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".txt", ".md", ".log")

NOBODY = Owner("(no student)", "Files that belong to no student")


def _readings(entry: Entry) -> dict[System, re.Match[str]]:
    """The systems whose pattern the entry's name fits, the most telling first."""
    systems = (s for s in SYSTEMS.values() if entry.is_loose or s.names_folders)
    name = readable(entry.parts[0])
    return {system: match for system in systems if (match := system.pattern.fullmatch(name))}


def is_lms_name(entry: Entry) -> bool:
    return bool(_readings(entry))


def is_paperwork(entry: Entry) -> bool:
    return entry.is_loose and entry.parts[0].lower().endswith(PAPERWORK) and not is_lms_name(entry)


def claims(entries: list[Entry]) -> list[Claim]:
    # A student's part of a name may look like another LMS's: the download's usual pattern wins.
    fits = [_readings(entry) for entry in entries]
    usual = Counter(next(iter(readings)) for readings in fits if readings)
    named: dict[System, Named] = defaultdict(list)
    found = []
    for entry, readings in zip(entries, fits, strict=True):
        top = entry.parts[0]
        if entry.is_stray:
            found.append(Claim(NOBODY, entry))
        elif readings:
            system = max(readings, key=usual.__getitem__)
            named[system].append((entry, readings[system]))
        elif entry.is_loose:
            stem = re.sub(r"(\.ipynb)?\.\w+$", "", top)
            found.append(Claim(Owner(stem, readable(stem)), entry, loose=not entry.problem))
        else:
            found.append(Claim(Owner(top, readable(top)), renamed(entry, None)))
    return found + [claim for system, its in named.items() for claim in system.claims(its)]


def student_ids(owners: list[Owner]) -> dict[Owner, str]:
    """A folder name for each owner, valid on every system and in formgrader's addresses.

    A label that had to change, or that two owners share, ends in a digest of the owner. So
    an id never passes to somebody else, with its marks, when the class gains a student.
    """
    safe = {owner: _safe(owner.label) for owner in owners}
    uses = Counter(label.casefold() for label in safe.values())
    return {
        owner: label
        if label == readable(owner.label) and label and uses[label.casefold()] == 1
        else f"{label}-{sha256(ascii(owner).encode()).hexdigest()[:6]}"
        for owner, label in safe.items()
    }


def _safe(label: str) -> str:
    text = re.sub(r"[/\[\]{}#%&]", "_", readable(label))
    return portable(text.encode()[:100].decode(errors="ignore").strip(". "))
