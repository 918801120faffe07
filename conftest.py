"""Off Linux there is no isolation to test, and the other tests grade without it."""

import sys
from contextlib import nullcontext

from course_kit.grade import isolation
from course_kit.submission.kernel import launch_plain

if sys.platform != "linux":
    isolation.isolated_kernels = lambda *_: nullcontext(launch_plain)
    collect_ignore = [
        "course_kit/grade/forkserver.py",
        "course_kit/grade/sandbox.py",
        "tests/grading/test_isolation.py",
    ]
