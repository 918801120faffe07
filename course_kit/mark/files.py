"""The files that a student handed in, in forms that a browser shows without running anything."""

from pathlib import Path, PurePosixPath
from typing import Any

from markupsafe import Markup

from ..grade.work import Work, short_digest
from ..i18n import _
from ..publish.markup import markdown
from ..submission.reading import Cell, Unreadable, read_notebook
from .names import StudentNames

SHOWN = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}
SAVED = ".heic .doc .docx .odt .rtf .pages .xls .xlsx .ods .ppt .pptx"
MAX_CELL = 10_000_000  # Colab writes pasted pictures into the text.


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def media_type(name: str) -> str:
    """A page, an SVG picture or anything unknown is text."""
    is_saved = suffix(name) in SAVED.split()
    return SHOWN.get(suffix(name), "application/octet-stream" if is_saved else "text/plain")


def files_of(work: Work, names: StudentNames) -> dict[str, tuple[str, Path]]:
    """Each file's label and path, by a key that says nothing of the student."""
    others = [PurePosixPath(x).name for x in names.desk.manifest.lessons if x != work.lesson]
    own = [(name, path) for name, path in work.files if PurePosixPath(name).stem not in others]
    found = {}
    if work.record.graded:
        found["notebook"] = _("Graded notebook"), work.notebook("submitted")
        notebooks = [file for file in own if suffix(file[0]) == ".ipynb"]
        own = [file for file in own if notebooks[1:] or file not in notebooks]
    for place, (name, path) in enumerate(own, 1):
        kind = suffix(name) if suffix(name)[1:].isalnum() and len(suffix(name)) < 7 else ""
        label = name if names.shown else _("File {number}", number=place) + kind
        found[short_digest(path.parent.name, name)] = label, path
    return found


def cells_in(path: Path) -> tuple[Cell, ...]:
    """Of a student's notebook. Any other file has none."""
    try:
        return read_notebook(path).cells if ".ipynb" in path.name.lower() else ()
    except (Unreadable, OSError):
        return ()


def cell_html(source: str, is_code: bool, attachments: dict[str, Any] | None = None) -> Markup:
    if not is_code:
        return markdown(source[:MAX_CELL], attachments)
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    code = highlight(source[:100_000], PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(f'<pre class="code">{code}</pre>')
