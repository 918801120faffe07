"""Speed and memory of the measures, beside the tools that they replace.

Method. Both sides get the same float64 array (five Gaussian blobs, rows shuffled) and end with
the same thing: the score, or the ordered matrix. Before any timing their answers are compared.
A time is the best of several calls after a first, untimed one, so imports and Numba's
compilation do not count. pyclustertend's VAT takes seconds at n = 2,000 and is called once.
Memory is the peak resident size of a fresh process, interpreter included (Linux and macOS).

The peers need an older pandas and a C compiler, so the first run installs them in their own
environment under ~/.cache, with the NumPy, SciPy and scikit-learn versions in use here.
`--only TEXT` runs the sections whose name contains TEXT.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
import venv
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import calinski_harabasz_score, silhouette_score
from threadpoolctl import threadpool_info

from course_lib import datasets, metrics

HERE = Path(__file__).resolve().parent
PEERS = Path.home() / ".cache" / "cluster-course" / "peers"


def rerun_beside_the_peers():
    python = PEERS / "bin" / "python"
    if not python.exists():
        venv.create(PEERS, with_pip=True)
    shared = ["numpy", "scipy", "scikit-learn", "babel", "lazy-loader"]
    pins = [f"{name}=={version(name)}" for name in shared]
    install = [python, "-m", "pip", "install", "-qq", "-r", HERE / "measures-peers.txt", *pins]
    subprocess.run(install, check=True)
    env = os.environ | {"PYTHONPATH": str(HERE.parent), "MPLBACKEND": "Agg"}
    sys.exit(subprocess.run([python, __file__, *sys.argv[1:]], env=env).returncode)


def data(n, d):
    rng = np.random.RandomState(0)
    X, labels = datasets.blobs(rng.uniform(-10, 10, (5, d)), n)
    order = rng.permutation(n)
    return X[order], labels[order]


def timed(call, budget=0.6):
    """The answer and the best time, over at least two calls unless one takes over 4 s."""
    time.sleep(0.15)  # The threads of the last library used keep spinning for a moment.
    times = []
    while len(times) < 2 or sum(times) < budget:
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
        if times[0] > 4:
            break
    return answer, min(times)


def seconds(t):
    return f"{t:.2f} s" if t >= 1 else f"{1000 * t:.3g} ms"


def compare(work, ours, peers, tolerance=1e-6, summary=lambda answer: answer):
    """One row for each (name, call, target) in `peers`."""
    answer, ours_time = timed(ours)
    for name, call, target in peers:
        theirs, peer_time = timed(call)
        np.testing.assert_allclose(summary(answer), summary(theirs), tolerance, tolerance)
        ratio = peer_time / ours_time
        verdict = f"{target}×: {'met' if ratio >= target else 'MISSED'}" if target else "none"
        cells = work, seconds(ours_time), name, seconds(peer_time), f"{ratio:,.1f}×", verdict
        print("|", " | ".join(cells), "|", flush=True)


def silhouette(n, d, target):
    X, labels = data(n, d)
    peer = "scikit-learn", lambda: silhouette_score(X, labels), target
    compare(f"Silhouette, n={n:,}, d={d}", lambda: metrics.silhouette(X, labels).score, [peer])


def dense_correlation(X, labels):
    return np.corrcoef((1 / (cdist(X, X) + 1)).ravel(), (labels[:, None] == labels).ravel())[0, 1]


def correlation(n, d, target):
    X, labels = data(n, d)
    compare(
        f"Correlation, n={n:,}, d={d}",
        lambda: metrics.similarity_correlation(X, labels).statistic,
        [("dense `corrcoef`", lambda: dense_correlation(X, labels), target)],
    )


def vat(n, d, target):
    from pyclustertend import compute_ivat_ordered_dissimilarity_matrix as slow_ivat
    from pyclustertend import compute_ordered_dissimilarity_matrix as slow_vat
    from tribbleclustering.pcvat import compute_ivat_c, compute_vat_c, pairwise_distances_c

    X, _ = data(n, d)
    slow_vat(X[:10])  # Numba compiles it.
    for name, ours, slow, fast in (
        ("VAT", metrics.vat, slow_vat, compute_vat_c),
        ("iVAT", metrics.ivat, slow_ivat, compute_ivat_c),
    ):
        peers = [
            ("pyclustertend", lambda slow=slow: slow(X), target),
            ("tribble-clustering (C)", lambda fast=fast: fast(pairwise_distances_c(X))[0], 1),
        ]
        # The peers may start from the other end, which permutes the rows but keeps their sums.
        compare(
            f"{name}, n={n:,}, d={d}",
            lambda ours=ours: ours(X).matrix,
            peers if target else peers[1:],
            summary=lambda matrix: np.sort(matrix.sum(axis=1)),
        )


def hopkins(n, d, p, target):
    import pyclustertend

    X, _ = data(n, d)
    compare(
        f"Hopkins, n={n:,}, p={p:,}, d={d}",
        lambda: metrics.hopkins(X, p).statistic,
        [("pyclustertend", lambda: 1 - pyclustertend.hopkins(X, p), target)],
        tolerance=1 / np.sqrt(p),  # Each side makes its own random draw.
    )


def sum_of_squares(n, d, target):
    X, labels = data(n, d)
    compare(
        f"SSE, SSB and Calinski–Harabasz, n={n:,}, d={d}",
        lambda: metrics.sum_of_squares(X, labels).calinski_harabasz,
        [("scikit-learn", lambda: calinski_harabasz_score(X, labels), target)],
    )


def sweep(n, d):
    X, _ = data(n, d)

    def loop():
        found = [KMeans(k, n_init=10, random_state=0).fit_predict(X) for k in range(2, 9)]
        return [silhouette_score(X, labels) for labels in found]

    peer = "scikit-learn loop, silhouette only", loop, None
    work = f"Sweep of k=2…8, four measures, n={n:,}, d={d}"
    compare(work, lambda: metrics.sweep_k(X).silhouette, [peer], tolerance=0.01)


def memory():
    print("\n| Work, n=100,000, d=10 | Time | Peak memory | Target |\n|---|---|---|---|")
    for work in "silhouette", "similarity_correlation":
        # Started through a shell's fork, so that it does not inherit this process's peak.
        command = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, __file__, "--peak-of", work]
        elapsed, peak = map(float, subprocess.check_output(command).split())
        verdict = "met" if peak < 500 else "MISSED"
        print(f"| `{work}` | {seconds(elapsed)} | {peak:.0f} MB | 500 MB: {verdict} |")


def peak_of(work):
    X, labels = data(100_000, 10)
    start = time.perf_counter()
    getattr(metrics, work)(X, labels)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e3))


SECTIONS = {
    "silhouette": lambda: [silhouette(20_000, d, 5) for d in (2, 10, 50)],
    "vat": lambda: [vat(2_000, 2, None), vat(2_000, 10, 200)],
    "hopkins": lambda: [hopkins(100_000, d, 1_000, 2) for d in (2, 10)],
    "correlation": lambda: correlation(10_000, 10, 10),
    "sweep": lambda: sweep(8_000, 7),
    "small": lambda: [
        *(measure(150, 4, 1) for measure in (silhouette, correlation, sum_of_squares, vat)),
        hopkins(150, 4, 50, 1),
    ],
    "memory": memory,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", metavar="TEXT")
    parser.add_argument("--peak-of", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.peak_of:
        return peak_of(options.peak_of)
    if not find_spec("tribbleclustering"):
        rerun_beside_the_peers()
    names = "numpy", "scipy", "scikit-learn", "pyclustertend", "tribble-clustering"
    kernels = {info["architecture"] for info in threadpool_info() if "architecture" in info}
    print(", ".join(f"{name} {version(name)}" for name in names), end="; ")
    print(f"{os.cpu_count()} cores; BLAS kernel {', '.join(kernels)}\n")
    print("| Work | Kit | Peer | Peer's time | Ratio | Target |\n|---|---|---|---|---|---|")
    for name, section in SECTIONS.items():
        if options.only in name:
            section()


if __name__ == "__main__":
    main()
