"""The guards, tried only on files, processes and loopback servers that these tests create.

Each attempt first succeeds in a plain kernel, so that a refusal means something.
"""

import ctypes
import errno
import os
import re
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from landlock.plumbing import syscall_errcheck

from course_kit.course import Course
from course_kit.errors import CourseError
from course_kit.grade import isolation
from course_kit.grade.masters import load_masters
from course_kit.submission.kernel import MAX_REPLY, Session, launch_plain
from course_kit.submission.marking import mark
from course_kit.submission.matching import Match
from course_kit.submission.reading import parse_notebook
from course_lib.course import COURSE


@contextmanager
def opened(launch):
    with closing(Session(launch, {})) as session:
        session.run("import os, socket, subprocess, sys, threading, time")
        yield session


@pytest.fixture(scope="module")
def plain():
    with opened(launch_plain) as session:
        yield session


@pytest.fixture
def confined(launch):
    with opened(launch) as session:
        yield session


@pytest.fixture
def refused(plain, confined):
    def refused(code, untouched=lambda: True):
        assert confined.run(code).raised("OSError")
        assert untouched()
        assert plain.run(code).problem == ""

    return refused


@pytest.mark.parametrize(
    "code",
    [
        "open(path).read()",
        "os.listdir(os.path.dirname(path))",
        "open(path, 'a').write('x')",
        "open(path + '.new', 'w')",
        "os.remove(path)",
        "os.rename(path, path + '.moved')",
        "os.truncate(path, 0)",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
        "import posix; posix.chmod(path, 0o777)",
        "import shutil; open('mine', 'w').close(); shutil.copy2('mine', path)",
        "os.link(path, 'hard')",
        "os.symlink(path, 'soft'); open('soft').read()",
    ],
)
def test_files_outside_the_scratch_folder(refused, tmp_path, code):
    path = tmp_path / "gradebook.db"
    path.write_text("secret")
    before = path.stat()
    refused(
        f"path = {str(path)!r}\n{code}",
        lambda: path.stat() == before and list(tmp_path.iterdir()) == [path],
    )


def test_the_kit_is_unreadable_though_it_holds_the_library_and_the_venv(kit):
    from course_kit.grade.sandbox import readable

    assert not any((kit / "solutions").is_relative_to(path) for path in readable(COURSE.folders))


def test_a_secret_among_the_libraries_is_refused():
    with (
        pytest.raises(CourseError, match="student code can read"),
        isolation.isolated_kernels(COURSE, [Path(pytest.__file__).parent / "grades"]),
    ):
        pass


def test_the_scratch_folder_is_usable(confined):
    code = "import tempfile\nopen('a', 'w').write('1'); tempfile.mkstemp(); os.mkdir('b')"
    assert confined.run(code).problem == ""
    assert len(os.listdir(confined.kernel.scratch.name)) == 3  # noqa: PTH208


@pytest.mark.parametrize(
    ("family", "kind"),
    [(family, kind) for family in ("AF_INET", "AF_UNIX") for kind in ("SOCK_STREAM", "SOCK_DGRAM")],
)
def test_sockets(refused, tmp_path, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path / "s"))
        if kind == "SOCK_STREAM":
            server.listen()
        address = server.getsockname()
        refused(f"s = socket.socket(socket.{family}, socket.{kind}); s.connect({address!r})")
        if (family, kind) == ("AF_UNIX", "SOCK_DGRAM"):
            refused(f"socket.socketpair(type=socket.{kind})[0].sendto(b'x', {address!r})")


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(pid, 15)",
        "open(f'/proc/{pid}/environ').read()",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "import resource; resource.prlimit(pid, resource.RLIMIT_NOFILE, (9, 9))",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    ],
)
def test_other_processes(refused, code):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        refused(f"pid = {other.pid}\n{code}", lambda: other.poll() is None)
        other.kill()


@pytest.mark.parametrize(
    "code", ["subprocess.run([sys.executable, '-V'])", "os.waitpid(os.fork() or os._exit(0), 0)"]
)
def test_no_process_can_be_started(refused, code):
    refused(code)


def test_the_environment_is_not_inherited(monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "made-up")
    with isolation.isolated_kernels(Course(), []) as launch, opened(launch) as session:
        pid = int(session.run("os.getpid()").data["value"])
        assert session.run("'INSTRUCTOR_TOKEN' in os.environ").data["value"] is False
        assert "INSTRUCTOR_TOKEN" not in psutil.Process(pid).environ()


