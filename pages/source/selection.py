"""From a table and its settings to training and test rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from fitscope.core import prepare, truth
from fitscope.core.datasets import Dataset
from fitscope.core.drawing import Drawing
from fitscope.core.errors import InputError
from fitscope.core.inputs import Floats, Labels
from fitscope.core.plane import Plane, Window, plane_for, telling_axes
from fitscope.core.prepare import Prepared, Suggestion
from fitscope.pages.source import loading
from fitscope.pages.source.datasets import Absent, BuiltIn
from fitscope.pages.source.loading import Source
from fitscope.pages.state.calls import Calls
from fitscope.pages.state.parameters import ON_PAGE, as_options
from fitscope.pages.state.settings import Settings

T = TypeVar("T")
_ARRAYS = ("y", "x", "scaled", "raw")


@dataclass(frozen=True)
class Needs:
    """What a page asks of its data. Without a `task`, the data decides it.

    `scaling` says when scaling can change the page's numbers: the order of neighbours, for one, depends on it
    only if there are several features. A page with folds uses the seed whatever the split.
    """

    task: str | None = None
    scaling: Literal["always", "several features", "never"] = "always"
    split: str | None = None
    has_folds: bool = False
    draws_rows: bool = True
    advises_scaling: bool = True


@dataclass(frozen=True)
class Truth:
    """A known distribution, for a model that has its features in some `order`."""

    distribution: truth.Distribution
    order: list[int]

    @property
    def points(self) -> Floats:
        """The rows about which to ask a model for its true error."""
        return self.distribution.points[:, self.order]

    def error(self, predicted: Labels) -> Any:
        return self.distribution.error(predicted)

    def best(self, x: Floats) -> Floats:
        """The true function at x, or each class's probability."""
        known = self.distribution
        return known.function(x) if isinstance(known, truth.Regression) else known.posterior(x[:, self.order])


class TargetUnsettled(InputError):
    """The visitor must say what to predict, and the message says why. `guess` is the column to offer."""

    def __init__(self, message: str, guess: str | None, task: str | None = None) -> None:
        super().__init__(message)
        self.guess = guess
        self.task = task  # the task that the data set has, where that is not the page's


