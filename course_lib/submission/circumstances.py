"""Errors that the student may never have seen, because they come from how the code now runs."""

import re

from .code import names
from .kernel import Reply
from .reading import entry

KINDS = (
    *("ImportError", "ModuleNotFoundError", "OSError", "FileNotFoundError", "PermissionError"),
    *("EOFError", "MemoryError", "UsageError", "SystemExit"),
)
_UNDEFINED = re.compile(r"NameError: name '(\w+)'")


def by_circumstance(reply: Reply, later: list[str]) -> bool:
    """Whether the code lacked something here, or a name from one of the `later` cells."""
    if undefined := _UNDEFINED.match(reply.text("error")):
        return any(undefined[1] in names(cell).binds | names(cell).imports for cell in later)
    return bool(reply.stopped) or reply.raised(*KINDS)


def call_errors(reply: Reply) -> dict[str, Reply]:
    """By kind, the errors that a student's function raised when a check called it."""
    errors = {}
    for result in entry(reply.data.get("observation"), "results", list):
        if kind := entry(result, "error", str):
            error = f"{kind}: {entry(result, 'text', str)}"
            errors[kind] = Reply({"error": error, "kinds": [kind]})
    return errors
