"""Inside a kernel: an IPython shell that runs code as JupyterLab and Colab do, unattended."""

import ast
import builtins
import getpass
import os
import pickle
import re
import sys
from fnmatch import filter as matching
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any, NoReturn

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.extensions.storemagic import StoreMagics
from IPython.utils.syspathcontext import prepended_to_syspath
from traitlets.config import Config

from .colab import Colab
from .obstacles import Obstacles, watch_handlers
from .paths import Folder

IDLE_MAGICS = """
    pip conda mamba micromamba uv matplotlib gui pdb debug autosave clear tensorflow_version
"""
# IPython has each of these only on some systems, and the student's may not be the grader's.
ALIASES = ("cat", "cp", "mv", "rm", "copy", "echo", "ren")
# A package that was not installed shows when it is imported.
_INSTALLS = re.compile(r"\s*(\S+ -m )?(pip3?|conda|mamba|micromamba|uv|apt|apt-get) [^;&]*")
_ONLY_SHOWS = re.compile(
    r"\s*(ls|dir|pwd|cat|head|tail|wc|echo|nvidia-smi|\S+ --version)\b[^>;&|]*"
)


class PlainResult(DisplayHook):
    def write_output_prompt(self) -> None:
        """No ``Out[1]:`` before a cell's value."""


class Store(dict[str, Any]):
    """What %store, %cd and %bookmark keep in IPython's profile, kept in memory instead."""

    def __init__(self, obstacles: Obstacles) -> None:
        self.obstacles = obstacles

    def __missing__(self, key: str) -> NoReturn:
        self.obstacles.met("store")
        raise KeyError(key)

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, pickle.loads(pickle.dumps(value)))

    def __getitem__(self, key: str) -> Any:
        return pickle.loads(pickle.dumps(super().__getitem__(key)))

    def keys(self, pattern: str = "*") -> Any:
        if not (found := matching(self, pattern)):
            self.obstacles.met("store")
        return found


class Shell(InteractiveShell):
    failure: BaseException | None = None

    def settle(self) -> None:
        """Take the current folder as the notebook's. From here on, students' code may run."""
        self.obstacles, self.folder = Obstacles(), Folder()
        self.colab = Colab(self.folder, self.obstacles)
        self.db = Store(self.obstacles)
        self.user_ns["_dh"][:] = [self.folder.root]
        sys.path.append("")  # Last, so that a file called numpy.py hides nothing.
        sys.path_hooks.insert(0, self._own_modules)
        builtins.input = getpass.getpass = _no_input
        system = os.system

        def noted_system(command: Any) -> int:
            self._note_command(str(command))  # Under isolation it fails, without an error.
            return system(command)

        os.system = noted_system

    def adapt(self, tree: ast.AST) -> None:
        watch_handlers(tree)
        self.folder.redirect(tree)
        self.colab.save_numbered_copies()

    def transform_ast(self, node: Any) -> Any:
        if hasattr(self, "folder"):
            self.adapt(node)
        return super().transform_ast(node)

    def compile_file(self, path: str | Path) -> CodeType:
        source = Path(path).read_bytes()
        self.colab.prepare(source.decode(errors="replace"))
        self.adapt(tree := ast.parse(source, path))
        return compile(tree, path, "exec", dont_inherit=True)

    def _own_modules(self, folder: str) -> FileFinder:
        """The student's modules are treated as their cells are."""
        shell = self

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                return shell.compile_file(self.path)

        if not (Path(folder).is_dir() and Path(folder).resolve().is_relative_to(self.folder.root)):
            raise ImportError(folder)
        return FileFinder(folder, (Loader, [".py"]))

    def safe_execfile(self, fname: Any, *where: Any, **options: Any) -> None:
        """So are the scripts that they %run."""
        with prepended_to_syspath(str(Path(fname).resolve().parent)):
            try:
                exec(self.compile_file(fname), *where)
            except SystemExit as ending:
                if ending.code and not options.get("exit_ignore"):
                    self.showtraceback()
            except Exception:
                if options.get("raise_exceptions"):
                    raise
                self.showtraceback()

    def end_cell(self) -> None:
        self.colab.note_calls()
        for name in self.folder.take_absent():
            self.obstacles.met("file", name)
        if pyplot := sys.modules.get("matplotlib.pyplot"):  # Each cell draws on a new figure.
            pyplot.close("all")

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        # An error inside an Output widget comes this way too, though the cell goes on.
        self.failure = (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def system(self, cmd: str) -> None:
        self._note_command(cmd)
        print(f"[not run] {cmd}")

    def _note_command(self, command: str) -> None:
        if not _INSTALLS.fullmatch(command):
            self.obstacles.met("listing" if _ONLY_SHOWS.fullmatch(command) else "command", command)

    def ask_exit(self) -> None:
        """`exit()` leaves the kernel running, for the sake of the cells below."""

    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen."""


def new_shell() -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    config.AliasManager.user_aliases = [(name, name) for name in ALIASES]
    config.DisplayFormatter.active_types = ["text/plain"]
    shell = Shell.instance(config=config, displayhook_class=PlainResult, display_page=True)
    shell.register_magics(StoreMagics)
    for name in IDLE_MAGICS.split():
        shell.register_magic_function(lambda line: None, "line", name)
    return shell


def _no_input(*args: object, **kwargs: object) -> NoReturn:
    raise EOFError("input() has no one to ask")
