"""The student's own modules and data files, which a notebook may need beside it."""

import shutil
from pathlib import Path, PurePosixPath

from ..file_names import portable

# Code and data. Other files are copied too, with the room that these leave.
SUFFIXES = (
    *(".py", ".csv", ".tsv", ".txt", ".json", ".npy", ".npz", ".xlsx", ".xls"),
    *(".data", ".pkl", ".pickle", ".joblib", ".db", ".sqlite", ".mat", ".arff", ".parquet"),
)
CLUTTER = {"__pycache__", ".ipynb_checkpoints", ".ipython", ".git", ".config", ".DS_Store"}
MAX_FILES = 100
MAX_BYTES = 32 * 2**20


def files_beside(notebook: str, files: dict[str, Path]) -> dict[str, Path]:
    """Of `files`, by name, those in or below the notebook's folder. Code and data come first, and
    of those the nearest.
    """
    folder, found, room = PurePosixPath(notebook).parent, {}, MAX_BYTES

    def rank(name: PurePosixPath) -> tuple[bool, int, PurePosixPath]:
        return name.suffix.lower() not in SUFFIXES, len(name.parts), name

    for name in sorted(map(PurePosixPath, files), key=rank):
        source = files[str(name)]
        wanted = ".ipynb" not in name.name.lower() and not CLUTTER.intersection(name.parts)
        if wanted and name.is_relative_to(folder) and source.stat().st_size <= room:
            found[str(name.relative_to(folder))] = source
            room -= source.stat().st_size
        if len(found) == MAX_FILES:
            break
    return found


def copy_files(files: dict[str, Path], folder: Path, *, exact_names: bool = False) -> None:
    for name, source in files.items():
        copy = folder / (name if exact_names else portable(name))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
