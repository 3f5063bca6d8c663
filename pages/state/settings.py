"""The values that the parameters have on one page."""

from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass, replace
from typing import Any

from fitscope.core.errors import InputError
from fitscope.pages.charts.scene import Slider
from fitscope.pages.state.kinds import Choice, Number, Parameter, Query, written
from fitscope.pages.state.parameters import AUTOMATIC, ON_PAGE


@dataclass(frozen=True)
class Setting:
    """A parameter, narrowed to the data at hand, and the value that it has."""

    parameter: Parameter
    value: Any

    @property
    def is_default(self) -> bool:
        return bool(self.value == self.parameter.nearest(self.parameter.default))


class Settings:
    """Reads the values that were `given` as a link's text, and notes in `used` what each came to.

    Controls, the link, captions and cache keys are all made from `used`, so they cannot disagree with what
    was computed. `corrected` names the given values that could not be used as they were. A page may set
    `suggested` values, which stand in for those that were not given, and are in its link like given ones.
    """

    def __init__(self, page: str, given: MutableMapping[str, list[str]] | None = None) -> None:
        self.page = page
        self.given = {} if given is None else given
        self.used: dict[str, Setting] = {}
        self.corrected: Query = {}
        self.suggested: Query = {}

    @classmethod
    def of(cls, page: str, **values: object) -> "Settings":
        """Settings from keywords, such as `Settings.of("knn", k=7)`."""
        settings = cls(page)
        for name, value in values.items():
            if name not in ON_PAGE[page]:
                raise InputError(f"/{page} has no parameter {name!r}. It has {', '.join(ON_PAGE[page])}.")
            settings.put(name, value)
        return settings

    def get(self, name: str, **narrowed: Any) -> Any:
        """The given value, or else the default, within the limits. `narrowed` overrides the table's."""
        parameter = replace(ON_PAGE[self.page][name], **narrowed)
        self.corrected.pop(name, None)
        value = parameter.nearest(parameter.default)
        if (texts := self.given.get(name, self.suggested.get(name))) is not None:
            try:
                wanted = parameter.parse(texts)
                value = parameter.nearest(wanted)
                is_exact = value == wanted
            except ValueError:
                is_exact = False
            if not is_exact and name in self.given:
                self.corrected[name] = texts
        self.used[name] = Setting(parameter.including(value), value)
        return value

    def is_given(self, name: str) -> bool:
        """Whether a setting that has been read has its value from the visitor, not from a default."""
        return name in self.given and name not in self.corrected

    def put(self, name: str, value: object) -> None:
        """Give a value, or with None return to the default."""
        if value is None:
            self.given.pop(name, None)
        else:
            self.given[name] = written(value)

    def put_all(self, values: Mapping[str, object]) -> None:
        for name, value in values.items():
            self.put(name, value)

    def options(self, name: str, *left_out: str) -> dict[str, str]:
        """The table's options for a choice, without those that do not apply."""
        parameter = ON_PAGE[self.page][name]
        assert isinstance(parameter, Choice)
        return {value: wording for value, wording in parameter.options.items() if value not in left_out}

    def slider(self, name: str, *, plays: bool = True) -> Slider:
        """A setting that has been read, as steps that the live chart can follow."""
        parameter, value = self.used[name].parameter, self.used[name].value
        if isinstance(parameter, Choice):
            return Slider(
                name, tuple(parameter.options.values()), list(parameter.options).index(value), plays
            )
        assert isinstance(parameter, Number)
        declared = ON_PAGE[self.page][name]
        assert isinstance(declared, Number)
        steps = range(int(declared.low), int(parameter.high) + 1)
        return Slider(
            name, tuple(map(str, steps)), steps.index(value), plays, steps.index(int(parameter.low))
        )

    def resolved(self, **changed: object) -> "Settings":
        """Settings of their own that give every value used here, but for those `changed`."""
        values = {name: setting.value for name, setting in self.used.items()} | changed
        return Settings(
            self.page, {name: written(value) for name, value in values.items() if value is not None}
        )

    def link(self) -> Query:
        """Every used setting that differs from its default, in the table's order."""
        return {
            name: written(setting.value)
            for name, setting in self._used_in_order().items()
            if not setting.is_default or (setting.parameter.pinned and self.is_given(name))
        }

    def described(self) -> dict[str, tuple[str, str]]:
        """The label and the value of every used setting that decides a number, by its name."""
        return {
            name: (setting.parameter.label, setting.parameter.shown(setting.value))
            for name, setting in self._used_in_order().items()
            if setting.parameter.affects == "numbers" and setting.value not in (None, AUTOMATIC)
        }

    def picture_key(self, *left_out: str) -> tuple[object, ...]:
        """What a picture depends on, for a cache key."""
        return tuple(
            (name, setting.value)
            for name, setting in self._used_in_order().items()
            if setting.parameter.affects != "layout" and name not in left_out
        )

    def _used_in_order(self) -> dict[str, Setting]:
        return {name: self.used[name] for name in ON_PAGE[self.page] if name in self.used}
