import io
import os
import stat
import unicodedata
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_kit.errors import CourseError
from course_kit.lms import entries, unpack
from course_kit.lms.intake import collect
from course_kit.lms.owners import student_ids
from course_kit.lms.system import Owner


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (folder / name).mkdir()
        else:
            (folder / name).write_bytes(content)
    return folder


def contents(students):
    return {s.id: {u.name: u.path.read_bytes() for u in s.uploads} for s in students}


@pytest.fixture
def from_zip(tmp_path):
    def take(files):
        (tmp_path / "class.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
        return collect(tmp_path / "class.zip", tmp_path / "staging")

    return take


@pytest.fixture
def from_folder(tmp_path):
    return lambda files: collect(lay_out(tmp_path / "class", files), tmp_path / "staging")


@pytest.fixture(params=["zip", "unzipped", "zipped again", "ZIP in a folder", "wrapped twice"])
def download(request, from_zip, from_folder):
    """An LMS download, in each of the states in which an instructor may have it."""

    def under(prefix, files):
        return {prefix + name: content for name, content in files.items()}

    return {
        "zip": from_zip,
        "unzipped": lambda files: from_folder(
            files | {"Calificaciones.csv": b"", ".DS_Store": b""}
        ),
        "zipped again": lambda files: from_zip(under("Lab/", files) | under("__MACOSX/", files)),
        "ZIP in a folder": lambda files: from_folder({"Lab.zip": zipped(files), "w.csv": b""}),
        "wrapped twice": lambda files: from_folder(under("Lab/Lab/", files)),
    }[request.param]


def test_moodle_in_its_three_layouts_with_two_students_of_one_name(download):
    students = download(
        {
            "José Muñoz_11_assignsubmission_file/05.ipynb": b"a",
            "José Muñoz_11_assignsubmission_onlinetext/onlinetext.html": b"t",
            "José Muñoz_12_assignsubmission_file_/sub/05.ipynb": b"b",
            "Ana O'Higgins_13_assignsubmission_file_05_silhouette (1).ipynb": b"c",
        }
    )
    assert contents(students) == {
        "Ana O'Higgins_13": {"05_silhouette (1).ipynb": b"c"},
        "José Muñoz_11": {"05.ipynb": b"a", "onlinetext.html": b"t"},
        "José Muñoz_12": {"sub/05.ipynb": b"b"},
    }
    assert [(s.name, s.lms, s.lms_id) for s in students][1] == ("José Muñoz", "moodle", "11")
    assert not any(s.notes or s.refused for s in students)


def test_canvas(download):
    students = download(
        {
            "muñozjosé_501_9001_05_silhouette.ipynb": b"a",
            "muñozjosé_501_9002_01_hopkins-1.ipynb": b"b",
            "sotoana_LATE_502_9003_10_20_work.zip": zipped({"05.ipynb": b"c"}),
            "diazeva_503_text.html": b"d",
            "LATE_anon_a1B2c_9004_05.ipynb": b"e",
        }
    )
    assert contents(students) == {
        "anon_a1B2c": {"05.ipynb": b"e"},
        "diazeva_503": {"text.html": b"d"},
        "muñozjosé_501": {"05_silhouette.ipynb": b"a", "01_hopkins-1.ipynb": b"b"},
        "sotoana_502": {"10_20_work.zip/05.ipynb": b"c"},
    }
    assert [(s.lms_id, s.late) for s in students] == [
        ("", True),
        ("503", False),
        ("501", False),
        ("502", True),
    ]


@pytest.mark.parametrize(
    ("name", "student", "user", "file"),
    [
        ("grupo_3_503_9004_05_silhouette.ipynb", "grupo_3_503", "503", "05_silhouette.ipynb"),
        ("grupo_03_503_9004_a.ipynb", "grupo_03_503", "503", "a.ipynb"),
        ("grupo_3_LATE_503_9004_a.ipynb", "grupo_3_503", "503", "a.ipynb"),
        ("grupo_3_503_9004_2027_a.ipynb", "grupo_3_503", "503", "2027_a.ipynb"),
        ("grupo_3_503_text.html", "grupo_3_503", "503", "text.html"),
        ("los_3b_503_9004_a.ipynb", "los_3b_503", "503", "a.ipynb"),
        ("3_503_9004_a.ipynb", "3_503", "503", "a.ipynb"),
        ("late_503_9004_a.ipynb", "late_503", "503", "a.ipynb"),
        ("sotoana_503_9004_20123456_a.ipynb", "sotoana_503", "503", "20123456_a.ipynb"),
        ("sotoana_503_9004_text.html", "sotoana_503", "503", "text.html"),
        ("sotoana_7_9004_5_silueta.ipynb", "sotoana_7", "7", "5_silueta.ipynb"),
        ("शर्माप्रिया_503_9004_a.ipynb", "शर्माप्रिया_503", "503", "a.ipynb"),
        ("ศรีสุข_503_9004_a.ipynb", "ศรีสุข_503", "503", "a.ipynb"),
    ],
)
@pytest.mark.parametrize("others", [[], ["diazeva_3_8990_a.ipynb", "pazbo_504_9100_a.ipynb"]])
def test_canvas_names_with_numbers_and_in_any_script(from_zip, name, student, user, file, others):
    students = {s.id: s for s in from_zip(dict.fromkeys([name, *others], b""))}
    found = students[student]
    assert (found.lms_id, [upload.name for upload in found.uploads]) == (user, [file])
    assert (found.late, found.notes, len(students)) == ("LATE" in name, (), 1 + len(others))


@pytest.mark.parametrize(
    ("names", "users"),
    [
        (["equipo_101_503_9004_a", "andes_504_9005_a"], {"503", "504"}),
        ([f"equipo_10{n}_50{n}_900{n}_a" for n in range(3)], {"500", "501", "502"}),
        (["a_2027_503_9004_a", "b_2027_504_9005_a"], {"503", "504"}),
        (["ana_12_340_2027_a", "bo_13_341_a"], {"12", "13"}),
        (["ana_502_9003_20123456_a", "ana_503_9004_20123457_a"], {"502", "503"}),
        (["علی\u200cزاده_503_9004_a"], {"503"}),
    ],
)
def test_canvas_names_are_read_in_the_light_of_the_download(from_zip, names, users):
    assert {student.lms_id for student in from_zip(dict.fromkeys(names, b""))} == users


def test_moodle_groups(download):
    students = download(
        {
            "Grupo 3_12_assignsubmission_file/05.ipynb": b"a",
            "Default group_assignsubmission_file_05.ipynb": b"b",
        }
    )
    assert [(s.id, s.name, s.lms, s.lms_id, len(s.uploads)) for s in students] == [
        ("Default group", "Default group", "moodle", "", 1),
        ("Grupo 3_12", "Grupo 3", "moodle", "12", 1),
    ]


def test_blackboard_attempts_and_usernames_with_underscores(download):
    ana, eva = (
        "Lab_1_a_soto_attempt_2027-03-1{}-10-20-30",
        "Lab_1_a_diaz_attempt_2027-03-14-09-00-00",
    )
    students = download(
        {
            ana.format(4) + ".txt": "Name: Ana Sotó (a_soto)\r\nAssignment: Lab_1\r\n".encode(),
            ana.format(4) + "_05.ipynb": b"first",
            ana.format(5) + "_05.ipynb": b"second",
            eva + ".txt": "Nombre: Eva Díaz (a_diaz)\n".encode(),
        }
    )
    assert [(s.id, s.name, len(s.uploads)) for s in students] == [
        ("a_diaz", "Eva Díaz", 0),
        ("a_soto", "Ana Sotó", 2),
    ]
    assert {u.attempt: u.path.read_bytes() for u in students[1].uploads} == {
        datetime(2027, 3, 14, 10, 20, 30): b"first",
        datetime(2027, 3, 15, 10, 20, 30): b"second",
    }


def test_the_students_part_of_a_name_does_not_change_the_lms(from_zip):
    dated = "copy_of_2027-03-14-09-00-00_05.ipynb"
    canvas = ["ana_1_7_05.ipynb", "bo_2_8_05.ipynb", f"cy_3_9_{dated}"]
    assert contents(from_zip(dict.fromkeys(canvas, b"")))["cy_3"] == {dated: b""}
    blackboard = [f"Lab_1_2_{user}_intento_2027-03-14-09-00-00_05.ipynb" for user in ("ana", "bo")]
    assert [s.id for s in from_zip(dict.fromkeys(blackboard, b""))] == ["ana", "bo"]


def test_blackboard_without_receipts(from_zip):
    names = [f"Lab_1_{user}_attempt_2027-03-14-09-00-00_05.ipynb" for user in ("a_paz", "b_paz")]
    assert [s.id for s in from_zip(dict.fromkeys(names, b""))] == ["a_paz", "b_paz"]


PLAIN = {
    "ana/05.ipynb": b"a",
    "ana/helper.py": b"h",
    "ana/._05.ipynb": b"",
    "ana/.ipynb_checkpoints/05-checkpoint.ipynb": b"",
    "bo/work.ZIP": zipped({"w/05.ipynb": b"b", "__MACOSX/w/._05.ipynb": b"", "w/.DS_Store": b""}),
    "cy/": b"",
    "expected_points.csv": b"",
}
TAKEN = {
    "ana": {"05.ipynb": b"a", "helper.py": b"h"},
    "bo": {"work.ZIP/w/05.ipynb": b"b"},
    "cy": {},
}


def test_plain_folders_are_read_and_left_untouched(from_folder, tmp_path):
    assert contents(from_folder(PLAIN)) == TAKEN
    root = tmp_path / "class"
    after = {p.relative_to(root).as_posix(): p.read_bytes() for p in root.rglob("*") if p.is_file()}
    assert after | {"cy/": b""} == PLAIN


@pytest.mark.parametrize("wrapper", ["", "class/", "./"])
def test_a_zip_of_plain_folders(from_zip, wrapper):
    assert contents(from_zip({wrapper + name: data for name, data in PLAIN.items()})) == TAKEN


def test_a_class_of_one_is_not_taken_for_a_wrapper(from_folder, from_zip):
    assert [s.id for s in from_folder({"ana/a/01.ipynb": b"", "ana/b/05.ipynb": b""})] == ["ana"]
    assert [s.id for s in from_zip({"ana/05.ipynb": b"", "ana/old/05.ipynb": b""})] == ["ana"]


def test_a_file_named_like_a_classmates_stays_with_its_sender(from_zip):
    forged = "Bo_2_assignsubmission_file/05.ipynb"
    students = from_zip({f"Ana_1_assignsubmission_file/{forged}": b"a"})
    assert contents(students) == {"Ana_1": {forged: b"a"}}


def test_loose_files_are_graded_with_a_note(from_folder):
    students = from_folder({"ana/05.ipynb": b"a", "bo.ipynb.json": b"b", "cy_2027_05_s.ipynb": b""})
    assert [(s.id, s.lms, len(s.notes)) for s in students] == [
        ("ana", "", 0),
        ("bo", "", 1),
        ("cy_2027_05_s", "", 1),
    ]
    assert "bo.ipynb.json" in students[1].notes[0]


@pytest.mark.parametrize(
    "raw",
    ["Muñoz".encode(), unicodedata.normalize("NFD", "Muñoz").encode(), "Muñoz".encode("cp850")],
)
def test_accents_in_a_zip_that_does_not_declare_its_encoding(from_zip, raw):
    stand_in = "Q" * len(raw)
    data = zipped({f"{stand_in}_7_assignsubmission_file\\05.ipynb": b"a"})
    students = from_zip(data.replace(stand_in.encode(), raw))
    assert contents(students) == {"Muñoz_7": {"05.ipynb": b"a"}}


@given(st.sets(st.text(max_size=150) | st.sampled_from(["ana", "Ana", "a/b", "a?b", "a_b", ".."])))
def test_ids_are_distinct_folder_names(labels):
    ids = student_ids([Owner(label, label) for label in labels]).values()
    assert len({name.casefold() for name in ids}) == len(labels)
    for name in ids:
        assert name.isprintable() and 0 < len(name.encode()) < 120
        assert not name.startswith(".") and not set(name) & set("/\\*?[#%<>")


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"05.ipynb": b"deep"})


