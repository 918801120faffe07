"""Marking by spreadsheet, through the command."""

import csv

import openpyxl
import pytest

from tests.mark.conftest import ANSWERS, LESSON, WRITTEN


@pytest.fixture
def sheet(out, tmp_path, command, marker):
    """Write a sheet, and return its rows by the students' real names."""

    def make(*options):
        path = tmp_path / f"sheet {len(list(tmp_path.glob('sheet*')))}.xlsx"
        assert command("mark", out, "--sheet", path, *options)[0] == 0
        header, *rows = openpyxl.load_workbook(path).active.values
        names = {f"anon-{n:03}": name for n, name in marker().desk.students.items()}
        return {names.get(row[0], row[0]): dict(zip(header, row, strict=True)) for row in rows}

    return make


@pytest.fixture
def load(out, tmp_path, command):
    """Load rows as a workbook, or as the CSV of a Spanish Excel."""

    def run(rows, name="Inés.xlsx", *options):
        table = [list(rows[0]), *(list(row.values()) for row in rows)]
        if name.endswith(".csv"):
            with (tmp_path / name).open("w", encoding="cp1252", errors="replace", newline="") as f:
                csv.writer(f, delimiter=";").writerows(table)
        else:
            book = openpyxl.Workbook()
            for row in table:
                book.active.append(row)
            book.save(tmp_path / name)
        return command("mark", out, "--load", tmp_path / name, *options)

    return run


def test_the_sheet_has_no_name_and_no_formula(out, tmp_path, command):
    command("mark", out, "--sheet", tmp_path / "a.xlsx", "--lang", "es")
    answers, guide = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert {cell.data_type for row in answers for cell in row} == {"s", "n"}
    assert not any(str(value).startswith("=") for row in answers.values for value in row)
    text = str(list(answers.values)).lower()
    assert not [word for name in ANSWERS for word in name.lower().split() if word in text]
    assert ("Ítem 2 (0.5 pt)", "Mira el gráfico.") in guide.values
    status, output = command("mark", out, "--sheet", tmp_path / "a.xlsx")
    assert status == 1 and "may hold marks" in output


def test_parts_cover_the_class_once_even_if_marks_come_between(sheet, marker):
    first = sheet("--part", "1/2")
    marker().mark("Beto Paz", "1")
    assert sorted([*first, *sheet("--part", "2/2")]) == list(ANSWERS)


@pytest.mark.parametrize("name", ["Inés.xlsx", "Inés.csv"])
def test_sorted_rows_with_decimal_commas_load(sheet, load, results, marker, name):
    rows = sheet()
    rows["Ana Soto"] |= {"points": "0,5", "comment": "¿Y el gráfico?\n'- No está."}
    rows["Beto Paz"] |= {"rubric": "1,2"}
    rows["Dani Vera"] |= {"rubric": 0, "comment": "¿?"}
    status, output = load(list(rows.values())[::-1], name)
    assert status == 0 and "3 saved, 0 unchanged, 1 without a mark" in output
    marks = [getattr(results(student, fresh=False), WRITTEN) for student in ANSWERS]
    assert marks == ["0.5", "2", "", "0"]
    assert "Met (0.5 / 0.5)" in results("Beto Paz", fresh=False).text
    assert marker().sees("Ana Soto")[0]["seen"]["comment"] == "¿Y el gráfico?\n- No está."
    assert marker().sees("Dani Vera")[0]["seen"]["comment"] == "¿?"
    assert {c["who"] for c in marker().views.history()["changes"]} == {f"Inés ({name})"}
    assert "0 saved, 3 unchanged" in load(list(rows.values()), name)[1]
    assert "0 saved, 3 unchanged" in load(list(sheet().values()), name)[1]


def test_the_five_documented_columns_are_enough(sheet, load, results):
    row = sheet("--names")["Ana Soto"] | {"points": 1.5}
    columns = ("points", "comment", "answer", "exercise", "student")
    assert load([{name: row[name] for name in columns}])[0] == 0
    assert results("Ana Soto", fresh=False).score == "17.5"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"points": "2,5"}, "“2.5” is not a mark from 0 to 2"),
        ({"points": "bien"}, "“bien” is not a mark"),
        ({"points": None, "rubric": "1 3"}, "no item 3"),
        ({"answer": "No, it is a mean."}, "not this student's"),
        ({"student": "anon-099"}, "no such student"),
        ({"exercise": None, "answer": None}, "a row too low"),
        ({"exercise": "other"}, "no such exercise"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_load(sheet, load, results, change, said):
    rows = sheet()
    status, output = load(
        [rows["Beto Paz"] | {"points": 1}, rows["Ana Soto"] | {"points": 1} | change]
    )
    assert status == 1 and "Line 3, anon-" in output and said in output
    assert [results(name, fresh=False).pending for name in ("Beto Paz", "Ana Soto")] == ["0", "2"]


def test_an_answer_that_changed_since_is_named(sheet, load, out, tmp_path, solved, grade_into):
    row = sheet()["Beto Paz"] | {"points": 2}
    notebook = solved("21.123.456-7")
    notebook.set(WRITTEN, "No it is a mean?")
    notebook.hand_in(tmp_path / "later" / "Beto Paz")
    grade_into(tmp_path / "later", out, only=[LESSON])
    status, output = load([row], "Inés.xlsx", "--overwrite")
    assert status == 1 and "answer has changed since" in output


def test_markers_who_disagree_go_to_the_queue(sheet, load, results, marker):
    row = sheet()["Beto Paz"]
    assert load([row | {"points": 1}])[0] == load([row | {"points": "1,0"}], "Ivo.csv")[0] == 0
    status, output = load([row | {"points": 2}], "Omar.xlsx")
    assert status == 1 and "It has 2, but Inés gave 1." in output
    assert (results("Beto Paz").score, results("Beto Paz").status) == ("17", "review")
    (item,) = (prof := marker()).items("Beto Paz")
    assert item["buttons"] == ["Keep the mark", "Take 2, from Omar"]
    prof.settle(item, 1)
    assert "seen before" in load([row | {"points": 1}])[1]
    assert (results("Beto Paz").score, results("Beto Paz").status) == ("18", "ok")
    assert "1 replaces 2" in load([row | {"points": 1}], "Inés.xlsx", "--overwrite")[1]


def test_two_rows_for_one_answer_must_agree(sheet, load):
    row = sheet()["Beto Paz"]
    status, output = load([row | {"points": 1}, row | {"points": 2}], "both.csv", "--overwrite")
    assert status == 1 and "Line 3" in output


def test_a_mark_that_the_sheet_showed_can_be_revised(sheet, load, results, marker):
    for student in ("Ana Soto", "Beto Paz", "Carla Ruiz"):
        marker().mark(student, met=[1], comment="Good ≥ fair.")
    rows = sheet()
    marker().mark("Carla Ruiz", "0")
    rows["Ana Soto"]["points"], rows["Beto Paz"]["rubric"] = 1, "2"
    assert load(list(rows.values()), "Inés.csv")[0] == 0
    assert [getattr(results(name), WRITTEN) for name in ANSWERS] == ["1", "0.5", "0", ""]
    assert "Met" not in results("Ana Soto").text and "Good ≥ fair." in results("Beto Paz").text


@pytest.mark.parametrize(
    "options",
    [
        ["--part", "3/2"],
        ["--sheet", "a.csv"],
        ["--load", "none.xlsx"],
        ["--overwrite"],
        ["--only", "9"],
    ],
)
def test_a_wrong_command_is_one_line(out, command, options):
    status, output = command("mark", out, *options)
    assert status == 1 and output.startswith("Error: ") and output.count("\n") == 1
