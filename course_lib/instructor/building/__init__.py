"""From the one source of each lesson to its masters and student notebooks."""

from .build import build, stale_files

__all__ = ["build", "stale_files"]
