"""Every lesson's exercises. A module here lists its `EXERCISES` and, optionally, a `DRILL`."""

from importlib import import_module
from pkgutil import iter_modules

from ..model import Drill, Exercise

_modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]

EXERCISES: dict[str, Exercise] = {e.id: e for module in _modules for e in module.EXERCISES}
DRILLS: dict[str, Drill] = {m.DRILL.measure: m.DRILL for m in _modules if hasattr(m, "DRILL")}
