"""Confining the current process, for good, with Linux's Landlock and seccomp.

Landlock decides which files it may open. Seccomp lets through only the system calls that
computing needs, which leaves out sockets, new processes, and signals to any other process.
"""

import ctypes
import errno
import fcntl
import mimetypes
import os
import resource
import signal
import site
import socket
import sys
import sysconfig
import termios
import zoneinfo
from pathlib import Path

import psutil
import pyseccomp as seccomp
from landlock import FSAccess, Ruleset
from pyseccomp import EQ, MASKED_EQ, Arg

MEMORY_BYTES = 2**30  # Beyond the libraries that are already loaded.
FILE_BYTES = 32 * 2**20
OPEN_FILES = 64

PR_SET_PDEATHSIG = 1
CLONE_THREAD = 0x10000

SYSTEM_PATHS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache
    /etc/localtime /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /sys/fs/cgroup
    /usr/local/share/fonts /usr/share/locale /etc/os-release
"""
OWN_FILES = ("maps", "stat", "statm", "status")
FREE_CALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    fsync fdatasync ftruncate sendfile stat lstat fstat newfstatat statx statfs fstatfs access
    faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir mkdir mkdirat rmdir
    unlink unlinkat rename renameat renameat2 brk mmap munmap mremap mprotect msync madvise mbind
    futex set_robust_list rseq membarrier sched_yield sched_getaffinity getcpu rt_sigaction
    rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall pause
    alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    time times getrusage getrlimit getrandom getpid getppid gettid getuid geteuid getgid getegid
    uname sysinfo poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname exit exit_group umask getgroups getpgrp copy_file_range
"""


def readable(packages_of_the_kit: list[Path]) -> list[Path]:
    """Python, its libraries and the kit's own: never the folder that holds the kit or its venv."""
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    packages = [p for p in sys.path if Path(p).name in ("site-packages", "dist-packages")]
    paths: list[str | Path] = [
        *python,
        *site.getsitepackages(),
        *packages,
        Path(sys.base_prefix, "lib"),
        *packages_of_the_kit,
        *map(Path, mimetypes.knownfiles),
        *zoneinfo.TZPATH,
    ]
    found = {Path(path).resolve() for path in (*paths, *SYSTEM_PATHS.split())}
    return sorted(path for path in found if path.exists())


def confine(scratch: Path, paths: list[Path]) -> None:
    """From here on, this process writes only in `scratch`, and reads only there and in `paths`."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    for limit, value in (
        (resource.RLIMIT_AS, psutil.Process().memory_info().vms + MEMORY_BYTES),
        (resource.RLIMIT_FSIZE, FILE_BYTES),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(limit)[1]
        value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(limit, (value, value))
    _confine_files(scratch, [*paths, *(Path("/proc/self", name) for name in OWN_FILES)])
    _confine_calls()


def _confine_files(scratch: Path, paths: list[Path]) -> None:
    ctypes.set_errno(0)  # The landlock package takes any errno left over for its own failure.
    rules = Ruleset()
    rules.allow(*filter(Path.is_dir, paths), rules=FSAccess.READ_FILE | FSAccess.READ_DIR)
    rules.allow(*(path for path in paths if not path.is_dir()), rules=FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(scratch)
    rules.apply()
    # On a folder that a Mac shares with Docker, Landlock refuses even what it was told to allow.
    for path in (scratch, Path(psutil.__file__).parent, Path(__file__).parent):
        try:
            os.close(os.open(path, os.O_RDONLY))
        except PermissionError:
            raise OSError(f"Landlock does not work on the disk that holds {path}.") from None


def _confine_calls() -> None:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Arg) -> None:
        calls.add_rule(seccomp.ALLOW, name, *conditions)

    for name in FREE_CALLS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock would let a file opened only for reading be emptied.
        allow(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # Threads, but no processes. clone3 hides its flags from seccomp, so libc must fall back.
    allow("clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    for name in ("listxattr", "llistxattr"):  # shutil.copy2 takes this answer for "none".
        calls.add_rule(seccomp.ERRNO(errno.ENOTSUP), name)
    for name in ("kill", "tgkill"):
        allow(name, Arg(0, EQ, os.getpid()))
    allow("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # Reading its own limits.
    # asyncio needs a pair of stream sockets, which can reach nothing but each other.
    allow("socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    for name in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "SETLK", "GETLK"):
        allow("fcntl", Arg(1, EQ, getattr(fcntl, f"F_{name}")))
    for request in (termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", Arg(1, EQ, request))
    calls.load()
