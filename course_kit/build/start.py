"""Instala y abre las lecciones. / Install and open the lessons.

python start.py [es|en]

It runs on Python 3.9 and later. Outside this folder it keeps one environment for each list of
packages, and one copy of each wheel. Each is made under a name of its own and used only once it is
whole, so neither an interruption nor a second start can spoil it.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from zipfile import BadZipFile, ZipFile

HERE = Path(__file__).resolve().parent
PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"
DAY = 24 * 60 * 60
# Jupyter asks for it and does not use it, and importing it takes a third of a start.
UNUSED = "rfc3987-syntax"
EXTRACT = "Descomprime el ZIP completo primero. / Extract the whole ZIP first."
INSTALLING = "Instalando, solo esta vez, en / Installing, this time only, in: {}"
NEW_VERSION = """\
Hay una versión nueva de {0}. Tu archivo quedó intacto; la nueva es {1}.
There is a new version of {0}. Your file is as you left it; the new one is {1}."""
OTHER_BUNDLE = """\
{0} no viene en este ZIP. Para ejecutarlo, descomprime aquí otra vez el ZIP en que venía.
{0} is not in this ZIP. To run it, extract here again the ZIP that it came in."""


def main(arguments: list[str]) -> int:
    if not (HERE / "start.json").exists():
        sys.exit(EXTRACT)
    bundle = json.loads((HERE / "start.json").read_bytes())
    languages = bundle["languages"]
    lang = "en" if "en" in languages else languages[0]
    if arguments and not arguments[0].startswith("-"):
        lang = arguments.pop(0)
    home = data_folder(bundle["name"])
    library = unpacked(HERE / bundle["wheel"], home)
    python = environment(bundle, library, home) / PYTHON
    compare_lessons(HERE / lang, library)
    lab = [python, "-P", "-m", bundle["module"], "lab", HERE / lang, "--lang", lang, *arguments]
    with subprocess.Popen(lab, env={**os.environ, "PYTHONPATH": str(library)}) as server:
        while server.poll() is None:
            with suppress(KeyboardInterrupt):  # JupyterLab gets Ctrl-C too, and asks first.
                server.wait()
    return server.returncode


def data_folder(name: str) -> Path:
    """A folder of the user's that OneDrive and iCloud leave alone."""
    # The Microsoft Store's Python gets an AppData so deep that paths pass Windows' 260 characters.
    in_app_data = os.name == "nt" and "WindowsApps" not in sys.base_prefix
    given = os.environ.get("LOCALAPPDATA" if in_app_data else "XDG_DATA_HOME")
    folder = Path(given or Path.home() / ".local" / "share", name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


def unpacked(wheel: Path, home: Path) -> Path:
    def unpack(folder: Path) -> None:
        with ZipFile(wheel) as archive:
            archive.extractall(folder)

    try:
        return made_once(home, f"lib-{digest(wheel.read_bytes())}", unpack, Path.exists)
    except (FileNotFoundError, BadZipFile) as error:
        sys.exit(f"{wheel.name}: {error}\n{EXTRACT}")


def environment(bundle: dict[str, Any], library: Path, home: Path) -> Path:
    lists = {name: "\n".join(bundle[name]) for name in ("requirement", "constraint")}

    def install(folder: Path) -> None:
        print(INSTALLING.format(home), flush=True)
        for name, lines in lists.items():
            (folder / f"{name}.txt").write_text(lines, encoding="utf-8")
        (folder / "unused.txt").write_text(UNUSED, encoding="utf-8")
        installer = library / "course_kit" / "build" / "installer.py"
        packages = ["--only-binary=:all:", *(f"--{name}={name}.txt" for name in lists)]
        variables = {"UV_CACHE_DIR": str(home / "uv"), "UV_EXCLUDE": "unused.txt", **os.environ}
        command = [sys.executable, str(installer), ".", *packages]
        if code := subprocess.call(command, cwd=folder, env=variables):
            sys.exit(code)

    return made_once(home, f"env-{digest(json.dumps(lists).encode())}", install, runs)


def runs(folder: Path) -> bool:
    """An environment stops working when the Python that it was made from is removed or replaced."""
    probe = "import importlib.util as u, sys; sys.exit(not u.find_spec('jupyterlab'))"
    command = [str(folder / PYTHON), "-I", "-c", probe]
    return (folder / PYTHON).exists() and not subprocess.call(command, stderr=subprocess.DEVNULL)


def made_once(
    home: Path, key: str, make: Callable[[Path], None], works: Callable[[Path], bool]
) -> Path:
    """A finished folder for this key, which is made if none works."""
    for folder in sorted(home.glob(f"{key}-*")):
        with suppress(FileNotFoundError):  # Another start has just cleared it away.
            if not (folder / "ready").exists():
                if time.time() - folder.stat().st_mtime > DAY:  # Nobody is still making it.
                    shutil.rmtree(folder, ignore_errors=True)
            elif works(folder):
                return folder
    folder = Path(mkdtemp(prefix=f"{key}-", dir=home))
    try:
        make(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    (folder / "ready").touch()
    return folder


def compare_lessons(work: Path, library: Path) -> None:
    """Say which of the student's lessons this bundle lacks, and put new versions beside theirs."""
    for path in sorted(work.glob("*.ipynb")):
        theirs = edition(path)
        if theirs.get("lesson") != path.stem:
            continue
        blank = next(library.glob(f"*/notebooks/{theirs.get('lang')}/{path.name}"), None)
        if blank is None:
            print(OTHER_BUNDLE.format(path.name), flush=True)
        elif edition(blank) != theirs:
            content = blank.read_bytes()
            new = path.with_name(f"{path.stem}.nueva-new-{digest(content)[:4]}.ipynb")
            with suppress(FileExistsError), new.open("xb") as file:
                file.write(content)
            print(NEW_VERSION.format(path.name, new.name), flush=True)


def edition(notebook: Path) -> dict[str, Any]:
    """What `build` wrote about the lesson. It changes with any cell, and answers leave it alone."""
    try:
        return dict(json.loads(notebook.read_bytes())["metadata"]["course"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


if __name__ == "__main__":
    # A folder's name may not fit the code page of a pipe.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        sys.exit(main(sys.argv[1:]))
    except OSError as problem:
        sys.exit(f"Error: {problem}")
    except KeyboardInterrupt:
        sys.exit("Interrumpido; puedes volver a empezar. / Interrupted; you can start again.")
