"""The package's imports point one way, and its dependency lists agree."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.util import resolve_name

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# Each part may import from those before it, so the engine never imports course_lib.
ORDER = """
    course_kit.errors course_kit.i18n course_kit.atomic course_kit.file_names course_kit.pairs
    course_kit.students course_kit.course
    course_kit.settings course_kit.rubric course_kit.spreadsheet course_kit.tabular
    course_kit.tutor course_kit.submission course_kit.worksheet
    course_kit.lab course_kit.nbgrader_api
    course_kit.build course_kit.publish
    course_kit.lms course_kit.grade course_kit.mark course_kit.quiz course_kit.sample course_kit.cli
    course_lib.metrics course_lib.datasets course_lib.tables course_lib.plots
    course_lib.reporting course_lib.widgets course_lib.lessons course_lib.course course_lib.tutor
    course_lib.lab_connection course_lib.cli
""".split()  # noqa: SIM905
LATE = {("course_kit.course", "course_kit.tutor")}  # A course makes its tutor when it is asked to.


def imported(path, package):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way(kit):
    found = set()
    for path in [*kit.glob("course_*/*/**/*.py"), *kit.glob("course_*/[!_]*.py")]:
        parts = path.relative_to(kit).with_suffix("").parts
        for name in imported(path, ".".join(parts[:-1])):
            if name.startswith("course_"):
                found.add((".".join(parts[:2]), ".".join(name.split(".")[:2])))
    assert len(found) > 50
    assert {(a, b) for a, b in found if ORDER.index(b) > ORDER.index(a)} == LATE


def test_the_engine_neither_loads_nor_names_the_library(kit):
    modules = [
        ".".join(path.relative_to(kit).with_suffix("").parts)
        for path in kit.glob("course_kit/**/[!_]*.py")
    ]
    if sys.platform == "linux":
        code = f"import sys, {', '.join(modules)}; sys.exit('course_lib' in sys.modules)"
        assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
    assert [p for p in kit.glob("course_kit/**/*.py") if "course_lib" in p.read_text("utf-8")] == []


def test_one_package_holds_every_use_of_nbgrader(kit):
    from nbgrader.api import Base

    query = re.compile(rf"\b(FROM|JOIN|INTO|UPDATE|ON) ({'|'.join(Base.metadata.tables)})\b")
    users = set()
    for path in kit.glob("course_*/**/*.py"):
        package = ".".join(path.relative_to(kit).parts[:-1])
        libraries = {name.split(".")[0] for name in imported(path, package)}
        if libraries & {"nbgrader", "sqlalchemy"} or query.search(path.read_text("utf-8")):
            users.add(package)
    assert users == {"course_kit.nbgrader_api"}


def requirements(kit):
    project = tomllib.loads((kit / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return list(map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]))


def test_the_conda_environment_matches_pyproject(kit):
    environment = yaml.safe_load((kit / "environment.yml").read_text(encoding="utf-8"))
    python, *packages, pip, from_pip = environment["dependencies"]
    conda = {Requirement(text.replace("matplotlib-base", "matplotlib")) for text in packages}
    project = tomllib.loads((kit / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    on_conda = (text for text in project["dependencies"] if not re.search(";|language-pack", text))
    assert conda == set(map(Requirement, on_conda))
    assert python.startswith(f"python{project['requires-python']}")
    assert (pip, from_pip) == ("pip", {"pip": ["--editable ."]})


def test_every_dependency_is_pinned_within_its_range(kit):
    lines = (kit / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.partition(";")[0].split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pins.items()}
    for requirement in requirements(kit):
        assert requirement.specifier.contains(pins[requirement.name], prereleases=True)
