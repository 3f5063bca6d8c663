"""Any number of classes, one against one, for one setting or many."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, groupby, product
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import first_alone, progress
from ..errors import InputError, NotSeparableError, SolveError, TimeLimitError
from ..inputs import Floats, Ints, Labels, as_labels, as_matrix, column_names, encode_classes
from . import fast
from .kernels import Kernel
from .limits import MAX_CLASSES, TwoClasses, check_setting, time_limit
from .model import DualSolution, ReadOnlyResult

Setting = tuple[float | None, Kernel | None]


@dataclass(frozen=True, repr=False, eq=False)
class Pair(ReadOnlyResult):
    """One class against another. `rows` index the whole x; the solution's alphas follow their order."""

    rows: Ints
    solution: DualSolution


@dataclass(frozen=True, repr=False, eq=False)
class Machine(ReadOnlyResult):
    """`pairs[i, j]`, for i < j, has class i as -1 and class j as +1.

    Each pair casts one vote. A level vote goes to the leader whose decision values add up highest,
    and then to the class that sorts first.
    """

    classes: Labels
    pairs: Mapping[tuple[int, int], Pair]

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "pairs", MappingProxyType(dict(self.pairs)))

    def __reduce__(self) -> tuple[Any, ...]:  # a read-only mapping cannot be pickled or copied
        return Machine, (self.classes, dict(self.pairs))

    def __repr__(self) -> str:
        return self._showing("classes w b support" if len(self.classes) == 2 else "classes support")

    @property
    def w(self) -> Floats | None:
        """For two classes. None for a non-linear kernel."""
        return self._only_solution("w").w

    @property
    def b(self) -> float:
        """For two classes."""
        return self._only_solution("b").b

    def decision_function(self, x: ArrayLike) -> Floats:
        """For two classes: f(x) for each row, positive on the side of `classes[1]`."""
        return self._only_solution("decision_function").decision_function(x)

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

    def _only_solution(self, name: str) -> DualSolution:
        if len(self.classes) > 2:
            raise InputError(
                f"With {len(self.classes)} classes, each pair of classes has its own {name}. "
                f"For classes i < j, use .pairs[i, j].solution.{name}."
            )
        return self.pairs[0, 1].solution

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


def warm_up() -> None:
    """Load or compile the kernel solver's loops now, so that no later call waits for that."""
    x = np.linspace(0, 1, 20)
    # Ill-conditioned, so that SMO cannot finish alone.
    fit(x, np.arange(20) % 2, 1e4, Kernel("rbf")).predict(x)


@time_limit()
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
    keys, columns = list(combinations(range(len(classes)), 2)), column_names(x)
    runs = [list(run) for _, run in groupby(range(len(settings)), key=lambda place: settings[place][1])]
    results: list[dict[tuple[int, int], Pair | InputError]] = [{} for _ in settings]

    def solve_run(task: tuple[tuple[int, int], list[int]]) -> None:
        """One pair of classes, at consecutive settings that share a kernel."""
        (i, j), places = task
        rows = np.flatnonzero((codes == i) | (codes == j))
        chosen, signs = points if len(keys) == 1 else points[rows], np.where(codes[rows] == j, 1.0, -1.0)
        solver = fast.Solver(
            TwoClasses(chosen, signs, classes[[i, j]], rows, columns), settings[places[0]][1]
        )
        for number, place in enumerate(places):
            pairs = results[place]
            if any(key < (i, j) and isinstance(pair, InputError) for key, pair in pairs.copy().items()):
                continue
            try:
                with progress.step(number, len(places)):
                    pairs[i, j] = Pair(rows, solver.solve(settings[place][0]))
            except NotSeparableError as error:
                which = f"{classes[i]} against {classes[j]}: " if len(keys) > 1 else ""
                pairs[i, j] = NotSeparableError(f"{which}{error}", error.overlap)
            except TimeLimitError:
                raise
            except SolveError as error:
                pairs[i, j] = error

    first_alone.map(solve_run, list(product(keys, runs)))
    return [_machine(classes, pairs) for pairs in results]


def _machine(classes: Labels, outcomes: Mapping[tuple[int, int], Pair | InputError]) -> Machine | InputError:
    """The machine, or the error of the first pair that has one."""
    pairs = {}
    for key, outcome in sorted(outcomes.items()):
        if isinstance(outcome, InputError):
            return outcome
        pairs[key] = outcome
    return Machine(classes, pairs)
