"""A file that cannot be written is named with its cause, and stays as it was."""

import errno
from pathlib import Path
from types import SimpleNamespace

import pytest

from course_kit import errors
from course_kit.atomic import write_text


def test_a_file_that_excel_holds_open(tmp_path, monkeypatch):
    def denied(*_paths):
        raise PermissionError(errno.EACCES, "Acceso denegado.")

    write_text(tmp_path / "grades.csv", "old")
    monkeypatch.setattr(Path, "replace", denied)
    with pytest.raises(errors.CourseError, match=r"grades.csv: Acceso denegado\. If .* close it"):
        write_text(tmp_path / "grades.csv", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("system", "length", "blamed"),
    [("win32", 260, True), ("win32", 90, False), ("linux", 260, False)],
)
def test_a_path_too_long_for_windows(monkeypatch, system, length, blamed):
    monkeypatch.setattr(errors, "sys", SimpleNamespace(platform=system))
    error = FileNotFoundError(errno.ENOENT, "No such file or directory", "a" * length)
    assert ("too long" in errors.cause(error)) == blamed
