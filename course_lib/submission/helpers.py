"""The student's own modules and data files, which a notebook may need beside it."""

import shutil
from pathlib import Path, PurePosixPath

SUFFIXES = (".py", ".csv", ".tsv", ".txt", ".json", ".npy", ".npz", ".xlsx", ".xls")
MAX_FILES = 100
MAX_BYTES = 32 * 2**20


def files_beside(notebook: str, files: dict[str, Path]) -> dict[str, Path]:
    """Of `files`, by name, those in or below the notebook's folder. The nearest come first."""
    folder, found, room = PurePosixPath(notebook).parent, {}, MAX_BYTES
    for name in sorted(map(PurePosixPath, files), key=lambda name: (len(name.parts), name)):
        source = files[str(name)]
        wanted = name.suffix.lower() in SUFFIXES and ".ipynb" not in name.name.lower()
        if wanted and name.is_relative_to(folder) and source.stat().st_size <= room:
            found[str(name.relative_to(folder))] = source
            room -= source.stat().st_size
        if len(found) == MAX_FILES:
            break
    return found


def copy_files(files: dict[str, Path], folder: Path) -> None:
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
