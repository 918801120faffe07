"""The grader's side of isolation: it asks the `forkserver` for kernels, and watches them."""

import ctypes
import math
import os
import platform
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
from platformdirs import user_cache_path

from ..course import Course
from ..errors import CourseError
from ..i18n import N_
from ..submission.kernel import Launch, Process, environment
from ..submission.notes import Note

MAX_THREADS = 64
MAX_FILES = 500
MAX_DISK_MEGABYTES = 128

ON_LINUX = """\
Isolation needs Linux 5.13 or newer with Landlock enabled, and libseccomp. If this is Docker Desktop
or WSL, update it. See docs/windows-and-mac.md."""
ELSEWHERE = """\
With Docker Desktop, run this in the kit's folder, followed by the same arguments:
    docker compose run --rm --build grade
On Windows, WSL2 works too. docs/windows-and-mac.md has the steps for both."""


def unavailable(cause: object) -> CourseError:
    return CourseError(
        f"Student code cannot be isolated on this machine: {cause}\n"
        + (ON_LINUX if sys.platform == "linux" else ELSEWHERE)
        + "\nOr add --no-isolation, to run the students' code with all your own rights."
    )


@contextmanager
def isolated_kernels(course: Course, secrets: list[Path]) -> Iterator[Launch]:
    """Yield a way to launch confined kernels, which can read none of the `secrets`."""
    if sys.platform != "linux":
        raise unavailable("it does not run Linux.")
    try:
        from landlock import landlock_abi_version

        from .sandbox import readable
    except (ImportError, OSError, RuntimeError) as error:
        raise unavailable(error) from None
    try:
        ctypes.set_errno(0)  # The landlock package takes any errno left over for its own failure.
        landlock_abi_version()
    except (OSError, ValueError):  # To explain a failure it parses the kernel's name, and may fail.
        raise unavailable(f"its kernel, {platform.release()}, offers no Landlock.") from None
    for secret in secrets:
        if any(map(secret.resolve().is_relative_to, readable(course.folders))):
            raise CourseError(
                f"{secret} is among Python's libraries, where student code can read. Move it."
            )

    home = user_cache_path("cluster-course")
    with suppress(OSError):  # IPython warns if it is missing, as it is in a new account.
        home.mkdir(parents=True)
    control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        forkserver = subprocess.Popen(
            [
                sys.executable,
                "-Pm",
                f"{__package__}.forkserver",
                str(theirs.fileno()),
                course.package,
                *course.preload,
            ],
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            cwd="/",
            env=environment(home),
            start_new_session=True,
        )
    try:
        yield partial(_launch, control)
    finally:
        control.close()
        forkserver.kill()  # Its kernels die with it.
        forkserver.wait()


def _launch(control: socket.socket, scratch: Path) -> Process:
    files, size = _usage(scratch, math.inf)  # What a kernel starts with is not its own doing.
    most_files, most_bytes = files + MAX_FILES, size + MAX_DISK_MEGABYTES * 2**20
    ours, theirs = socket.socketpair()
    with ours:
        requests, replies = ours.makefile("wb"), ours.makefile("rb")
        with theirs, suppress(OSError):
            socket.send_fds(control, [os.fsencode(scratch)], [theirs.fileno()])
    greeting = replies.readline().decode().strip()
    if not greeting.isdigit():
        raise unavailable(greeting or "the process that starts kernels has stopped.")
    kernel = psutil.Process(int(greeting))

    def kill() -> None:
        with suppress(psutil.NoSuchProcess):
            kernel.kill()

    def excess() -> Note | None:
        with suppress(psutil.NoSuchProcess):
            if kernel.num_threads() > MAX_THREADS:
                return Note(N_("it started more than {limit} threads"), limit=MAX_THREADS)
        files, size = _usage(scratch, most_files)
        if files > most_files or size > most_bytes:
            return Note(N_("it wrote too much to disk"))
        return None

    return Process(requests, replies, kernel, kill, excess)


def _usage(scratch: Path, enough: float) -> tuple[float, int]:
    """How many files there are, and their bytes. Counting stops past `enough` files."""
    folders, files, size = [scratch], 0, 0
    try:
        while folders:
            for path in folders.pop().iterdir():
                files, size = files + 1, size + path.lstat().st_size
                if files > enough:
                    return files, size
                if path.is_dir():
                    folders.append(path)
    except FileNotFoundError:  # Removed while we looked.
        pass
    except OSError:  # Made so that we cannot look.
        return math.inf, size
    return files, size