@dataclass(frozen=True)
class Selection:
    """Prepared rows. `recipe` holds the arguments of `prepare`, which with the table decide every number."""

    source: Source
    needs: Needs
    recipe: dict[str, Any]
    data: Prepared

    @property
    def settings(self) -> Settings:
        return self.source.settings

    @property
    def calls(self) -> Calls:
        return self.source.calls

    @property
    def rows(self) -> int:
        return sum(len(part) for part in self.data.parts.values())

    def truth(self) -> Truth | None:
        """The distribution that generated the rows, if it is known and the model sees all of it."""
        source, names = self.source, list(self.source.frame.columns[:-1])
        defaults = _built_in_defaults(source, self.data.target)
        if not (defaults and defaults.generator and sorted(self.data.features) == names):
            return None
        distribution = truth.of(source.dataset.id, self.settings.used["noise"].value)
        assert distribution
        return Truth(distribution, [names.index(name) for name in self.data.features])

    @property
    def is_random(self) -> bool:
        """Whether another seed gives other training rows."""
        return not self.source.drawing and "seed" in self.settings.used

    def with_settings(self, **changed: object) -> "Selection":
        """The same choices but for some. Its settings are its own, apart from any visitor's."""
        dataset, settings = self.source.dataset, self.settings.resolved(**changed)
        assert not isinstance(dataset, Absent)
        source = loading.load(settings, dataset, self.calls.cache)
        return select(replace(source, others=self.source.others), self.needs)

    def with_seed(self, seed: int) -> "Selection":
        """The same choices on another sample."""
        return self.with_settings(seed=seed, earlier=None, pin=None)

    def keep(self, parts: tuple[object, ...], compute: Callable[[], T]) -> T:
        """Cache work that depends on nothing but these rows and `parts`."""
        return self.calls.keep((self.calls.key_of(self.data), *parts), compute)

    def plane(self) -> Plane:
        """Where the rows are drawn. With more than two features, the settings say on which two, or how."""
        data, settings, drawing = self.data, self.settings, self.source.drawing
        axes, on_components = None, False
        if len(data.features) > 2 and data.task == "classification" and "picture" in ON_PAGE[settings.page]:
            on_components = settings.get("picture") == "projection"
            axes = (0, 1) if on_components else self._slice_axes()
        window, classes = (drawing.window, drawing.classes) if drawing else (self._usual_window(), ())
        options = {"shows_distance": self.needs.scaling != "never", "on_components": on_components}
        plane = self.keep(("plane", axes, options), lambda: plane_for(data, axes, window, classes, **options))
        zoom = settings.get("zoom") if "zoom" in ON_PAGE[settings.page] else None
        return plane.zoomed(zoom) if zoom else plane

    def _slice_axes(self) -> tuple[int, int]:
        names = self.data.features
        first, second = (names[axis] for axis in self.keep(("axes",), lambda: telling_axes(self.data)))
        across = self.settings.get("across", options=as_options(*names), default=first)
        others = as_options(*(name for name in names if name != across))
        up = self.settings.get("up", options=others, default=first if second == across else second)
        return names.index(across), names.index(up)

    def _usual_window(self) -> Window | None:
        """Every sample of a generated set starts from its default sample's window, so the axes hold still."""
        dataset = self.source.dataset
        if (
            not (isinstance(dataset, BuiltIn) and dataset.defaults.generator)
            or self.settings.used["seed"].is_default
        ):
            return None
        return self.with_seed(dataset.defaults.seed).plane().window

    def with_features(self, features: list[str]) -> "Selection":
        return _prepared(self.source, self.needs, self.recipe | {"features": features})

    def draft(self, drawing: Drawing) -> "Selection":
        """The same choices, on a drawing in mid-drag."""
        kept = {name: self.recipe[name] for name in ("scaling", "sample") if name in self.recipe}
        return _prepared(loading.draft(self.source, drawing), self.needs, drawing.recipe | kept)


def select(source: Source, needs: Needs) -> Selection:
    """Read the settings that prepare a table, with the table's own suggestions as their defaults."""
    settings, dataset = source.settings, source.dataset
    recipe: dict[str, Any]
    if source.drawing:
        recipe, scaling = source.drawing.recipe, "none"
        is_one_number = len(recipe["features"]) == 1
        if needs.task not in (None, source.drawing.task):
            raise InputError(
                f"This drawing is for {source.drawing.task}. Choose other data, or another page."
            )
    else:
        suggestion = _suggestion_for_target(source)
        recipe = {"task": _task(source, suggestion, needs)}
        recipe |= _columns(source, suggestion) | _split(source, suggestion, needs)
        scaling = dataset.defaults.scaling if isinstance(dataset, BuiltIn) else suggestion.scaling
        is_one_number = [suggestion.columns[name].numeric for name in recipe["features"]] == [True]
    if (sample := settings.get("sample")) is not None:
        recipe["sample"] = sample
    if recipe.get("split") == "random" or sample or needs.has_folds:
        recipe["seed"] = settings.get(
            "seed", default=dataset.defaults.seed if isinstance(dataset, BuiltIn) else 0
        )
    is_unaffected = needs.scaling == "never" or (needs.scaling == "several features" and is_one_number)
    recipe["scaling"] = "none" if is_unaffected else settings.get("scaling", default=scaling)
    return _prepared(source, needs, recipe)


def suggest(source: Source, target: str | None = None) -> Suggestion:
    """What the table says of itself, with the target that its files or its makers name."""
    if isinstance(source.dataset, BuiltIn):
        target = target or source.frame.columns[-1]
    elif source.assembly:
        target = target or source.assembly.target
    return source.calls.run("suggestion", prepare.suggest, source.frame, test=source.test, target=target)


def _prepared(source: Source, needs: Needs, recipe: dict[str, Any]) -> Selection:
    test = {} if source.test is None else {"test": source.test}
    data = source.calls.run("data", prepare.prepare, source.frame, **test, **recipe)
    parts = ("train", "test") if data.test else ("train",)
    source.calls.define_attributes(data, ["scale", *(f"{part}.{name}" for part in parts for name in _ARRAYS)])
    return Selection(source, needs, recipe, data)


