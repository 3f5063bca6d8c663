"""What a result offers: columns by name, the rule for the boundary, a short repr, and no way to change it."""

import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from sklearn.datasets import load_iris

from core import svm
from core.errors import InputError
from tests.oracles import svm as oracle

X, Y = load_iris(return_X_y=True, as_frame=True)
REVERSED = X[X.columns[::-1]]
TWO = Y < 2


@pytest.mark.parametrize("kernel", [None, svm.Kernel("rbf")])
def test_machines_match_columns_by_name(kernel):
    expected = oracle.libsvm(X, Y, 1, kernel).predict(X).tolist()
    for machine in (svm.fit(X, Y, 1, kernel), *svm.sweep(X, Y, [(1, kernel)])):
        assert machine.predict(REVERSED.assign(note="unused")).tolist() == expected
        assert machine.pairs[0, 1].solution.predict(REVERSED[TWO]).tolist() == Y[TWO].tolist()
        with pytest.raises(InputError, match="no column 'sepal length"):
            machine.predict(X.iloc[:, 1:])


@pytest.mark.parametrize("solve", [svm.solve_primal, svm.solve_dual])
def test_solutions_match_columns_by_name(solve):
    expected = oracle.libsvm(X[TWO], Y[TWO], 1).decision_function(X)
    solution = solve(X[TWO], Y[TWO], 1)
    for rows in (REVERSED, X.to_numpy()):
        assert solution.decision_function(rows) == pytest.approx(expected, abs=1e-4)


def test_the_certificate_and_the_closest_points_match_columns_by_name():
    dual = svm.solve_dual(X[TWO], Y[TWO])
    assert svm.certify(REVERSED[TWO], Y[TWO], dual).holds
    assert not svm.certify(REVERSED[TWO].to_numpy(), Y[TWO], dual).holds
    negative, positive = svm.closest_points(REVERSED[TWO], Y[TWO], dual)
    assert positive - negative == pytest.approx(2 * dual.w / (dual.w @ dual.w))


def test_the_boundary_belongs_to_the_first_class_on_a_grid_too():
    machine = svm.fit([(0.1, 0), (0.7, 0)], ["a", "b"])
    solution, xs = machine.pairs[0, 1].solution, [0.3, 0.4, 0.5]
    assert solution.class_codes(np.array([-1, 0, 1e-16, 1e-9])).tolist() == [0, 0, 0, 1]
    assert solution.class_codes(solution.surface(xs, [0])).tolist() == [[0, 0, 1]]
    assert machine.grid_codes(xs, [0]).tolist() == [[0, 0, 1]]


def test_reprs_are_short_and_show_b():
    assert "w=[1], b=-11," in repr(svm.solve_primal([10, 12], [0, 1]))
    assert "w=[1], b=-11, support=[0, 1]" in repr(svm.fit([10, 12], [0, 1]))
    machine = svm.fit(X, Y, 0.01, svm.Kernel("rbf"))
    pair = machine.pairs[1, 2]
    proof = svm.certify(X[Y > 0], Y[Y > 0], pair.solution)
    assert all(len(repr(result)) < 330 for result in (machine, pair, pair.solution, proof))


def test_a_machine_of_two_classes_has_w_b_and_decision_values():
    machine, model = svm.fit(X[TWO], Y[TWO], 1), oracle.libsvm(X[TWO], Y[TWO], 1)
    assert [*machine.w, machine.b] == pytest.approx([*model.coef_[0], *model.intercept_], abs=1e-4)
    assert machine.decision_function(REVERSED) == pytest.approx(model.decision_function(X), abs=1e-4)
    with pytest.raises(InputError, match=r"3 classes.*pairs\[i, j\].solution.b"):
        _ = svm.fit(X, Y, 1).b


@pytest.mark.parametrize("kernel", [None, svm.Kernel("rbf")])
def test_results_are_equal_if_their_numbers_are(kernel):
    def results(c):
        dual = svm.solve_dual(X[TWO], Y[TWO], c, kernel)
        return svm.fit(X, Y, c, kernel), dual, svm.certify(X[TWO], Y[TWO], dual)

    for first, again, other in zip(results(1), results(1), results(0.01), strict=True):
        assert first == again
        assert first not in (other, None, svm.solve_dual(X[TWO], Y[TWO]))


def test_results_cannot_be_changed_but_can_be_pickled():
    machine = svm.fit(X, Y, 1)
    solution = machine.pairs[0, 1].solution
    for array in (solution.w, solution.alpha, machine.classes):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(FrozenInstanceError):
        solution.c = 2
    with pytest.raises(TypeError):
        machine.pairs[0, 1] = None
    assert pickle.loads(pickle.dumps(machine)).predict(REVERSED).tolist() == machine.predict(X).tolist()
