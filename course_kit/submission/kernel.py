"""The outside of a kernel: requests with a time limit, and a fresh start when one is lost."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil
from platformdirs import user_cache_path

from ..course import Course
from ..errors import CourseError
from ..i18n import N_
from .clock import TICK, Clock
from .notes import Note
from .reading import entry, valid_text
from .support_files import copy_files

# All these seconds are a `Clock`'s.
CELL_SECONDS = 30.0
GRACE_SECONDS = 1.0  # Between interrupting a cell and killing its kernel.
START_SECONDS = 120.0
MAX_REPLY = 16 * 2**20

Message = dict[str, Any]
TOO_SLOW = N_("it ran out of time")
DIED = N_("the kernel died")


class OutOfTime(Exception):
    """The notebook as a whole has run for too long. The one argument is a `Note`."""


@dataclass(frozen=True)
class Process:
    """A running `server`."""

    requests: IO[bytes]
    replies: IO[bytes]
    handle: psutil.Process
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
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        "IPYTHONDIR": str(home / ".ipython"),
        "USER": "student",
        "MALLOC_ARENA_MAX": "2",  # Each thread would reserve 64 MB of the memory allowed.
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
        [sys.executable, "-P", "-m", f"{__package__}.server"],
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
    return Process(child.stdin, child.stdout, psutil.Process(child.pid), kill)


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

    @property
    def caught(self) -> list["Reply"]:
        """The errors that came up, whether or not the code went on."""
        return [Reply(e) for e in entry(self.data, "caught", list)[:50] if isinstance(e, dict)]

    @property
    def disturbed(self) -> bool:
        """Whether the same code might do better another day, or on another machine."""
        return bool(self.stopped) or any(
            error.raised("ImportError", "MemoryError", "OSError", "locale.Error")
            and not error.raised("FileNotFoundError", "PermissionError")
            for error in self.caught
        )


class Kernel:
    """One process, and a watchdog that interrupts it when it is late, and kills it if need be."""

    def __init__(self, launch: Launch, files: dict[str, Path]) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="kernel-", ignore_cleanup_errors=True)
        copy_files(files, Path(self.scratch.name), exact_names=sys.platform != "win32")
        self.process = launch(Path(self.scratch.name))
        self.clock = Clock(self.process.handle)
        self.limit: float | None = START_SECONDS  # None between requests.
        self.late = False
        self.timing = threading.Lock()  # Guards the three above.
        self.cause = Note(DIED)
        self.closing = threading.Event()
        self.watchdog = threading.Thread(target=self._watch, daemon=True)
        self.watchdog.start()
        if not self.process.replies.readline():
            self.close()
            raise CourseError("Python could not start a kernel.")

    def ask(self, message: Message, seconds: float) -> tuple[Reply, float]:
        """The reply, and the seconds that it took. If there is none, the kernel is closed."""
        with self.timing:
            self.clock.restart()
            self.limit, self.late = seconds, False
        try:
            self.process.requests.write(json.dumps(message).encode() + b"\n")
            self.process.requests.flush()
            data = json.loads(self.process.replies.readline(MAX_REPLY))
        except (OSError, ValueError, RecursionError):
            data = None
        with self.timing:
            self.limit, spent = None, self.clock.read()
        excess = self.process.excess()
        if excess or not isinstance(data, dict):
            self.close()
            return Reply({}, excess or self.cause), spent
        return Reply(data, Note(TOO_SLOW) if self.late else None), spent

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
            while not self.closing.wait(TICK):
                if cause := self._overdue() or self.process.excess():
                    self.cause = cause
                    break
        finally:
            self.process.kill()

    def _overdue(self) -> Note | None:
        """Interrupt a late cell as a student would, keeping the variables. Then give up on it."""
        with self.timing:
            if self.limit is None or self.clock.tick() <= self.limit:
                return None
            if self.late or sys.platform == "win32":
                return Note(TOO_SLOW)
            self.limit, self.late = self.clock.seconds + GRACE_SECONDS, True
            with suppress(psutil.Error):
                self.process.handle.send_signal(signal.SIGINT)
            return None


class Session:
    """A notebook's variables. If a cell kills the kernel, the other cells are run again."""

    def __init__(
        self, launch: Launch, files: dict[str, Path], seconds: float = CELL_SECONDS
    ) -> None:
        """Each kernel starts in a scratch folder of its own, with a copy of `files`."""
        self.launch, self.files, self.seconds = launch, files, seconds
        self.total, self.spent = max(300, 20 * seconds), 0.0
        self.history: list[tuple[Message, float]] = []  # What a new kernel has to repeat.
        self.kernel: Kernel | None = None
        self.recent: list[Reply] = []  # Those with something to tell, until someone clears them.
        self.disturbed = False  # The machine's state touched some reply.

    def open(self, course: Course, student: str, lang: str, term: str) -> None:
        """Have each kernel begin with the course's tutor at hand."""
        if course.package:
            who = {"student": student, "lang": lang, "term": term}
            self.history = [({"do": "open", "package": course.package, **who}, START_SECONDS)]

    def run(self, source: str, seconds: float | None = None, *, do: str = "run") -> Reply:
        seconds = seconds or self.seconds
        reply = self.ask(do, seconds, source=source)
        # A cell that only just finished must finish again; one that did not is not waited for.
        if self.kernel:
            again = min(seconds, 1) if reply.stopped else 2 * seconds
            self.history.append(({"do": "run", "source": source}, again))
        return reply

    def ask(self, do: str, seconds: float | None = None, **arguments: Any) -> Reply:
        message, seconds = {"do": do, **arguments}, seconds or self.seconds
        reply = self.send(message, seconds)
        # It may have been killed from outside. An operation's objects are gone with it.
        if reply.stopped and reply.stopped.message == DIED and do != "operate":
            reply = self.send(message, seconds)
        return reply

    def send(self, message: Message, seconds: float) -> Reply:
        if self.spent > self.total:
            text = N_("The notebook was still running after {seconds:g} seconds.")
            raise OutOfTime(Note(text, review=True, seconds=self.total))
        while self.kernel is None:
            self._start()
        reply, spent = self.kernel.ask(message, seconds)
        if len(self.recent) < 100 and (reply.caught or reply.data.get("events")):
            self.recent.append(Reply({key: reply.data.get(key) for key in ("caught", "events")}))
        self.spent += spent
        self.disturbed |= reply.disturbed
        if self.kernel.closing.is_set():
            self.kernel = None
        return reply

    def close(self) -> None:
        if self.kernel:
            self.kernel.close()
        self.kernel = None

    def _start(self) -> None:
        self.kernel, recent = Kernel(self.launch, self.files), list(self.recent)
        for position, (message, seconds) in enumerate(self.history):
            self.send(message, seconds)
            self.recent[:] = recent
            if self.kernel is None:
                del self.history[position]
                return
