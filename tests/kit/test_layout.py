"""The package's imports point one way, and its dependency lists agree."""

import ast
import tomllib
from importlib.util import resolve_name

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

BASE = {"i18n", "errors", "lessons"}
MEASURES = BASE | {"metrics", "datasets", "data"}
MAY_IMPORT = {
    "metrics": BASE,
    "datasets": BASE | {"metrics"},
    "data": BASE | {"metrics"},
    "tables": BASE,
    "plots": MEASURES,
    "reporting": MEASURES | {"plots", "tables"},
    "widgets": MEASURES | {"plots", "tables", "reporting"},
    "exercises": MEASURES | {"tables"},
    "submission": BASE | {"exercises"},
    "lab": BASE | {"lab_connection"},
    "instructor": MEASURES | {"tables", "exercises", "submission"},
    "cli": BASE | {"lab", "submission", "instructor"},
}


def imported(path, package):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way(kit):
    wrong = []
    for path in kit.glob("course_lib/**/*.py"):
        parts = path.relative_to(kit).with_suffix("").parts
        for name in imported(path, ".".join(parts[:-1])):
            top, target, *_rest = [*name.split("."), ""]
            if top == "course_lib" and target not in {"", parts[1], *MAY_IMPORT.get(parts[1], ())}:
                wrong.append(f"{'/'.join(parts)} imports {name}")
    assert wrong == []


def requirements(kit):
    project = tomllib.loads((kit / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return list(map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]))


def test_the_conda_environment_matches_pyproject(kit):
    environment = yaml.safe_load((kit / "environment.yml").read_text(encoding="utf-8"))
    python, *packages, pip, from_pip = environment["dependencies"]
    conda = {Requirement(text.replace("matplotlib-base", "matplotlib")) for text in packages}
    project = tomllib.loads((kit / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert conda == {Requirement(text) for text in project["dependencies"] if ";" not in text}
    assert python.startswith(f"python{project['requires-python']}")
    assert (pip, from_pip) == ("pip", {"pip": ["--editable ."]})


def test_every_dependency_is_pinned_within_its_range(kit):
    lines = (kit / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pins.items()}
    for requirement in requirements(kit):
        assert requirement.specifier.contains(pins[requirement.name], prereleases=True)
