"""A lesson's questions, model answers and rubrics, from the masters in the grading folder."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..i18n import LANGUAGES
from ..nbgrader_api.layout import notebook_path
from ..rubric import RubricItem, split_rubric
from ..students import Criterion

MARKER = re.compile(r"(?m)^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?")
SCHEME = re.compile(r"(?ms)^[^\n]*BEGIN MARK SCHEME.*?END MARK SCHEME[^\n]*")


@dataclass(frozen=True)
class WrittenQuestion:
    prompt: str = ""  # Markdown.
    model: str = ""
    rubric: list[RubricItem] = field(default_factory=list)
    is_code: bool = False
    is_task: bool = False  # Its answer has no cell, and may be anywhere in the notebook.
    attachments: dict[str, Any] = field(default_factory=dict)  # The prompt's pictures.

    def criteria(self, met: list[int] | None) -> tuple[Criterion, ...]:
        """`met` holds number keys, and is None if the rubric was not used."""
        items = enumerate(self.rubric, 1) if met is not None else ()
        return tuple(Criterion(item.text, item.points, key in (met or ())) for key, item in items)

    def met(self, criteria: tuple[Criterion, ...]) -> list[int] | None:
        """The number keys of a mark, unless it was made without this very rubric."""
        keys = [key for key, criterion in enumerate(criteria, 1) if criterion.met]
        return keys if criteria and criteria == self.criteria(keys) else None


def cells_of(path: Path) -> list[dict[str, Any]]:
    """Of a notebook that the kit wrote, each with its `source` as text and its grade `id`."""
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    for cell in cells:
        cell["source"] = "".join(cell["source"])
        cell["id"] = cell["metadata"].get("nbgrader", {}).get("grade_id")
    return cells


class WrittenQuestions:
    def __init__(self, out: Path) -> None:
        self.out = out
        self._read: dict[tuple[Path, int], dict[str, WrittenQuestion]] = {}

    def master(self, lesson: str, lang: str) -> Path:
        """An older grading folder has the master in one language only."""
        kept = (notebook_path(self.out / "masters" / x, lesson) for x in (lang, *LANGUAGES))
        return next(filter(Path.exists, kept), notebook_path(self.out / "source", lesson))

    def get(self, lesson: str, exercise: str, lang: str) -> WrittenQuestion:
        path = self.master(lesson, lang)
        key = path, path.stat().st_mtime_ns if path.exists() else 0
        if key not in self._read:
            self._read[key] = _questions(cells_of(path))
        return self._read[key].get(exercise, WrittenQuestion())


def _questions(cells: list[dict[str, Any]]) -> dict[str, WrittenQuestion]:
    """A question is the text above its answer. A task is its own."""
    questions, prompt = {}, ""
    pictures: dict[str, Any] = {}
    for cell in cells:
        flags, source = cell["metadata"].get("nbgrader", {}), cell["source"]
        is_code, is_task = cell["cell_type"] == "code", bool(flags.get("task"))
        if is_task:
            prompt, source = SCHEME.sub("", source), "\n".join(SCHEME.findall(source))
        if is_task or (flags.get("solution") and flags.get("grade")):
            model, rubric = split_rubric(MARKER.sub("", source))
            questions[cell["id"]] = WrittenQuestion(
                prompt, model, rubric, is_code, is_task, pictures
            )
        elif not is_code:
            prompt, pictures = source, cell.get("attachments", {})
    return questions
