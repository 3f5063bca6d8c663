"""Any number of classes, one against one, for one setting or many."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import progress
from ..errors import InputError, NotSeparableError, SolveError, TimeLimitError
from ..inputs import Floats, Ints, Labels, as_labels, as_matrix, column_names, encode_classes
from . import fast
from .kernels import Kernel
from .limits import MAX_CLASSES, Deadline, TwoClasses, check_setting
from .model import DualSolution, Result

Setting = tuple[float | None, Kernel | None]


@dataclass(frozen=True, repr=False)
class Pair(Result):
    """One class against another. `rows` index the whole x; the solution's alphas follow their order."""

    rows: Ints
    solution: DualSolution
    _shown = "rows solution"


@dataclass(frozen=True, repr=False)
class Machine(Result):
    """`pairs[i, j]`, for i < j, has class i as -1 and class j as +1.

    Each pair casts one vote. A level vote goes to the leader whose decision values add up highest,
    and then to the class that sorts first.
    """

    classes: Labels
    pairs: Mapping[tuple[int, int], Pair]
    _shown = "classes support"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "pairs", MappingProxyType(dict(self.pairs)))

    def __reduce__(self) -> tuple[Any, ...]:  # a read-only mapping cannot be pickled or copied
        return Machine, (self.classes, dict(self.pairs))

    @property
    def support(self) -> Ints:
        """The rows that are a support vector of any pair."""
        return np.unique(np.concatenate([pair.rows[pair.solution.support] for pair in self.pairs.values()]))

    def predict(self, x: ArrayLike) -> Labels:
        points = as_matrix(x, columns=self.pairs[0, 1].solution.columns)
        return self.classes[self._vote(lambda solution: solution.decision_function(points))]

    def grid_codes(self, xs: ArrayLike, ys: ArrayLike) -> Ints:
        """Indices into `classes` on the grid of xs by ys, shape (len(ys), len(xs))."""
        return self._vote(lambda solution: solution.surface(xs, ys))

    def _vote(self, evaluate: Callable[[DualSolution], Floats]) -> Ints:
        if len(self.classes) == 2:
            solution = self.pairs[0, 1].solution
            return solution.class_codes(evaluate(solution)).astype(np.intp)
        votes: list[Any] = [0] * len(self.classes)
        totals: list[Any] = [0.0] * len(self.classes)
        for (i, j), pair in self.pairs.items():
            values = evaluate(pair.solution)
            for_j = pair.solution.class_codes(values)
            votes[i], votes[j] = votes[i] + 1 - for_j, votes[j] + for_j
            totals[i], totals[j] = totals[i] - values, totals[j] + values
        return np.where(votes == np.max(votes, axis=0), totals, -np.inf).argmax(axis=0)


def fit(x: ArrayLike, y: ArrayLike, c: float | None = None, kernel: Kernel | None = None) -> Machine:
    """The same answers as `solve_dual` gives for each pair of classes, from the fast solver."""
    (result,) = _fit_each(x, y, [(c, kernel)])
    if isinstance(result, InputError):
        raise result
    return result


def sweep(x: ArrayLike, y: ArrayLike, settings: Iterable[Setting]) -> list[Machine | SolveError]:
    """`fit` for each (C, kernel), each starting from the last, within the time limit of one call.

    A setting with no answer gives a `SolveError` in its place, also where a hard margin is impossible.
    Running out of time says nothing about a setting, so it raises `TimeLimitError`.
    """
    try:
        settings = [(c, kernel) for c, kernel in settings]
    except (TypeError, ValueError):
        raise InputError("settings must be pairs of C and a kernel, as in [(1, None), (10, None)].") from None
    results = _fit_each(x, y, settings)
    return [item if isinstance(item, Machine | SolveError) else SolveError(str(item)) for item in results]


def _fit_each(x: ArrayLike, y: ArrayLike, settings: list[Setting]) -> list[Machine | InputError]:
    points = as_matrix(x)
    classes, codes = encode_classes(as_labels(y, rows=len(points)))
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"The SVM takes at most {MAX_CLASSES} classes, but y has {len(classes):,}, which one against one "
            f"would be {len(classes) * (len(classes) - 1) // 2:,} machines. Merge classes, or use k-NN."
        )
    for c, kernel in settings:
        check_setting(len(points), c, kernel)
    deadline, keys = Deadline(), list(combinations(range(len(classes)), 2))
    results: list[dict[tuple[int, int], Pair] | InputError] = [{} for _ in settings]
    for number, (i, j) in enumerate(keys):
        rows = np.flatnonzero((codes == i) | (codes == j))
        chosen, signs = points if len(keys) == 1 else points[rows], np.where(codes[rows] == j, 1.0, -1.0)
        solver = fast.Solver(TwoClasses(chosen, signs, classes[[i, j]], rows, column_names(x)), deadline)
        for place, pairs in enumerate(results):
            if isinstance(pairs, InputError):
                continue
            try:
                with progress.step(number * len(settings) + place, len(keys) * len(settings)):
                    pairs[i, j] = Pair(rows, solver.solve(*settings[place]))
            except NotSeparableError as error:
                which = f"{classes[i]} against {classes[j]}: " if len(keys) > 1 else ""
                results[place] = NotSeparableError(f"{which}{error}", error.overlap)
            except TimeLimitError:
                raise
            except SolveError as error:
                results[place] = error
    return [pairs if isinstance(pairs, InputError) else Machine(classes, pairs) for pairs in results]
