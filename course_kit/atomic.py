"""Writing a file so that it is either the old one or the whole new one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import CourseError, cause


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block succeeds."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CourseError(f"Cannot write {path}: {cause(error)}") from error


def write_text(path: Path, text: str) -> None:
    """Save as UTF-8. A lone surrogate, which a notebook's JSON can hold, becomes "?"."""
    with replacing(path) as draft:
        draft.write_bytes(text.encode("utf-8", "replace"))
