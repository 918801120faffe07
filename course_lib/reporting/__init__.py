"""The one-page report: `selection` picks the data, `gaps` decides, `reading` and `page` tell."""

from .analysis import Report, report

__all__ = ["Report", "report"]
