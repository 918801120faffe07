"""How fast the report is, and how often its reading is wrong.

Speed: the whole call, from a semicolon CSV file to the saved HTML page, in a process that has
already made one small report (so imports are not counted); the best of three runs. The first
report of a new process, imports included, is timed once.

Reading: the report's own choice of rows and its test for separate groups, on seeded data whose
truth is known. Each seed drops another tenth of Iris and of Wine. `--seeds N` runs more of them.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from course_lib import datasets, load_table, report
from course_lib.reporting.gaps import find_gap
from course_lib.reporting.selection import select


def blobs(random, n, d, k, apart):
    """k round clouds of deviation 1 on a circle, neighbours `apart` deviations from each other."""
    angles = 2 * np.pi * (np.arange(n) % k) / k
    circle = np.c_[np.cos(angles), np.sin(angles)] * apart / (2 * np.sin(np.pi / k))
    plane = np.linalg.qr(random.randn(d, d))[0][:2]
    return circle @ plane + random.randn(n, d)


def rated(random, n, d):
    return np.clip(np.round(3.5 + 0.7 * random.randn(n, 1) + 0.8 * random.randn(n, d)), 1, 5)


def horseshoe(random, n, d):
    angles = 5 * random.rand(n)
    return np.c_[np.cos(angles), np.sin(angles), np.zeros((n, d - 2))] + 0.1 * random.randn(n, d)


ONE_CLOUD = {
    "Uniform noise": lambda r, n, d: r.rand(n, d),
    "Round Gaussian": lambda r, n, d: r.randn(n, d),
    "Stretched Gaussian": lambda r, n, d: (
        r.randn(n, d) * np.geomspace(1, 100, d) + 9 * r.randn(n, 1)
    ),
    "Correlated Gaussian": lambda r, n, d: r.randn(n, d) @ r.randn(d, d),
    "Skewed (log-normal)": lambda r, n, d: np.exp(r.randn(n, d)),
    "Skewed and correlated": lambda r, n, d: np.exp(0.6 * (r.randn(n, d) + r.randn(n, 1))),
    "Bent (powers of one column)": lambda r, n, d: (
        r.randn(n, 1) ** (1 + np.arange(d) % 2) + 0.3 * r.randn(n, d)
    ),
    "Horseshoe of even density": horseshoe,
    "Heavy tails (t, 3 d.f.)": lambda r, n, d: r.standard_t(3, (n, d)),
    "Ratings 1-5, independent": lambda r, n, d: r.randint(1, 6, (n, d)),
    "Ratings 1-5, correlated": rated,
    "Gaussian and a far outlier": lambda r, n, d: np.r_[r.randn(n - 1, d), np.full((1, d), 50)],
    "Gaussian, each row 3 times": lambda r, n, d: r.randn(n // 3, d).repeat(3, axis=0),
}
SIZES = list(product([30, 150, 600, 3000], [2, 5, 20]))
SEVERAL = {
    "Iris": lambda r: r.permutation(datasets.iris()[0])[15:],
    "Wine": lambda r: r.permutation(datasets.wine()[0])[18:],
    "Iris and a far outlier": lambda r: np.r_[SEVERAL["Iris"](r), [[5, 350, 1, 1]]],
    "Two moons": lambda r: datasets.shape("moons", seed=r.randint(10**6))[0],
    "Two rings": lambda r: datasets.shape("rings", seed=r.randint(10**6))[0],
} | {
    f"{k} blobs {apart} deviations apart, {n} × {d}": (
        lambda r, shape=(n, d, k, apart): blobs(r, *shape)
    )
    for n, d, k, apart in [
        (30, 2, 2, 10),
        (60, 2, 2, 10),
        (60, 2, 2, 6),
        (150, 2, 3, 6),
        (300, 10, 4, 6),
        (400, 2, 8, 8),
        (300, 2, 3, 4),
        (3000, 7, 3, 4),
        (3000, 7, 3, 2),
    ]
}


def claims_groups(X):
    table = pd.DataFrame(X)
    selection = select(table, list(table.columns), scale=True, keep_far=False, max_rows=10_000)
    return find_gap(selection.X, np.random.RandomState(0)).found


def reading(seeds):
    print("| Data | Truth | Runs | Reading claims groups |\n|---|---|---:|---:|")
    for name, make in ONE_CLOUD.items():
        runs = enumerate(SIZES * seeds)
        claims = [claims_groups(make(np.random.RandomState(seed), *size)) for seed, size in runs]
        print(f"| {name} | one cloud | {len(claims)} | {np.mean(claims):.1%} |", flush=True)
    for name, make in SEVERAL.items():
        claims = [claims_groups(make(np.random.RandomState(seed))) for seed in range(5 * seeds)]
        print(f"| {name} | several | {len(claims)} | {np.mean(claims):.0%} |", flush=True)


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def whole_report(path):
    report(path, progress=lambda done: None).save(path.with_suffix(".html"))


def speed(folder):
    print("| Rows × columns | load_table | File to saved report | In a new process | Target |")
    print("|---|---:|---:|---:|---|")
    for n, target in [(150, ""), (8_000, "under 5 s"), (100_000, "")]:
        path = folder / f"{n}.csv"
        table = pd.DataFrame(blobs(np.random.RandomState(0), n, 7, 4, 5), columns=list("abcdefg"))
        table.round(4).to_csv(path, sep=";", decimal=",", index=False)
        code = f"import course_lib as c; c.report({str(path)!r}, progress=abs)._repr_html_()"
        cold = seconds(subprocess.check_call, [sys.executable, "-c", code])
        load, whole = (
            min(seconds(work, path) for _ in range(3)) for work in (load_table, whole_report)
        )
        print(f"| {n:,} × 7 | {load:.2f} s | {whole:.2f} s | {cold:.2f} s | {target} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=2, help="per size and kind of data")
    seeds = parser.parse_args().seeds
    with tempfile.TemporaryDirectory() as folder:
        speed(Path(folder))
    print()
    reading(seeds)
