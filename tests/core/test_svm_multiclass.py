import numpy as np
import pytest
from sklearn.datasets import load_iris, make_blobs, make_moons

from core import first_alone, progress, svm
from core.errors import NotSeparableError, SolveError
from tests.oracles import svm as oracle

X, Y = make_blobs(160, centers=4, cluster_std=3, random_state=0)
XS, YS = np.linspace(-12, 12, 61), np.linspace(-8, 16, 53)
NODES = np.array([(a, b) for b in YS for a in XS])
KERNELS = [None, svm.Kernel("polynomial", gamma=0.05), svm.Kernel("rbf", gamma=0.1)]


@pytest.mark.parametrize("kernel", KERNELS)
def test_votes_and_their_ties_match_scikit_learn(kernel):
    machine, model = svm.fit(X, Y, 1, kernel), oracle.libsvm(X, Y, 1, kernel, break_ties=True)
    assert machine.support.tolist() == sorted(model.support_)
    assert machine.predict(NODES).tolist() == model.predict(NODES).tolist()
    assert machine.grid_codes(XS, YS).ravel().tolist() == model.predict(NODES).tolist()
    assert (oracle.libsvm(X, Y, 1, kernel).predict(NODES) != model.predict(NODES)).any()  # ties do occur


@pytest.mark.parametrize("kernel", KERNELS)
def test_each_pair_is_the_dual_on_its_own_rows(kernel):
    for (i, j), pair in svm.fit(X, Y, 1, kernel).pairs.items():
        assert pair.rows.tolist() == np.flatnonzero(np.isin(Y, [i, j])).tolist()
        assert pair.solution.alpha == pytest.approx(
            svm.solve_dual(X[pair.rows], Y[pair.rows], 1, kernel).alpha
        )
        assert pair.solution.surface(XS, YS).ravel() == pytest.approx(pair.solution.decision_function(NODES))


def test_an_inseparable_pair_is_named_with_rows_of_the_whole_table():
    x, codes = load_iris(return_X_y=True)
    with pytest.raises(NotSeparableError, match="b against c") as info:
        svm.fit(x, np.array(["a", "b", "c"])[codes])
    overlap = info.value.overlap
    assert (overlap.weights * (codes[overlap.rows] == 1)) @ x[overlap.rows] == pytest.approx(overlap.point)


@pytest.mark.parametrize("order", [1, -1])
def test_a_sweep_equals_separate_fits(order):
    x, y = make_moons(90, noise=0.3, random_state=0)
    steps = np.logspace(-3, 3, 7)[::order]
    settings = [(c, kernel) for kernel in KERNELS for c in steps]
    settings += [(1, svm.Kernel("rbf", gamma=gamma)) for gamma in steps]
    for setting, machine in zip(settings, svm.sweep(x, y, settings), strict=True):
        warm, cold = machine.pairs[0, 1].solution, svm.fit(x, y, *setting).pairs[0, 1].solution
        assert warm.support.tolist() == cold.support.tolist()
        assert warm.decision_function(x) == pytest.approx(cold.decision_function(x), abs=1e-6)


@pytest.mark.parametrize("seconds", [0, np.inf])
def test_a_sweep_goes_on_past_a_setting_without_an_answer(monkeypatch, seconds):
    monkeypatch.setattr(first_alone, "SECONDS_WORTH_A_THREAD", seconds)
    fractions = []
    with progress.listening(fractions.append):
        failed, solved = svm.sweep(X, Y, [(None, None), (1, None)])
    assert isinstance(failed, SolveError)
    assert "not separable" in str(failed)
    assert len(solved.pairs) == 6
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
