"""Keeping who a student is from the marker, until the marker asks."""

import re
import unicodedata
from functools import lru_cache
from pathlib import PurePosixPath

from ..grade.work import Work
from ..i18n import _
from .desk import MarkingDesk

MIN_WORD, MIN_ID = 3, 6  # Anything shorter could be part of any answer.
EDGE = r"(?<![^\W_]){}(?![^\W_])"


class StudentNames:
    def __init__(self, desk: MarkingDesk, shown: bool) -> None:
        self.desk, self.shown = desk, shown

    def label(self, student: str) -> str:
        if self.shown and student in self.desk.roster:
            return self.desk.roster[student].student.name
        return _("Student {number}", number=self.desk.numbers.get(student, "?"))

    def hide(self, text: str, work: Work) -> str:
        """Put the student's number in place of their name, their ids and their files' names."""
        if self.shown:
            return text
        student, mask = work.standing.student, f"[#{self.desk.numbers[work.student]}]"
        for name, _path in work.files:
            if name in text and "." in name and name != work.notebook("submitted").name:
                text = text.replace(name, mask + PurePosixPath(name).suffix[:6])
        pattern = _identity(student.name, student.id, work.record.typed_id)
        for match in reversed(list(pattern.finditer(_folded(text)))):
            text = text[: match.start()] + mask + text[match.end() :]
        return text


def _folded(text: str) -> str:
    """Without accents, and with every letter in its place."""
    return re.sub(r"[^\0-\x7f]", lambda letter: unicodedata.normalize("NFD", letter[0])[0], text)


@lru_cache(maxsize=4096)
def _identity(name: str, id: str, typed_id: str) -> re.Pattern[str]:
    """Two words of the name together, since one alone may be any word; or an id, however typed."""
    words = [word for word in re.findall(r"[^\W\d_]+", _folded(name)) if len(word) >= MIN_WORD]
    word, options = f"(?:{'|'.join(words)})", []
    for text in (id, typed_id):
        letters = re.findall(r"[^\W_]", _folded(text))
        if len(letters) >= MIN_ID and any(map(str.isdigit, letters)):
            options.append(r"[ ._-]?".join(letters))
    if typed_id:
        options.append(f"""(?<=["']){re.escape(_folded(typed_id))}(?=["'])""")
    if words[1:] or (words and name.isalpha()):
        options.append(rf"{word}(?:[ ,._-]{{0,2}}{word})+" if words[1:] else word)
    return re.compile(EDGE.format(f"(?:{'|'.join(options) or '(?!)'})"), re.IGNORECASE)
