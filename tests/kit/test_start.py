"""start.py and its installer, on tiny wheels in a folder that only pip's settings name."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from course_kit.build import installer, start

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for uv is a POSIX script")

# Like uv, it finds packages only where its own variables say.
UV = f"""#!{sys.executable}
import os, sys, zipfile
from pathlib import Path

if sys.argv[1] == "venv":
    sys.exit("error: No interpreter found")
site = next(Path(sys.argv[4]).parents[1].glob("lib/*/site-packages"))
if os.environ.get("KILLED"):
    (site / "jupyterlab.py").write_text("half a fi")
    os.killpg(0, 9)
if "absent" in Path("requirement.txt").read_text():
    sys.exit("error: absent was not found")
zipfile.ZipFile(next(Path(os.environ["UV_FIND_LINKS"]).glob("jupyterlab*"))).extractall(site)
"""
LAB = "import jupyterlab, sys; print('week {week}', sys.argv[1], sys.argv[3:])"


def write_wheel(folder, name, version, files):
    info = f"{name}-{version}.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    path = folder / f"{name}-{version}-py3-none-any.whl"
    with ZipFile(path, "w") as archive:
        for file, content in files.items():
            archive.writestr(file, content)
            archive.getinfo(file).external_attr = 0o100755 << 16
    return path


@pytest.fixture
def index(tmp_path, monkeypatch):
    folder = tmp_path / "index"
    folder.mkdir()
    version = installer.UV.split("==")[1]
    write_wheel(folder, "uv", version, {f"uv-{version}.data/scripts/uv": UV})
    write_wheel(folder, "jupyterlab", "1", {"jupyterlab.py": ""})
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "pip.conf").write_text(f"[global]\nno-index = true\nfind-links = {folder}\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return folder


def extract(folder, week=1, needs=("jupyterlab",)):
    folder.mkdir(exist_ok=True)
    files = {
        "course_kit/build/installer.py": Path(installer.__file__).read_bytes(),
        "lessons.py": LAB.format(week=week),
    }
    wheel = write_wheel(folder, "lessons", str(week), files)
    bundle = {"name": "lessons", "module": "lessons", "wheel": wheel.name, "languages": ["es"]}
    (folder / "start.json").write_text(
        json.dumps(bundle | {"requirement": needs, "constraint": ["jupyterlab==1"]})
    )
    return shutil.copy(start.__file__, folder)


def launch(script, **variables):
    return subprocess.Popen(
        [sys.executable, script],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def said(script):
    return launch(script).communicate()[0]


def test_bundles_share_an_environment_and_start_again_with_no_index(index, tmp_path):
    first, second = extract(tmp_path / "año 2"), extract(tmp_path / "other", week=2)
    before = sorted(Path(first).parent.rglob("*"))
    output = said(first)
    assert "Installing" in output and "Trying pip" not in output
    shutil.rmtree(index)
    assert said(second) == "week 2 lab ['--lang', 'es']\n"
    assert said(first) == "week 1 lab ['--lang', 'es']\n"
    assert sorted(Path(first).parent.rglob("*")) == before


@pytest.mark.slow
def test_it_recovers_from_a_kill_from_two_starts_at_once_and_from_a_lost_python(index, tmp_path):
    script = extract(tmp_path / "bundle")
    killed = launch(script, KILLED="1")
    killed.communicate()
    assert killed.returncode == -signal.SIGKILL
    [left] = tmp_path.glob("data/lessons/env-*")
    os.utime(left, (0, 0))
    for process in [launch(script), launch(script)]:
        assert "week 1" in process.communicate()[0]
    assert not left.exists()
    for python in tmp_path.glob("data/lessons/env-*/bin/python"):
        python.unlink()
    assert "week 1" in said(script)


@pytest.mark.slow
def test_without_uv_pip_installs_and_a_failure_shows_its_cause(index, tmp_path):
    next(index.glob("uv-*")).unlink()
    failed = launch(extract(tmp_path / "bundle", needs=["absent"]))
    assert "No matching distribution found for absent" in failed.communicate()[0]
    assert failed.returncode == 1
    assert not list(tmp_path.glob("data/lessons/env-*"))
    assert "week 1" in said(extract(tmp_path / "bundle"))


def test_an_old_python_that_finds_no_newer_one_says_what_to_do(tmp_path, monkeypatch, capfd):
    (uv := tmp_path / "uv").write_text(UV)
    uv.chmod(0o755)
    monkeypatch.setattr(installer, "OLDEST", (3, 99))
    with pytest.raises(SystemExit, match=r"python\.org/downloads"):
        installer._create(tmp_path / "environment", str(uv), dict(os.environ))
    assert "No interpreter found" in capfd.readouterr().err


def test_uv_gets_the_mirror_and_the_certificate_that_pip_has():
    variables = installer.for_uv(
        ":env:.index-url='https://b.example/simple?x=1'\n"
        "global.index-url='https://a.example/simple'\n"
        "global.cert='C:\\\\Mis documentos\\\\u.pem'\n"
        "install.find-links='\\n/a\\n/b'\n"
    )
    assert variables["UV_DEFAULT_INDEX"] == "https://b.example/simple?x=1"
    assert variables["SSL_CERT_FILE"] == r"C:\Mis documentos\u.pem"
    assert variables["UV_FIND_LINKS"] == "/a,/b"


def test_a_bundle_over_an_old_one_keeps_the_answers_and_names_what_changed(
    kit, command, tmp_path, capsys
):
    assert command("release", "--out", tmp_path / "k.zip", "--kit", kit, "--only=05").exit_code == 0
    work = tmp_path / "cluster-course" / "es"
    work.mkdir(parents=True)
    for name in ("01_hopkins", "05_silhouette"):
        course = {"format": 1, "lang": "es", "lesson": name, "term": "2027-1"}
        (work / f"{name}.ipynb").write_text(json.dumps({"metadata": {"course": course}}))
    (work / "damaged.ipynb").write_text("[")
    theirs = {path: path.read_bytes() for path in work.iterdir()}
    with ZipFile(tmp_path / "k.zip") as archive:
        archive.extractall(tmp_path)
        assert archive.getinfo("cluster-course/start-es-mac.command").external_attr >> 16 & 0o100
    library = start.unpacked(next(work.parent.glob("*.whl")), tmp_path)
    start.compare_lessons(work, library)
    output = capsys.readouterr().out
    assert "01_hopkins.ipynb is not in this ZIP" in output
    assert "new version of 05_silhouette.ipynb" in output
    [new] = set(work.iterdir()) - set(theirs)
    assert new.read_bytes() == (kit / "notebooks/es/05_silhouette.ipynb").read_bytes()

    theirs[new] = new.read_bytes().replace(b'student = \\"\\"', b'student = \\"ana\\"')
    assert theirs[new] != new.read_bytes()
    new.write_bytes(theirs[new])
    start.compare_lessons(work, library)
    assert {path: path.read_bytes() for path in work.iterdir()} == theirs
    new.replace(work / "05_silhouette.ipynb")
    capsys.readouterr()
    start.compare_lessons(work, library)
    assert "05_silhouette" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("python", "place"),
    [
        (r"C:\Program Files\Python312", "AppData/Local"),
        (r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.12", ".local/share"),
    ],
)
def test_where_windows_keeps_the_environment(tmp_path, monkeypatch, python, place):
    variables = {"LOCALAPPDATA": str(tmp_path / "AppData" / "Local")}
    monkeypatch.setattr(start, "os", SimpleNamespace(name="nt", environ=variables))
    monkeypatch.setattr(start, "sys", SimpleNamespace(base_prefix=python))
    monkeypatch.setenv("HOME", str(tmp_path))
    assert start.data_folder("lessons") == tmp_path / place / "lessons"


def test_start_py_alone_asks_for_the_whole_zip(tmp_path):
    assert "Extract the whole ZIP" in said(shutil.copy(start.__file__, tmp_path))