def test_kernels_share_nothing(launch, confined):
    confined.run("import numpy; numpy.mine = 1; open('work.txt', 'w').close()")
    with opened(launch) as other:
        assert other.run("import numpy; hasattr(numpy, 'mine')").data["value"] is False
        theirs = f"{confined.kernel.scratch.name}/work.txt"
        assert other.run(f"open({theirs!r})").raised("PermissionError")


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("bytearray(2 * 2**30)", "MemoryError"),
        ("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", "ValueError"),
        ("open('big', 'wb').write(bytes(40 * 2**20))", "File too large"),
        ("for i in range(6): open(f'{i}', 'wb').truncate(30 * 2**20)\ntime.sleep(9)", "disk"),
        ("for i in range(600): open(f'{i}', 'w').close()\ntime.sleep(9)", "disk"),
        (
            "threading.stack_size(2**16)\n"
            "for i in range(80): threading.Thread(target=time.sleep, args=[9]).start()\n"
            "time.sleep(9)",
            "threads",
        ),
    ],
)
def test_a_limit_stops_the_cell_and_the_notebook_goes_on(confined, code, problem):
    confined.run("kept = 5")
    assert problem in str(confined.run(code).problem)
    assert confined.run("time.sleep(0.2); kept").data.get("value") == 5


def test_a_reply_cannot_be_endless(confined):
    confined.run(f"big = 'x' * {MAX_REPLY}")
    assert confined.ask("lend", names=["big"]).stopped


def test_nothing_survives_a_session(launch):
    with opened(launch) as session:
        code = "threading.Thread(target=time.sleep, args=[30]).start(); os.getpid()"
        kernel = psutil.Process(int(session.run(code).data["value"]))
        scratch = Path(session.kernel.scratch.name)
    assert psutil.wait_procs([kernel], timeout=5)[1] == [] and not scratch.exists()


@pytest.mark.parametrize("release", ["5.10.0-9-amd64", "6.12.43+deb13-amd64"])
def test_without_landlock_grading_stops_and_says_how_to_go_on(monkeypatch, release):
    def missing():
        ctypes.set_errno(errno.ENOSYS)
        syscall_errcheck(-1, missing, ())

    monkeypatch.setattr("platform.release", lambda: release)
    monkeypatch.setattr("landlock.landlock_abi_version", missing)
    message = f"(?s){re.escape(release)}, offers no Landlock.\n.*--no-isolation"
    with pytest.raises(CourseError, match=message), isolation.isolated_kernels(COURSE, []):
        pass


def test_no_key_seed_or_solution_is_sent_to_a_kernel(launch, one_lesson, blank, solved):
    class Overheard(Session):
        sent = ""

        def send(self, message, seconds):
            self.sent += repr(message)
            return super().send(message, seconds)

    lesson = load_masters(one_lesson, COURSE)["05_silhouette"].lesson
    checks = [step for test in lesson.of_kind("test") for step in test.as_test.steps]
    (seed,) = (check.secrets["seed"] for check in checks if "seed" in check.secrets)
    notebook = blank()
    notebook.set("silhouette_function_answer", solved()["silhouette_function_answer"]["source"])
    notebook.set("silhouette_reading_answer", "reading = list('aaa')")
    with closing(Overheard(launch, {})) as session:
        marks = mark(Match(parse_notebook(notebook.data), lesson), session).marks
    assert marks["silhouette_function"].passed and marks["silhouette_reading"].attempted
    for secret in (seed, "key", '"P": "c"', "'P': 'c'", "0.6148"):
        assert secret not in session.sent


def test_a_disk_on_which_landlock_allows_nothing_is_named(tmp_path):
    """As a folder that a Mac shares with Docker does. Every answer would fail there."""
    program = (
        "import pathlib, sys, landlock; from course_kit.grade import sandbox\n"
        "scratch, allow = pathlib.Path(sys.argv[1]), landlock.Ruleset.allow\n"
        "landlock.Ruleset.allow = lambda r, *ps, **k: allow(r, *set(ps) - {scratch}, **k)\n"
        "try: sandbox.confine(scratch, sandbox.readable([]))\n"
        "except OSError as error: print(error)"
    )
    said = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
    assert said == f"Landlock does not work on the disk that holds {tmp_path}.\n"


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_off_linux_the_refusal_names_the_isolated_route_first(monkeypatch, kit, system):
    monkeypatch.setattr(isolation, "sys", SimpleNamespace(platform=system))
    with pytest.raises(CourseError) as refusal, isolation.isolated_kernels(COURSE, []):
        pass
    route = r"(docker compose .*)\n.*WSL2.* (docs/\S+) .*\n.*--no-isolation"
    command, page = re.search(route, str(refusal.value)).groups()
    assert command in (kit / page).read_text(encoding="utf-8")
