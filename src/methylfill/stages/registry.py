"""Every stage: the `STAGE` of each file in commands/, and `run`, which is composed of them."""

from importlib import import_module
from pkgutil import iter_modules

from methylfill.stages import commands
from methylfill.stages.run import compose
from methylfill.stages.stage import Stage

_modules = (import_module(f"{commands.__name__}.{module.name}") for module in iter_modules(commands.__path__))
_single: list[Stage] = sorted((module.STAGE for module in _modules), key=lambda stage: (stage.order, stage.name))

STAGES = {stage.name: stage for stage in (compose(_single), *_single)}
