"""Every method that can be compared. To add one, write a file in this folder that makes a `Method`."""

import pkgutil
from importlib import import_module

from ..errors import InputError
from ..inputs import check_choice
from .method import Job, Method, Setting

__all__ = ["METHODS", "Job", "Method", "Setting", "named", "suitable"]


def _in_this_folder() -> tuple[Method, ...]:
    modules = [import_module(f".{file.name}", __name__) for file in pkgutil.iter_modules(__path__)]
    found = {item for module in modules for item in vars(module).values() if isinstance(item, Method)}
    return tuple(sorted(found, key=lambda method: (method.position, method.name, method.task)))


METHODS = _in_this_folder()


def named(task: str, name: str, **options: object) -> Method:
    """The method for `task` with this name, and with `options`, such as k-NN's `y_tie`, set."""
    offered = {method.name: method for method in _for_task(task)}
    check_choice(name, "The method", list(offered))
    _check_options(options, [offered[name]])
    return offered[name].with_options(options)


def suitable(task: str, rows: int, features: int, classes: int = 0, **options: object) -> list[Method]:
    """The methods for `task` that accept a table of this size, the baseline first.

    Each of `options` is set on the methods that have it.
    """
    _check_options(options, list(METHODS))
    return [m.with_options(options) for m in _for_task(task) if m.suits(rows, features, classes)]


def _for_task(task: str) -> list[Method]:
    check_choice(task, "task", ("classification", "regression"))
    return [method for method in METHODS if method.task == task]


def _check_options(options: dict[str, object], methods: list[Method]) -> None:
    known = sorted({name for method in methods for name in method.options})
    if unknown := [name for name in options if name not in known]:
        raise InputError(
            f"There is no option {unknown[0]!r} here. The options are: {', '.join(known) or 'none'}."
        )
