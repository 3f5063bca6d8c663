import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.svm import SVC

from core import progress, svm
from core.errors import InputError, TimeLimitError, TooLargeError
from core.svm import limits

RBF, CUBIC = svm.Kernel("rbf"), svm.Kernel("polynomial")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: svm.solve_dual([1, 2], [0, 0]), "two classes"),
        (lambda: svm.solve_primal([1, 2, 3], [0, 1, 2]), "y has 3"),
        (lambda: svm.solve_dual([1, np.nan], [0, 1]), "row 2"),
        (lambda: svm.solve_dual([1, 2], [0, 1], 0), "C must be a positive"),
        (lambda: svm.fit([1, 2], [0, 1], np.nan), "C must be a positive"),
        (lambda: svm.fit([1, 2], [0, 1], 1, "rbf"), "must be a Kernel"),
        (lambda: svm.solve_dual([1, 2], [0, 1], RBF), "C must be a positive"),
        (lambda: svm.solve_primal([1, 2], [0, 1], True), "C must be a positive"),
        (lambda: svm.sweep([1, 2], [0, 1], [1, 10]), "pairs of C and a kernel"),
        (lambda: svm.sweep([1, 2], [0, 1], [(RBF, 1)]), "C must be a positive"),
        (lambda: svm.certify([1, 2], [0, 1], svm.fit([1, 2], [0, 1])), "it is a Machine"),
        (lambda: svm.certify([1, 2], [0, 1], svm.solve_primal([1, 2], [0, 1])), "result of svm.solve_dual"),
        (lambda: svm.fit(range(200), range(200), 1), "19,900 machines"),
        (lambda: svm.fit([-1e300, 1e300], [0, 1], 1), "Standardise"),
        (lambda: svm.fit([-1.7e308, 1.7e308], [0, 1], 1), "Standardise"),
        (lambda: svm.fit([0, 1e-300], [0, 1]), "Standardise"),
        (lambda: svm.fit([-1e300, 1e300], [0, 1], 1, CUBIC), "Standardise"),
        (lambda: svm.fit(np.eye(2, 40) * 1e300, [0, 1], 1, CUBIC), "Standardise"),
        (lambda: svm.fit([0, 1], [0, 1], 1, CUBIC).predict([1e300]), "overflows"),
        (lambda: svm.fit([0, 1], [0, 1]).predict([[1, 2]]), "as many features"),
        (lambda: svm.fit([0, 1], [0, 1]).grid_codes([0], [0]), "2 features"),
        (lambda: svm.Kernel("sigmoid"), "one of"),
        (lambda: svm.Kernel("rbf", gamma=0), "gamma"),
        (lambda: svm.Kernel("polynomial", degree=0), "degree"),
        (lambda: svm.Kernel("polynomial", coef0=-1), "coef0"),
    ],
)
def test_bad_input_gets_a_plain_message(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_huge_values_are_fine_where_they_do_no_harm():
    assert svm.solve_dual([(0, 1e300), (2, 1e300)], [0, 1]).w.tolist() == pytest.approx([1, 0])
    x = [-1.7e308, 1e300, 1.7e308]
    assert svm.fit(x, [0, 1, 0], 10, RBF).predict(x).tolist() == [0, 1, 0]


@pytest.mark.parametrize("kernel", [None, CUBIC, RBF])
def test_identical_rows_predict_the_commoner_class(kernel):
    dual = svm.solve_dual(np.ones((5, 2)), [0, 1, 1, 1, 0], 1, kernel)
    assert dual.margin == np.inf
    assert dual.surface([0, 3], [1]) == pytest.approx(np.ones((1, 2)))


def test_running_out_of_time_gives_a_message(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 0)
    with pytest.raises(TimeLimitError, match="not solved within"):
        svm.solve_dual([0, 1], [0, 1])
    with pytest.raises(TimeLimitError, match="not solved within"):
        svm.sweep([0, 1], [0, 1], [(1, RBF)] * 2)


def test_waiting_costs_a_solve_none_of_its_time(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 0.2)
    with limits.time_limit():
        time.sleep(0.25)
        progress.report(0)


def test_a_kernel_takes_its_most_rows_in_little_memory_and_refuses_more():
    x, y = make_moons(svm.MAX_KERNEL_ROWS + 1, noise=0.15, random_state=0)
    with pytest.raises(TooLargeError, match="20,001") as info:
        svm.solve_dual(x, y, 1, RBF)
    assert info.value.max_rows == 20_000
    tracemalloc.start()
    dual = svm.solve_dual(x[1:], y[1:], 1, RBF)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6
    assert np.mean(dual.predict(x[:2000]) == y[:2000]) > 0.98


@pytest.mark.parametrize(("rows", "kernel"), [(500, None), (500, RBF), (4500, RBF)])
def test_one_fit_reports_its_progress_and_stops_when_the_listener_raises(rows, kernel):
    x, y = make_moons(rows, noise=0.3, random_state=0)
    fractions = []
    with progress.listening(fractions.append):
        svm.fit(x, y, 10, kernel)
    assert fractions == sorted(fractions)
    assert (len(fractions) > 3, fractions[0] < 1, fractions[-1]) == (True, True, 1)
    with progress.listening(sys.exit), pytest.raises(SystemExit):
        svm.fit(x, y, 10, kernel)


def test_warming_up_leaves_no_loop_to_compile():
    code = """
from core import svm
from core.svm import rbf
from core.svm.fast import active_set, smo
loops = [rbf.gram, rbf.add_weighted_sum, smo._steps]
loops += [active_set._append, active_set._rounds, active_set.add_product]
svm.warm_up()
print(*(len(loop.signatures) for loop in loops))
x = [(i % 7, i % 5) for i in range(30)]
svm.fit(x, [0, 1, 1] * 10, 9, svm.Kernel("rbf", gamma=1)).grid_codes([0], [1])
print(*(len(loop.signatures) for loop in loops))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True)
    assert printed.split() == ["1"] * 12


def test_default_gamma_is_scikit_learns():
    x, y = make_moons(30, random_state=0)
    assert svm.default_gamma(x) == pytest.approx(SVC().fit(x, y)._gamma)
    assert svm.default_gamma(np.full((3, 2), 0.1)) == 1
    assert 0 < svm.default_gamma(x * 1e300) < svm.default_gamma(x * 1e-300) < np.inf


def test_importing_and_a_linear_fit_load_neither_cvxpy_nor_numba():
    code = "import sys; from core import svm; svm.fit([0, 1], [0, 1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True)
    assert {"cvxpy", "numba", "numpy"} & set(loaded.split()) == {"numpy"}
