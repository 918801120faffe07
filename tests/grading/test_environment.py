"""A point lost to how the grader runs code calls for review, even if no error was left to see."""

import pytest

LECTURE, ANSWER = "silhouette_lecture", "silhouette_lecture_answer"
FUNCTION, CODE = "silhouette_function", "silhouette_function_answer"
WRONG = "coefficient = 0.25"


def swallowing(code):
    return f"try:\n    {code}\n    coefficient = 0.6148\nexcept Exception:\n    {WRONG}"


# The answer, a word of the note, and any cell above it.
REVIEWED = {
    "module": (swallowing("import not_installed"), "not_installed"),
    "optional": (swallowing("pd.read_hdf('v.txt')"), "ImportError"),
    "file": (swallowing("open('absent')"), "FileNotFoundError"),
    "process": (swallowing("import subprocess; subprocess.run('true')"), "PermissionError"),
    "input": (swallowing("input()"), "EOFError"),
    "password": (swallowing("import getpass; getpass.getpass()"), "EOFError"),
    "memory": (swallowing("bytearray(2**32)"), "MemoryError"),
    "locale": (swallowing("import locale; locale.setlocale(0, 'xx_CL')"), "locale"),
    "later_cell": (swallowing("own"), "NameError"),
    "suppressed": (
        f"{WRONG}\nfrom contextlib import suppress\nwith suppress(ImportError):\n    import nope",
        "nope",
    ),
    "reworded": ("try:\n    import nope\nexcept ImportError:\n    raise ValueError", "nope"),
    "in_a_module": ("from careful import coefficient", "not_installed"),
    "in_a_script": ("coefficient += 0", "not_installed", "%run careful.py"),
    "looked_first": ("import os\ncoefficient = 0.6148 * os.path.exists('mine.csv')", "mine.csv"),
    "searched": ("import glob\ncoefficient = 0.6148 * len(glob.glob('*.xlsx'))", "*.xlsx"),
    "command": ("coefficient = np.loadtxt('v.txt')", "echo", "!echo 0.6148 > v.txt"),
    "alias": ("coefficient = np.loadtxt('v.txt')", "cp", "%cp right v.txt"),
    "windows_alias": ("coefficient = np.loadtxt('v.txt')", "copy", "%copy right v.txt"),
    "system": ("coefficient = np.loadtxt('v.txt')", "cp", "import os; os.system('cp right v.txt')"),
    "captured": ("coefficient = len(out.stdout)", "cat", "%%capture out\n!cat right"),
    "stored": (f"{WRONG}\n%store -r coefficient", "%store"),
    "colab": (
        "from google.colab import userdata\ncoefficient = float(userdata.get('s'))",
        "userdata",
    ),
    "upload": (
        "coefficient = np.loadtxt(next(iter(up)))",
        "uploaded",
        "from google.colab import files\nup = files.upload()",
    ),
}
# Wrong answers that are the student's own.
UNREVIEWED = {
    "caught_its_own_error": (swallowing("1 / 0"), ""),
    "unrelated": (WRONG, "", "try:\n    import seaborn\nexcept ImportError:\n    pass"),
    "typo_and_name_reused": ("coefficient = (", ""),
    "installs": (f"!pip install -q seaborn\n{WRONG}", ""),
    "lists": (WRONG, "", "!ls -l\n!python --version"),
    "writes_a_file": (f"np.savetxt('out.csv', [1])\n{WRONG}", ""),
    "library_probes": (
        f"from sklearn.cluster import KMeans\nKMeans(2).fit(D)\npd.DataFrame(D).plot()\n{WRONG}",
        "",
    ),
}
CARRIED = """
for s_0 in (0.0, (b_0 - a_0) / max(a_0, b_0), 0.0):
    try:
        check("silhouette_own_s", s_0)
        break
    except AssertionError:
        pass
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory, solved, run):
    folder = tmp_path_factory.mktemp("environment")
    copies = {name: solved(name) for name in (*REVIEWED, *UNREVIEWED, "right", "function", "loop")}
    for name, (answer, _word, *above) in {**REVIEWED, **UNREVIEWED}.items():
        copies[name].set(ANSWER, answer)
        for source in above:
            copies[name].add("setup_imports", source)
    copies["typo_and_name_reused"].add("silhouette_written", "coefficient = 3")
    copies["right"].prepend(ANSWER, f"!make\n{swallowing('import not_installed')}")
    copies["function"].set(
        CODE,
        "def point_silhouette(X, labels, i):\n    try:\n        open(f'secret{X}')\n"
        "    except OSError:\n        return 0",
    )
    copies["loop"].append("silhouette_own_a_answer", "a_0 *= 1.4")
    copies["loop"].set("silhouette_own_s_answer", CARRIED)
    for name, notebook in copies.items():
        careful = swallowing("import not_installed")
        notebook.beside = {"v.txt": "0.25", "right": "0.6148", "careful.py": careful}
        notebook.hand_in(folder / "class" / name)
    return run(folder)


@pytest.mark.parametrize("name", REVIEWED)
def test_the_loss_is_reviewed_and_its_cause_named(graded, lost, name):
    row = graded.rows[name]
    assert (lost(graded.lesson[name]), row.status) == ({LECTURE}, "review"), row.notes
    assert REVIEWED[name][1] in " ".join(row.notes)


@pytest.mark.parametrize("name", UNREVIEWED)
def test_a_plainly_wrong_answer_is_not_reviewed(graded, lost, name):
    row = graded.rows[name]
    assert (lost(graded.lesson[name]), row.status) == ({LECTURE}, "ok"), row.notes


def test_what_cost_nothing_is_not_mentioned(graded, lost):
    assert (lost(graded.lesson["right"]), graded.rows["right"].status) == (set(), "ok")
    assert "not_installed" not in " ".join(graded.rows["right"].notes)


def test_an_error_caught_under_a_test_is_named_but_not_quoted(graded, lost):
    row = graded.rows["function"]
    assert (lost(graded.lesson["function"]), row.status) == ({FUNCTION}, "review")
    assert "Error" in " ".join(row.notes) and "secret" not in " ".join(row.notes)


def test_the_students_own_check_knows_their_earlier_steps(graded, lost):
    assert lost(graded.lesson["loop"]) == {"silhouette_own_a"}
