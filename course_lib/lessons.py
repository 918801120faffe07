"""The students' blank notebooks."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def student_notebooks(lang: str) -> Path:
    """Their folder: inside the package when it is installed, and beside it in a checkout."""
    installed = PACKAGE / "notebooks"
    return (installed if installed.is_dir() else PACKAGE.parent / "notebooks") / lang
