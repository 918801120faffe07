"""Names that Windows can give to a file, for a grading folder may be on any system's disk."""

import re

_FORBIDDEN = re.compile(r'[\\:*?"<>|]|[. ](?=/|$)')
_DEVICE = re.compile(r"(^|/)(?=(con|prn|aux|nul|(com|lpt)[\d¹²³]) *([./]|$))", re.IGNORECASE)


def portable(path: str) -> str:
    """A relative path, with `_` in place of what Windows refuses and before its devices' names.

    >>> portable("a: b./aux.py"), portable("data/auxiliar.py")
    ('a_ b_/_aux.py', 'data/auxiliar.py')
    """
    return _DEVICE.sub(r"\1_", _FORBIDDEN.sub("_", path))
