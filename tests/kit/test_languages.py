"""A lesson in Spanish alone and one in three languages go through every command."""

from zipfile import ZipFile

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from course_kit.course import BUILDING
from course_kit.errors import CourseError
from course_kit.lab import copy_lessons
from course_lib.course import COURSE

CELLS = """
```{code-cell}
:answer: ID

from course_lib import check

answer = ...
### BEGIN SOLUTION
answer = VALUE
### END SOLUTION
```

```{code-cell}
:test: ID
:points: 1

check("ID", answer)
```
"""
LESSONS = {
    "1_one": (["es"], "silhouette_lecture", "0.6148"),
    "2_three": (["en", "es", "pt"], "warm_up_distance", "5.83"),
}


@pytest.fixture(scope="module")
def built(copy_kit, command):
    kit = copy_kit("*.ipynb", "lesson.md")
    for name, (languages, id, value) in LESSONS.items():
        text = "".join(f'+++ {{"lang": "{x}"}}\n\n# {name} in {x}: $x^2$\n\n' for x in languages)
        (kit / "solutions/src" / name).mkdir()
        cells = CELLS.replace("ID", id).replace("VALUE", value)
        (kit / "solutions/src" / name / "lesson.md").write_text(text + cells, encoding="utf-8")
    result = command("build", "--kit", kit)
    assert result.output == "Wrote 8 notebooks.\n"
    return kit


def test_a_language_with_no_translations_gets_english_messages(built):
    cells = nbformat.read(built / "solutions/pt/2_three.ipynb", 4).cells
    assert cells[0].source.startswith("# 2_three in pt")
    assert cells[1].source.startswith("**Before you start**")
    assert 'lang="pt"' in cells[3].source
    assert cells[5].outputs[0].data["text/plain"] == "✓ Correct."


@pytest.mark.parametrize(("lang", "found"), [("en", "es en"), ("es", "es es"), ("pt", "es pt")])
def test_lab_gives_each_lesson_in_the_nearest_language(built, lang, found, tmp_path, monkeypatch):
    monkeypatch.setenv(BUILDING, str(built / "notebooks"))
    copies = [nbformat.read(path, 4) for path in copy_lessons(tmp_path, COURSE, lang)]
    assert " ".join(copy.metadata.course.lang for copy in copies) == found
    with pytest.raises(CourseError, match="The languages are en, es, pt"):
        copy_lessons(tmp_path, COURSE, "fr")


def test_the_bundle_has_every_lesson_under_every_language(built, command, tmp_path):
    assert command("release", "--out", tmp_path / "kit.zip", "--kit", built).exit_code == 0
    with ZipFile(tmp_path / "kit.zip") as archive:
        names = [name.removeprefix("cluster-course/") for name in archive.namelist()]
    lessons = [f"colab/{lang}/{name}.ipynb" for lang in ("en", "es", "pt") for name in LESSONS]
    assert [name for name in sorted(names) if name.endswith(".ipynb")] == sorted(lessons)
    assert {"README.md", "LEEME.md", "start-pt-windows.bat"} < set(names)


def test_the_site_links_only_to_pages_that_it_has(built, command, tmp_path):
    assert command("site", "--out", tmp_path, "--lang", "pt", "--kit", built).exit_code == 0
    pages = {p: BeautifulSoup(p.read_bytes(), "html.parser") for p in tmp_path.glob("pt/*.html")}
    assert sorted(page.html["lang"] for page in pages.values()) == ["es", "pt"]
    for path, page in pages.items():
        assert all((path.parent / link["href"]).exists() for link in page.select("a"))
        assert page.select("math")
        assert not page.select("script, link, [src^='http']")
        assert "0.6148" not in page.get_text()
    first, second = (pages[path] for path in sorted(pages))
    assert second.title.string in first.select_one("a[rel=next]").get_text()
    assert first.title.string in second.select_one("a[rel=prev]").get_text()
    assert not first.select("a[rel=prev]") and not second.select("a[rel=next]")


def test_a_simulated_class_in_three_languages_gets_its_points(built, command, tmp_path):
    students, out = tmp_path / "class", tmp_path / "out"
    assert command("sample-class", students, "--students", 5, "--kit", built).exit_code == 0
    expected = pd.read_csv(students / "expected_points.csv")
    assert set(expected.language) == {"en", "es", "pt"}
    (students / "simulated_002" / "1_one.ipynb").unlink()  # The blank one, in Portuguese.
    result = command("grade", students, "--out", out, "--kit", built)
    assert result.exit_code == 0, result.output
    assert pd.read_csv(out / "grades.csv").score.tolist() == expected.score.tolist()