def damaged():
    return zipped({"05.ipynb": b"contents"}, zipfile.ZIP_STORED).replace(b"contents", b"CONTENTS")


def encrypted():
    data = bytearray(zipped({"05.ipynb": b"x"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("files", "name", "reason"),
    [
        ({"ana/../../escaped.ipynb": b"x"}, "escaped.ipynb", "outside"),
        ({"ana/w.zip": zipped({"../../escaped.ipynb": b"x"})}, "escaped.ipynb", "outside"),
        ({"ana/w.zip": zipped({"C:\\escaped.ipynb": b"x"})}, "escaped.ipynb", "outside"),
        ({link("ana/link.ipynb"): b"../bo/05.ipynb"}, "link.ipynb", "link"),
        ({"ana/w.zip": nested(3)}, "w.zip/inner.zip/inner.zip", "2 deep"),
        ({"ana/" + "d/" * 30 + "05.ipynb": b"x"}, "05.ipynb", "20 folders"),
        ({"ana/w.zip": nested(1)[:40]}, "w.zip", "damaged"),
        ({"ana/w.zip": b""}, "w.zip", "damaged"),
        ({"ana/w.zip": damaged()}, "w.zip/05.ipynb", "damaged"),
        ({"ana/w.zip": encrypted()}, "w.zip/05.ipynb", "password"),
        ({"ana/w.zip": zipped({"05.ipynb": b"x"}, zipfile.ZIP_BZIP2)}, "05.ipynb", "Deflate"),
        ({"ana/w.rar": b"Rar!"}, "w.rar", "only ZIP"),
        ({"ana/w.zip": zipped({f"{n}.py": b"" for n in range(1001)})}, "w.zip", "1,000 files"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_the_class_goes_on(
    from_zip, tmp_path, files, name, reason
):
    ana, bo = from_zip({"ana/01.ipynb": b"a", "bo/05.ipynb": b"b"} | files)
    assert contents([ana, bo]) == {"ana": {"01.ipynb": b"a"}, "bo": {"05.ipynb": b"b"}}
    (refusal,) = ana.refused
    assert name in refusal and reason in refusal
    assert not bo.refused and not list(tmp_path.rglob("escaped*"))


def test_escaping_paths_that_are_nobodys_are_still_named(from_zip, tmp_path):
    files = {
        "../one.ipynb": b"",
        f"{tmp_path}/two.txt": b"",
        "Lab/Bo_2_assignsubmission_file/a": b"",
    }
    nobody, bo = from_zip(files)
    assert (nobody.uploads, bo.id) == ((), "Bo_2")
    assert "../one.ipynb" in nobody.refused[0] and "two.txt" in nobody.refused[1]
    assert not (tmp_path / "two.txt").exists()


def test_sizes_are_refused_before_unpacking(from_zip, tmp_path, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_FILE_BYTES", unpack.MB)
    monkeypatch.setattr(unpack, "MAX_STUDENT_BYTES", 2 * unpack.MB)
    full = bytes(unpack.MB)
    ana, bo = from_zip({"ana/big": full + b"!", "bo/w.zip": zipped(dict.fromkeys("abc", full))})
    assert ana.refused == ("big was refused: it is larger than 1 MB.",)
    assert bo.refused == ("w.zip was refused: it takes the student past 2 MB unpacked.",)
    assert sum(p.stat().st_size for p in (tmp_path / "staging").rglob("*/*")) < 10_000


def test_a_zip_with_too_many_entries_is_not_indexed(from_zip, monkeypatch):
    monkeypatch.setattr(entries, "MAX_ZIP_ENTRIES", 3)
    assert len(from_zip({f"{name}/05.ipynb": b"" for name in "abc"})) == 3
    with pytest.raises(CourseError, match="more than 3 entries"):
        from_zip({f"{name}/05.ipynb": b"" for name in "abcd"})


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_on_disk_are_not_followed(tmp_path):
    root = lay_out(tmp_path / "class", {"ana/05.ipynb": b"a", "bo/": b""})
    (root / "bo/05.ipynb").symlink_to(root / "ana/05.ipynb")
    (root / "cy").symlink_to(root / "ana")
    os.mkfifo(root / "bo/pipe.ipynb")
    students = collect(root, tmp_path / "staging")
    assert [(s.id, len(s.uploads), len(s.refused)) for s in students] == [
        ("ana", 1, 0),
        ("bo", 0, 2),
        ("cy", 0, 1),
    ]


def test_the_grading_folder_is_not_a_student(tmp_path):
    lay_out(tmp_path, {"ana/05.ipynb": b"", "out/gradebook.db": b""})
    assert [s.id for s in collect(tmp_path, tmp_path / "out/staging")] == ["ana"]


def test_a_whole_download_does_not_pass_for_one_student(from_folder):
    files = {f"{who}_assignsubmission_file/05.ipynb": b"" for who in ("Ana_1", "Bo_2")}
    ana, bo, lab = from_folder(files | {"Lab.zip": zipped(files)})
    assert [len(student.uploads) for student in (ana, bo, lab)] == [1, 1, 0]
    assert "Lab.zip was refused: it is a whole class's" in lab.refused[0]


def test_sources_that_hold_no_class(from_zip, from_folder, tmp_path):
    with pytest.raises(CourseError, match="does not exist"):
        collect(tmp_path / "typo", tmp_path / "staging")
    with pytest.raises(CourseError, match="no submissions"):
        from_folder({"grades.csv": b""})
    with pytest.raises(CourseError, match="not a ZIP"):
        from_zip(b"<html>Please log in</html>")


def test_no_id_is_the_name_of_a_device_of_windows():
    labels = ["aux", "Con.", "NUL.ipynb", "com1", "Constanza"]
    ids = student_ids([Owner(label, label) for label in labels]).values()
    assert [id.split("-")[0] for id in ids] == ["_aux", "_Con", "_NUL.ipynb", "_com1", "Constanza"]
