"""Off Linux there is no isolation to test, and the other tests grade without it."""

import sys
from contextlib import nullcontext

import pytest

from course_kit.grade import isolation
from course_kit.submission.kernel import launch_plain

# These count on a refusal, on libraries that are already loaded, or on a patch that a fork keeps.
NEED_ISOLATION = {
    "test_the_grade_follows_the_answers[import_added_to_setup]",
    "test_the_loss_is_reviewed_and_its_cause_named[process]",
    "test_the_loss_is_reviewed_and_its_cause_named[memory]",
    "test_the_loss_is_reviewed_and_its_cause_named[system]",
    "test_a_later_upload_that_cannot_be_run_leaves_the_earlier_score",
    "test_an_unforeseen_error_fails_one_notebook_and_is_tried_again",
    "test_no_lesson_imports_a_package_that_was_not_preloaded",
    "test_a_killed_run_leaves_no_process_and_resumes_to_the_same_result",
    "test_stock_nbgrader_agrees_on_its_example_through_the_command",
}

if sys.platform != "linux":
    isolation.isolated_kernels = lambda *_: nullcontext(launch_plain)
    collect_ignore = [
        "course_kit/grade/forkserver.py",
        "course_kit/grade/sandbox.py",
        "tests/grading/test_isolation.py",
    ]

    def pytest_runtest_setup(item):
        if item.name in NEED_ISOLATION:
            pytest.skip("needs Linux's isolation")
