"""Share long work between the processor's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

Progress = Callable[[float], object] | None  # Called with the fraction done, from 0 to 1.

LARGE = 1000  # Work on fewer points is over before threads would pay off.
MOST_THREADS = 4  # More would only queue for the interpreter's lock.


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def results_of(work: Callable[[Any], Any], jobs: Sequence[Any], n: int) -> Iterator[Any]:
    """The results of `work` on each job, in order, for a task on `n` points.

    Ctrl-C, or any error, drops the jobs not yet begun.
    """
    if n < LARGE:
        yield map(work, jobs)
        return
    with _blas().limit(limits=1):  # Our threads replace those of the matrix library.
        pool = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1))
        try:
            yield pool.map(work, jobs)
        finally:
            pool.shutdown(cancel_futures=True)
