"""The outside of a kernel: requests with a time limit, and a fresh start when one is lost."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from platformdirs import user_cache_path

from ..errors import CourseError
from ..i18n import N_
from .helpers import copy_files
from .notes import Note
from .reading import entry, valid_text

CELL_SECONDS = 30.0
GRACE_SECONDS = 1.0  # Between interrupting a cell and killing its kernel.
START_SECONDS = 120.0
MAX_REPLY = 16 * 2**20

Message = dict[str, Any]
TOO_SLOW = N_("it ran out of time")


class Lost(Exception):
    """The kernel is gone. The one argument is a `Note` that says why."""


class OutOfTime(Exception):
    """The notebook as a whole has run for too long. The one argument is a `Note`."""


@dataclass(frozen=True)
class Process:
    """A running `shell`."""

    requests: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]
    excess: Callable[[], Note | None] = lambda: None  # The limit that it is over, if any.


Launch = Callable[[Path], Process]


def environment(home: Path) -> dict[str, str]:
    """A kernel's environment variables: of the caller's, only those that Python needs to start."""
    inherited = ("SYSTEMROOT", "LD_LIBRARY_PATH", *(["PATH"] if sys.platform == "win32" else []))
    package_parent = str(Path(__file__).parents[2])
    folders = [str(Path(folder).absolute()) for folder in (*sys.path, package_parent)]
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "IPYTHONDIR"), str(home)),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        "PYTHONPATH": os.pathsep.join(dict.fromkeys(folders)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(user_cache_path("cluster-course") / "matplotlib"),
        "JOBLIB_MULTIPROCESSING": "0",
        "PIP_DRY_RUN": "1",
        "PIP_NO_INDEX": "1",
        "NBGRADER_EXECUTION": "autograde",
    }


def launch_plain(folder: Path) -> Process:
    """A kernel that is an ordinary process: it works anywhere and isolates nothing."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.shell"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=folder,
        env=environment(folder),
        start_new_session=True,
    )

    def kill() -> None:
        if sys.platform != "win32" and child.returncode is None:
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()

    assert child.stdin and child.stdout
    return Process(child.stdin, child.stdout, kill)


class Kernel:
    """One process, and a watchdog that kills it when it is late or over a limit."""

    def __init__(self, launch: Launch, files: dict[str, Path]) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="kernel-", ignore_cleanup_errors=True)
        copy_files(files, Path(self.scratch.name))
        self.process = launch(Path(self.scratch.name))
        self.deadline = time.monotonic() + START_SECONDS
        self.cause = Note(N_("the kernel died"))
        self.closing = threading.Event()
        self.watchdog = threading.Thread(target=self._watch, daemon=True)
        self.watchdog.start()
        if not self.process.replies.readline():
            self.close()
            raise CourseError("Python could not start a kernel.")

    def ask(self, message: Message, seconds: float) -> Message:
        self.deadline = time.monotonic() + seconds + GRACE_SECONDS
        try:
            self.process.requests.write(json.dumps(message).encode() + b"\n")
            self.process.requests.flush()
            reply = json.loads(self.process.replies.readline(MAX_REPLY))
        except (OSError, ValueError, RecursionError):
            reply = None
        self.deadline = float("inf")
        excess = self.process.excess()
        if excess or not isinstance(reply, dict):
            self.close()
            raise Lost(excess or self.cause)
        return reply

    def close(self) -> None:
        self.closing.set()
        self.watchdog.join()
        for stream in (self.process.requests, self.process.replies):
            with suppress(OSError):
                stream.close()
        with suppress(RecursionError):  # Folders nested beyond all reason.
            self.scratch.cleanup()

    def _watch(self) -> None:
        try:
            while not self.closing.wait(0.05):
                late = time.monotonic() > self.deadline
                if cause := Note(TOO_SLOW) if late else self.process.excess():
                    self.cause = cause
                    break
        finally:
            self.process.kill()


@dataclass(frozen=True)
class Reply:
    """What a kernel answered. Student code may have shaped any of it."""

    data: Message
    stopped: Note | None = None  # Why the grader, not the code, ended the request.

    def text(self, key: str, limit: int = 300) -> str:
        return valid_text(entry(self.data, key, str)[:limit])

    @property
    def problem(self) -> Note | str:
        return self.stopped or self.text("error")

    def raised(self, *kinds: str) -> bool:
        return any(kind in entry(self.data, "kinds", list) for kind in kinds)


class Session:
    """A notebook's variables. If a cell kills the kernel, the other cells are run again."""

    def __init__(
        self, launch: Launch, files: dict[str, Path], seconds: float = CELL_SECONDS
    ) -> None:
        """Each kernel starts in a scratch folder of its own, with a copy of `files`."""
        self.launch, self.files, self.seconds = launch, files, seconds
        self.total = max(300, 20 * seconds)
        self.deadline = time.monotonic() + self.total
        self.history: list[tuple[str, float]] = []
        self.kernel: Kernel | None = None

    def run(self, source: str, seconds: float | None = None) -> Reply:
        seconds = seconds or self.seconds
        reply = self.ask("run", seconds, source=source)
        if self.kernel:  # A cell that had to be interrupted is not waited for a second time.
            self.history.append((source, min(seconds, 1) if reply.stopped else seconds))
        return reply

    def ask(self, do: str, seconds: float | None = None, **arguments: Any) -> Reply:
        if time.monotonic() > self.deadline:
            message = N_("The notebook was still running after {seconds:g} seconds.")
            raise OutOfTime(Note(message, review=True, seconds=self.total))
        while self.kernel is None:
            self._start()
        seconds = seconds or self.seconds
        return self.send({"do": do, "seconds": seconds, **arguments}, seconds)

    def send(self, message: Message, seconds: float) -> Reply:
        assert self.kernel
        try:
            data = self.kernel.ask(message, seconds)
        except Lost as lost:
            self.kernel = None
            return Reply({}, lost.args[0])
        return Reply(data, Note(TOO_SLOW) if data.get("late") else None)

    def close(self) -> None:
        if self.kernel:
            self.kernel.close()
        self.kernel = None

    def _start(self) -> None:
        self.kernel = Kernel(self.launch, self.files)
        for position, (source, seconds) in enumerate(self.history):
            self.ask("run", seconds, source=source)
            if self.kernel is None:
                del self.history[position]
                return
