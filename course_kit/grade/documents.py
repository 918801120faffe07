"""A written answer that is not in the notebook: in another file, or in another copy."""

from pathlib import PurePosixPath

from ..i18n import N_
from ..submission.notes import Note
from ..submission.reading import Unreadable, read_notebook
from ..submission.written import Written
from .sorting import NOT_PROSE, Copy, OtherFile

MAX_BYTES = 2**20
MAX_TEXT = 5_000


def could_be_prose(other: OtherFile) -> bool:
    is_data = other.file.name.lower().endswith(tuple(NOT_PROSE.split()))
    return other.is_own and not is_data and other.path.stat().st_size > 0


def _suffix(document: OtherFile) -> str:
    return PurePosixPath(document.file.name).suffix.lower()


def offer_as_written(copy: Copy, copies: list[Copy], documents: list[OtherFile]) -> None:
    """Where a copy's written answer is not in its place, add whatever else could be it."""
    for part, written in copy.match.written.items() if copy.match else ():
        if written.in_place:
            continue
        texts = {
            text: other.file.name
            for other in copies
            if other is not copy and other.match
            for same, elsewhere in other.match.written.items()
            if same.id == part.id and elsewhere.cells and (text := elsewhere.text) != written.text
        }
        # The digest shows a marker's earlier mark to be out of date when a file changes.
        texts |= {f"[{d.file.digest[:6]}]\n\n{_text(d)}".strip(): d.file.name for d in documents}
        if texts:
            message = N_("{id} is empty, so the marker is shown these files in its place: {names}.")
            names = ", ".join(dict.fromkeys(texts.values()))
            note = Note(message, review=True, id=part.id, names=names[:300])
            text = "\n\n".join([written.text, *(f"{name}: {t}" for t, name in texts.items())])
            assert copy.match
            copy.match.written[part] = Written(written.cells, text.strip(), (*written.notes, note))


def _text(document: OtherFile) -> str:
    """The beginning of a file that holds plain text; nothing of one that has to be opened."""
    suffix = _suffix(document)
    if suffix == ".ipynb":
        try:
            return "\n\n".join(cell.source for cell in read_notebook(document.path).cells)[
                :MAX_TEXT
            ]
        except Unreadable:
            return ""
    if suffix not in (".txt", ".md", ".html", ".htm"):
        return ""
    with document.path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_BYTES)
    if suffix.startswith(".htm"):  # Moodle's and Canvas's text boxes come as pages.
        from bs4 import BeautifulSoup

        text = BeautifulSoup(text, "html.parser").get_text(" ", strip=True)
    return text[:MAX_TEXT]
