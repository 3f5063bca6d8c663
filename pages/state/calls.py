"""Calls into `core`. A view states each call once, and it is run, cached and written into a script.

Users' text enters a script only through `repr`, so it stays a string.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, is_dataclass
from operator import attrgetter
from typing import ParamSpec, TypeVar

from fitscope.pages.state.cache import Cache, digest

P = ParamSpec("P")
T = TypeVar("T")
LINE_LENGTH = 100
_ALIASES = {"numpy": "np", "pandas": "pd"}


@dataclass(frozen=True)
class Code:
    """How a script gets a value: an `expression`, after some `statements`. `key` stands for its contents."""

    expression: str
    key: str
    statements: tuple[str, ...] = ()
    imports: frozenset[str] = frozenset()


class Calls:
    """Remembers the code behind each result, so that a later call can take the result as an argument."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self._keys_in_use: set[str] = set()
        # By id, with the value itself, which keeps that id from being given to another.
        self._known: dict[int, tuple[object, Code]] = {}

    def run(self, variable: str, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`function(*args, **kwargs)`, which a script assigns to `variable`."""
        module = _core_module(function)
        name = f"{module}.{function.__name__}"
        labels = [*[""] * len(args), *(f"{keyword}=" for keyword in kwargs)]
        parts = [self._code(value) for value in (*args, *kwargs.values())]
        key = digest(name, labels, [part.key for part in parts])
        result = self.keep((key,), lambda: function(*args, **kwargs))
        arguments = [label + part.expression for label, part in zip(labels, parts, strict=True)]
        call = f"{variable} = {name}({', '.join(arguments)})"
        if len(call) > LINE_LENGTH:
            call = "\n".join([f"{variable} = {name}(", *(f"    {text}," for text in arguments), ")"])
        own = Code(variable, key, (call,), frozenset({module}))
        self._known[id(result)] = result, _joined(variable, key, [*parts, own])
        return result

    def keep(self, parts: tuple[object, ...], compute: Callable[[], T]) -> T:
        """Cache work that no script repeats, such as a picture. `parts` are all that it depends on."""
        key = digest(*parts)
        self._keys_in_use.add(key)
        return self.cache.get(key, compute, self._keys_in_use)

    def define(self, value: object, code: Code) -> None:
        """Say how a script gets a value that no call made, such as an uploaded file."""
        self._known[id(value)] = value, code

    def define_attributes(self, owner: object, paths: Iterable[str]) -> None:
        """Let a result's attributes, such as `train.x`, be arguments too."""
        code = self._code(owner)
        for path in paths:
            value = attrgetter(path)(owner)
            if value is not None:
                self._known.setdefault(
                    id(value), (value, _joined(f"{code.expression}.{path}", f"{code.key}.{path}", [code]))
                )

    def key_of(self, value: object) -> str:
        return self._code(value).key

    def script(self, results: Iterable[object], printing: str) -> str:
        """A script that repeats the calls behind `results`, and ends with the lines of `printing`."""
        code = _joined("", "", [self._code(result) for result in results])
        imports = code.imports | set(re.findall(r"[ (](metrics|tables)\.", printing))
        imports |= {"pandas"} if " pd." in printing else set()
        modules = sorted(imports - set(_ALIASES))
        header = ['"""Prints the numbers of a Fitscope page. Run it beside any files that it names."""\n']
        header += [f"import {name} as {alias}" for name, alias in _ALIASES.items() if name in imports]
        header.append(f"from fitscope.core import {', '.join(modules)}\n")
        return "\n".join([*header, *code.statements, "", printing.strip(), ""])

    def _code(self, value: object) -> Code:
        if value is None or type(value) in (bool, int, float, str):
            return Code(repr(value), repr(value))
        if id(value) in self._known:
            return self._known[id(value)][1]
        if isinstance(value, dict):
            parts = [self._code(item) for item in value.values()]
            items = ", ".join(f"{name!r}: {part.expression}" for name, part in zip(value, parts, strict=True))
            return _joined(f"{{{items}}}", digest(list(value), [part.key for part in parts]), parts)
        if isinstance(value, list | tuple):
            parts = [self._code(item) for item in value]
            items = ", ".join(part.expression for part in parts)
            text = f"({items})" if isinstance(value, tuple) and len(value) > 1 else f"[{items}]"
            return _joined(text, digest([part.key for part in parts]), parts)
        if is_dataclass(value):
            module = _core_module(type(value))
            return Code(f"{module}.{value!r}", repr(value), imports=frozenset({module}))
        raise TypeError(f"A script has no way to get this {type(value).__name__}. Define it first.")


def keywords(options: Mapping[str, object]) -> str:
    """Plain values as further arguments of a call in a script."""
    return "".join(f", {name}={value!r}" for name, value in options.items())


def _core_module(member: object) -> str:
    """The public module of `fitscope.core` that offers a function or a class."""
    return member.__module__.split(".")[2]


def _joined(expression: str, key: str, parts: list[Code]) -> Code:
    statements = dict.fromkeys(statement for part in parts for statement in part.statements)
    return Code(expression, key, tuple(statements), frozenset().union(*(part.imports for part in parts)))