def _built_in_defaults(source: Source, target: str) -> Dataset | None:
    """What a built-in set says of its task, features and truth, which holds only for its own target."""
    is_own_target = not source.drawing and target == source.frame.columns[-1]
    return source.dataset.defaults if isinstance(source.dataset, BuiltIn) and is_own_target else None


def _suggestion_for_target(source: Source) -> Suggestion:
    settings, suggestion = source.settings, suggest(source)
    target = settings.get("target", options=as_options(*suggestion.columns), default=suggestion.target)
    if not (suggestion.target_is_sure or settings.is_given("target")):
        raise TargetUnsettled("The table does not settle it. This is the best guess.", target)
    return suggestion if target == suggestion.target else suggest(source, target)


def _task(source: Source, suggestion: Suggestion, needs: Needs) -> str:
    """The data set's task, which is the same on every page. A page for the other task has to ask."""
    settings, target = source.settings, suggestion.target
    usual = (_built_in_defaults(source, target) or suggestion).task
    column = suggestion.columns[target]
    impossible = [] if column.numeric else ["regression"]
    if column.numeric and not column.can_be_class and column.distinct > 1:
        impossible = ["classification"]
    tasks = settings.options("task", *impossible)
    # Naming a target on a method's page says what it is to be, and two columns leave nothing else to predict.
    page_decides = needs.task in tasks and (settings.is_given("target") or len(suggestion.columns) == 2)
    task: str = settings.get("task", options=tasks, default=needs.task if page_decides else usual)
    if needs.task not in (None, task):
        has, wanted = (
            ("holds classes", "a quantity") if task == "classification" else ("is a quantity", "classes")
        )
        guess = target if needs.task in tasks else _best_for(needs.task, suggestion)
        raise TargetUnsettled(f"The target “{target}” {has}, but this page predicts {wanted}.", guess, task)
    return task


def _best_for(task: str | None, suggestion: Suggestion) -> str | None:
    """Another column that could serve a task. Two columns leave none."""
    suited = (
        name
        for name in reversed(suggestion.features)
        if (
            suggestion.columns[name].numeric
            if task == "regression"
            else suggestion.columns[name].can_be_class
        )
    )
    return next(suited, None) if len(suggestion.columns) > 2 else None


def _columns(source: Source, suggestion: Suggestion) -> dict[str, Any]:
    settings, target = source.settings, suggestion.target
    defaults = _built_in_defaults(source, target)
    # The target keeps its place among the chosen features, for when it is one again.
    features = settings.get(
        "features",
        options=tuple(name for name in suggestion.columns if name != target),
        set_aside=target,
        default=list((defaults and defaults.features) or suggestion.features),
    )
    recipe = {"target": target, "features": features}
    if codes := settings.get("missing_codes"):
        recipe["missing_codes"] = list(codes)
    if codes or source.test is not None or any(suggestion.columns[name].missing for name in features):
        recipe["missing"] = settings.get("missing")
    return recipe


def _split(source: Source, suggestion: Suggestion, needs: Needs) -> dict[str, Any]:
    if source.test is not None and suggestion.in_test(suggestion.target):
        return {}
    settings, dataset, rows = source.settings, source.dataset, len(source.frame)
    options = settings.options("split", "column")
    if suggestion.split_column:
        options["column"] = f"As the column “{suggestion.split_column}” says"
    usual = dataset.defaults.split if isinstance(dataset, BuiltIn) else suggestion.split
    recipe = {"split": settings.get("split", options=options, default=needs.split or usual)}
    if recipe["split"] == "random":
        recipe["test_share"] = settings.get("test") / 100
        if "keep_copies_together" in settings.given:
            recipe["keep_copies_together"] = settings.get("keep_copies_together")
    elif recipe["split"] == "first":
        recipe["train_rows"] = settings.get("first", high=rows, default=max(1, round(0.7 * rows)))
    return recipe
