"""The error that commands report without a traceback."""

import sys

LONGEST_ON_WINDOWS = 247  # Characters in the path of a folder, unless long paths are turned on.


class CourseError(Exception):
    """Something the user can put right; the message names the cause and what to do."""


def cause(error: OSError) -> str:
    """What the system said, and what to do where its words mislead."""
    said = f"{(error.strerror or str(error)).rstrip('.')}."
    if isinstance(error, PermissionError):
        return f"{said} If it is open in Excel or another program, close it and run again."
    if sys.platform == "win32" and len(str(error.filename)) > LONGEST_ON_WINDOWS:
        return f"{said} The path may be too long for Windows: use a folder such as C:\\course."
    return said
