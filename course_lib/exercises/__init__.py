"""Exercises: their checks, hints, personal data and practice problems."""

from .drills import practice
from .lessons import EXERCISES
from .session import check, hint, my_data, progress, start
from .sheets import Sheet
from .variants import normalize_id
from .verdict import Verdict

__all__ = [
    "EXERCISES",
    "Sheet",
    "Verdict",
    "check",
    "hint",
    "my_data",
    "normalize_id",
    "practice",
    "progress",
    "start",
]
