"""Every message that a student can read has its Spanish, and the catalogue has nothing else."""

from collections import Counter
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from course_lib.i18n import LOCALE, _, catalogue, get_language, language


@pytest.fixture(scope="module")
def used():
    methods = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
    found = extract_from_dir(LOCALE.parent, methods, keywords={"_": None, "N_": None})
    return {message: path for path, _line, message, *_rest in found}


def placeholders(text):
    return {(name, spec, kind) for _text, name, spec, kind in Formatter().parse(text) if name}


def test_no_message_is_missing(used):
    assert {text: path for text, path in used.items() if text not in catalogue("es")} == {}


def test_no_translation_is_left_over(used):
    assert sorted(set(catalogue("es")) - set(used)) == []


def test_translations_keep_their_placeholders():
    pairs = catalogue("es").items()
    assert [en for en, es in pairs if placeholders(en) != placeholders(es)] == []


def test_each_message_is_translated_once():
    counts = Counter()
    for path in LOCALE.glob("es/*.po"):
        with path.open("rb") as file:
            counts.update(message.id for message in read_po(file) if message.id)
    assert [text for text, count in counts.items() if count > 1] == []


def test_language_is_restored_and_checked():
    with language("es"):
        assert _("Correct") == "Correcto"
    assert get_language() == "en"
    with pytest.raises(ValueError, match="'fr'"), language("fr"):
        pass
