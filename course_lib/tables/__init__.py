"""Read a table as people save it: `cells` reads, `layout` finds the table, `columns` types it."""

from .load import load_table
from .problems import TableError

__all__ = ["TableError", "load_table"]
