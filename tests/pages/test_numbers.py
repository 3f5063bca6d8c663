"""What the pages show, against scikit-learn, NumPy and the sheets' published answers."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from core import datasets, prepare, svm, validation
from tests.pages.visitor import Visitor, value


def split(name, task="classification", **options):
    seed = datasets.DATASETS[name].seed
    return prepare.prepare(datasets.load(name), task, seed=seed, **options)


def wrong(model, x, y):
    return f"{np.sum(model.predict(x) != y)} of {len(y)} wrong"


def grid_of(regions):
    x0, x1, y0, y1 = regions["window"]
    columns = regions["columns"]
    across, up = np.meshgrid(
        np.linspace(x0, x1, columns), np.linspace(y0, y1, len(regions["codes"]) // columns)
    )
    return np.column_stack([across.ravel(), up.ravel()])


@pytest.mark.parametrize(("metric", "norm"), [("manhattan", 1), ("chebyshev", np.inf)])
def test_other_distances_follow_the_tie_rule(metric, norm):
    x, y, x_test, y_test = split("moons").arrays()
    thousandths = np.rint(1000 * x_test)[:, None] - np.rint(1000 * x)
    nearest = np.argsort(np.linalg.norm(thousandths, norm, axis=2), axis=1, kind="stable")[:, :9]
    errors = np.sum((y[nearest].sum(axis=1) > 4) != y_test)
    chart = Visitor(f"knn?data=moons&k=9&metric={metric}").chart
    assert chart.headlines()["Test error"][1] == f"{errors} of 90 wrong"


def test_knn_headlines_regions_and_mistakes():
    x, y, x_test, y_test = split("moons").arrays()
    visitor = Visitor("knn?data=moons&k=9&tab=left_out")
    model = KNeighborsClassifier(9).fit(x, y)
    left_out = cross_val_predict(model, x, y, cv=LeaveOneOut()) != y
    cards = visitor.chart.headlines()
    assert cards["Training error"] == (f"{1 - model.score(x, y):.1%}", wrong(model, x, y))
    assert cards["Test error"][1] == wrong(model, x_test, y_test)
    assert cards["Leave-one-out error"][1] == f"{left_out.sum()} of 210 wrong"
    assert cards["Always guessing class 0"][1] == f"{np.sum(y_test != 0)} of 90 wrong"
    assert [int(row[0]) for row in visitor.tables[0][1:]] == split("moons").train.rows[left_out].tolist()
    (regions,) = visitor.chart.marks("regions")
    assert np.array_equal(regions["codes"], model.predict(grid_of(regions)))


def test_tied_regions_are_where_the_vote_is_level_and_go_to_y_tie():
    x, y, x_test, _ = split("moons").arrays()
    chart = Visitor("knn?data=moons&k=4").chart
    model = KNeighborsClassifier(4).fit(x, y)
    for tie in (0, 1):
        (regions,) = chart.marks("regions", y_tie=tie)
        level = model.predict_proba(grid_of(regions))[:, 0] == 0.5
        assert level.any()
        assert np.array_equal(regions["codes"] >= 128, level)
        assert set(regions["codes"][level]) == {128 + tie}
    counts = [np.sum(model.predict_proba(rows)[:, 0] == 0.5) for rows in (x, x_test)]
    assert f"tied for {counts[0]} training rows and {counts[1]} test rows" in chart.sentences()


def test_a_slice_is_the_full_model_with_the_other_features_at_their_medians():
    data = split("iris")
    visitor = Visitor("knn?data=iris&k=1&across=sepal_width_cm&up=petal_length_cm")
    (regions,) = visitor.chart.marks("regions")
    rows = np.tile(np.median(data.train.x, axis=0), (len(regions["codes"]), 1))
    rows[:, 1:3] = grid_of(regions)
    expected = KNeighborsClassifier(1).fit(data.train.x, data.train.y).predict(rows)
    assert np.mean(data.classes[regions["codes"] % 128] != expected) < 1e-3
    assert "slice" in visitor.chart.panels["fit"]["title"]


def test_confusion_precision_recall_and_roc():
    x, y, x_test, y_test = split("moons").arrays()
    model = KNeighborsClassifier(7).fit(x, y)
    visitor, predicted = Visitor("knn?data=moons&k=7&tab=confusion&positive=0"), model.predict(x_test)
    assert [list(map(int, row[1:])) for row in visitor.tables[0][1:]] == metrics.confusion_matrix(
        y_test, predicted
    ).tolist()
    assert f"Precision {metrics.precision_score(y_test, predicted, pos_label=0):.1%}" in visitor.text
    assert f"Recall {metrics.recall_score(y_test, predicted, pos_label=0):.1%}" in visitor.text
    area = metrics.roc_auc_score(y_test, model.predict_proba(x_test)[:, 1])
    assert visitor.charts[1].panels["roc"]["title"].endswith(f"{area:.3f}")
    visitor.app.session_state["wrong_rows"] = True
    listed = [int(row[0]) for row in visitor.run().tables[1][1:]]
    assert listed == split("moons").test.rows[predicted != y_test].tolist()


def test_a_verdict_names_the_setting_with_the_least_leave_one_out_error():
    x, y = split("sine", "regression").arrays()[:2]
    models = [make_pipeline(PolynomialFeatures(degree), LinearRegression()) for degree in range(9)]
    errors = [metrics.mean_squared_error(y, cross_val_predict(m, x, y, cv=LeaveOneOut())) for m in models]
    chart, best = Visitor("regression?data=sine&model=polynomial&degree_max=8").chart, np.argmin(errors)
    assert f"Degree 1 underfits: the more flexible degree {best} does better" in chart.sentences(degree=1)
    assert f"Degree {best} is a good choice: no other degree does better" in chart.sentences(degree=best)


def test_two_more_wrong_rows_near_no_errors_are_not_called_overfitting():
    x, y = split("row_of_three").arrays()[:2]
    wrong_by_degree = []
    for degree in (4, 5):
        model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression())
        scores = cross_val_predict(model, x, 1.0 * (y[:, None] == np.unique(y)), cv=LeaveOneOut())
        wrong_by_degree.append(np.sum(np.unique(y)[scores.argmax(axis=1)] != y))
    assert wrong_by_degree == [1, 3]
    assert (
        "Degree 5 is a good choice" in Visitor("least_squares?data=row_of_three&degree=5").chart.sentences()
    )


def test_every_masked_class_is_named():
    x = np.random.default_rng(0).normal(np.repeat([-1, -0.2, 0.2, 1], 60), 0.02)
    table = "x,label\n" + "".join(f"{place:.3f},{'abcd'[row // 60]}\n" for row, place in enumerate(x))
    link = "least_squares?data=upload&file=row.csv&target=label&split=none"
    said = Visitor(link).upload({"row.csv": table}, "needed").chart.sentences()
    assert "Class b is masked" in said
    assert "So is c." in said


def test_no_setting_is_called_good_on_labels_that_are_noise():
    rows = np.random.default_rng(0).random((200, 3))
    table = "a,b,label\n" + "".join(f"{a:.3f},{b:.3f},{'xy'[int(c > 0.8)]}\n" for a, b, c in rows)
    chart = Visitor("knn").upload({"noise.csv": table}).chart
    assert all("No k does clearly better than guessing" in chart.sentences(k=step) for step in (0, 4, 30))


def test_the_neighbours_of_a_point_are_listed_joined_and_circled_in_scaled_units(exact_marks):
    data = split("penguins", features=["bill_length_mm", "bill_depth_mm"], scaling="standard")
    scaler = StandardScaler().fit(data.train.x)
    model = KNeighborsClassifier(3).fit(scaler.transform(data.train.x), data.train.y)
    (distances,), (indices,) = model.kneighbors(scaler.transform([[44.03, 17.01]]))
    visitor = Visitor("knn?data=penguins&k=3&tab=why&point=44.03,17.01")
    rows = visitor.tables[0][1:]
    assert [int(row[1]) for row in rows] == data.train.rows[indices].tolist()
    assert [value(row[2]) for row in rows] == pytest.approx(distances, rel=1e-5)
    (circle,), (rings,) = visitor.chart.marks("reach"), visitor.chart.marks("neighbours")
    reach = (np.column_stack([circle["x"], circle["y"]]) - [44.03, 17.01]) / scaler.scale_
    assert np.linalg.norm(reach, axis=1) == pytest.approx(distances[-1])
    assert np.array_equal(rings["x"], data.train.x[indices, 0])
    assert f"the prediction is {model.predict(scaler.transform([[44.03, 17.01]]))[0]}" in visitor.text
    votes = (
        KNeighborsClassifier(15)
        .fit(scaler.transform(data.train.x), data.train.y)
        .predict_proba(scaler.transform([[44.03, 17.01]]))
    )
    assert f"{15 * votes.max():.0f} for class {data.classes[votes.argmax()]}" in visitor.chart.sentences(k=14)


def test_polynomial_fit_errors_equation_and_r_squared(exact_marks):
    x, y, x_test, y_test = split("sine", "regression").arrays()
    coefficients = np.polyfit(x[:, 0], y, 4)
    visitor = Visitor("regression?data=sine&model=polynomial&degree=4&tab=equation&residuals=1")
    predicted = np.polyval(coefficients, x_test[:, 0])
    assert value(visitor.chart.headlines()["Test error"][0]) == pytest.approx(
        metrics.mean_squared_error(y_test, predicted), rel=1e-3
    )
    assert [value(row[1]) for row in visitor.tables[0][1:]] == pytest.approx(coefficients, rel=1e-9)
    (line,), (sticks,) = visitor.chart.marks("degree"), visitor.chart.marks("residuals")
    assert line["y"] == pytest.approx(np.polyval(coefficients, line["x"]))
    assert sticks["y"][0::3] - sticks["y"][1::3] == pytest.approx(y - np.polyval(coefficients, x[:, 0]))
    visitor.set("tab", "residuals")
    assert value(visitor.tables[0][1][-1]) == pytest.approx(metrics.r2_score(y_test, predicted), rel=1e-3)
    assert visitor.charts[1].trace("Polynomial", "test")["y"] == pytest.approx(y_test - predicted)


def test_an_exploding_test_error_goes_on_a_log_axis_that_keeps_the_minimum_legible():
    chart = Visitor("regression?data=sine&model=polynomial").chart
    axis, test = chart.figure("degree")["layout"]["yaxis"], chart.trace("degree", "test")["y"]
    assert test.max() > 1e6 * test.min()
    assert axis["type"] == "log"
    assert axis["range"][0] < np.log10(test.min()) < axis["range"][1] < axis["range"][0] + 6


def test_several_features_give_linear_and_knn_predictions_against_actual(exact_marks):
    features = ["weight", "acceleration", "horsepower"]
    x, y, x_test, y_test = split("auto", "regression", features=features).arrays()
    chart = Visitor("regression?data=auto&k=3&" + "&".join(f"features={name}" for name in features)).chart
    for panel, model in (("linear", LinearRegression()), ("nearest", KNeighborsRegressor(3))):
        (dots,) = chart.marks("test", panel)
        assert np.array_equal(dots["x"], y_test)
        assert dots["y"] == pytest.approx(model.fit(x, y).predict(x_test))


def test_least_squares_masks_the_middle_class_until_the_degree_rises(exact_marks):
    data = split("row_of_three")
    x, y, x_test, y_test = data.arrays()
    chart = Visitor("least_squares").chart
    for degree in (1, 2):
        model = make_pipeline(PolynomialFeatures(degree), LinearRegression()).fit(
            x, y[:, None] == data.classes
        )
        errors = np.sum(data.classes[model.predict(x_test).argmax(axis=1)] != y_test)
        assert chart.headlines(degree=degree - 1)["Test error"][1] == f"{errors} of 90 wrong"
        (regions,) = chart.marks("regions", degree=degree - 1)
        assert np.array_equal(regions["codes"], model.predict(grid_of(regions)).argmax(axis=1))
        (line,) = [mark for mark in chart.marks("path") if mark["role"] not in ("bayes", "boundary")]
        scores = [mark["y"] for mark in chart.marks("score", "scores", degree=degree - 1)]
        assert np.transpose(scores) == pytest.approx(model.predict(np.column_stack([line["x"], line["y"]])))
        assert ("Class B is masked" in chart.sentences(degree=degree - 1)) == (degree == 1)


def test_sheet_a3_weights_are_shown_as_fractions():
    weights = Visitor("least_squares?data=six_in_line&tab=matrices").tables[0]
    assert [[cell.split(" = ")[-1] for cell in row[1:]] for row in weights[1:]] == [
        ["17/15", "1/3", "−7/15"],
        ["−8/35", "0", "8/35"],
    ]


def test_sheet_a4_in_the_picture_and_both_programs(exact_marks):
    visitor = Visitor("svm?data=six_points&hulls=1")
    primal, dual, alphas = visitor.tables
    for table in (primal, dual):
        assert [row[1].split(" = ")[1] for row in table[1:]] == ["−2/17", "8/17", "−38/17", "2/17"]
    assert [(row[0], row[2]) for row in alphas[1:]] == [("2", "0.117647 = 2/17"), ("4", "0.117647 = 2/17")]
    (line,), (rings,), (segment,) = (visitor.chart.marks(role) for role in ("boundary", "support", "segment"))
    assert line["y"] == pytest.approx(line["x"] / 4 + 19 / 4)
    assert rings["x"].tolist() == [-2.5, -1.5]
    assert sorted(segment["y"]) == pytest.approx([2.25, 6.25])
    assert value(visitor.chart.headlines()["Margin"][0]) == pytest.approx(17**0.5 / 2, rel=1e-3)


@pytest.mark.parametrize(
    ("kernel", "peer"),
    [
        ("linear", {"kernel": "linear"}),
        ("rbf", {"gamma": 1}),
        ("polynomial", {"kernel": "poly", "gamma": 1, "coef0": 1}),
    ],
)
def test_svm_errors_margins_and_support_vectors_agree_everywhere(kernel, peer):
    data = split("moons")
    x, y, x_test, y_test = data.arrays()
    model = SVC(C=3, tol=1e-9, **peer).fit(x, y)
    visitor = Visitor(f"svm?data=moons&kernel={kernel}&C=3&tab=rows")
    cards, (rings,), table = visitor.chart.headlines(), visitor.chart.marks("support"), visitor.tables[0][1:]
    assert cards["Test error"][1] == wrong(model, x_test, y_test)
    assert int(cards["Support vectors"][0]) == len(rings["x"]) == len(model.support_)
    assert {int(row[0]) for row in table if value(row[2])} == set(data.train.rows[model.support_])
    assert visitor.chart.trace("C", "support vectors")["y"][visitor.chart.steps["C"]] == len(model.support_)
    for margin in visitor.chart.marks("margin"):
        places = np.column_stack([margin["x"], margin["y"]])
        assert np.abs(model.decision_function(places[~np.isnan(margin["x"])])) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("name", ["separable", "moons", "xor", "cross", "stripes", "six_points"])
def test_the_dual_that_cvxpy_solves_has_the_pictures_support_vectors(name):
    visitor = Visitor(f"svm?data={name}")
    assert int(visitor.chart.headlines()["Support vectors"][0]) == len(visitor.tables[2]) - 1
    assert value(visitor.tables[0][-1][1]) == pytest.approx(value(visitor.tables[1][-1][1]), rel=1e-5)


def test_data_that_is_not_separable_is_shown_a_point_in_both_hulls():
    data = split("xor")
    visitor = Visitor("svm?data=xor&hulls=1&tab=geometry")
    assert visitor.chart.headlines()["Training rows separable"] == ("No", "soft margin")
    (point,) = visitor.chart.marks("overlap")
    for label in "01":
        rows = [(int(row), value(weight)) for row, own, weight in visitor.tables[0][1:] if own == label]
        mixed = sum(weight * data.train.x[data.train.rows == row][0] for row, weight in rows)
        assert mixed == pytest.approx([point["x"][0], point["y"][0]], abs=1e-4)


def test_three_unlike_features_get_a_cube_that_is_seen_along_the_plane():
    features = ["bill_length_mm", "body_mass_g", "bill_depth_mm"]
    chart = Visitor("svm?data=penguins&scaling=none&" + "&".join(f"features={f}" for f in features)).chart
    scene, (x, y, *_) = chart.figure("fit")["layout"]["scene"], split("penguins", features=features).arrays()
    assert "on unequal axes" in chart.panels["fit"]["title"]
    assert list(scene["aspectratio"].values()) == [1, 1, 1]
    x, rows = x / np.ptp(x, axis=0), y != "Gentoo"
    (w,), eye = SVC(kernel="linear", C=100).fit(x[rows], y[rows]).coef_, [*scene["camera"]["eye"].values()]
    assert abs(w @ eye) < 0.35 * np.linalg.norm(w) * np.linalg.norm(eye)


def test_three_features_get_the_plane_and_more_get_a_histogram():
    features = ["sepal_length_cm", "petal_length_cm", "petal_width_cm"]
    link = "svm?data=iris&pair=2-3&C=1&"
    data = split("iris", features=features)
    rows = data.train.y != "setosa"
    model = SVC(kernel="linear", tol=1e-9).fit(data.train.x[rows], data.train.y[rows])
    meshes = [
        t
        for t in Visitor(link + "&".join(f"features={f}" for f in features)).chart.figure("fit")["data"]
        if t["type"] == "mesh3d"
    ]
    for level, mesh in zip((-1, 0, 1), meshes, strict=True):
        assert model.decision_function(np.column_stack([mesh[axis] for axis in "xyz"])) == pytest.approx(
            level, abs=1e-3
        )
    data = split("iris")
    values = svm.solve_primal(data.train.x[rows], data.train.y[rows], 1).decision_function(
        data.train.x[data.train.y == "virginica"]
    )
    bars = Visitor(link).chart.trace("fit", "virginica")
    assert bars["y"].sum() == len(values)
    hard = Visitor("svm?data=iris&pair=1-2&C=1000").chart.trace("fit", "setosa")
    assert (hard["x"] + hard["width"] / 2)[hard["y"] > 0].max() <= -1
    assert np.average(bars["x"], weights=bars["y"]) == pytest.approx(values.mean(), abs=0.1)


def test_a_line_by_hand_is_judged_before_the_optimum_is_shown():
    visitor = Visitor("svm?data=six_points&by_hand=1&line=-3,4,3,4")
    assert visitor.chart.headlines() == {
        "Your margin": ("1.75", "each side, 3.5 in all"),
        "Rows violated": ("0", "of 6"),
    }
    assert not visitor.chart.marks("boundary")
    assert visitor.set("reveal", True).chart.headlines()["The widest margin"] == (
        "2.062",
        "yours is 85% of it",
    )
    assert "rows 2" not in visitor.chart.sentences()
    assert "row 2." in Visitor("svm?data=six_points&by_hand=1&line=-3,7,3,7").chart.sentences()


def test_compare_chooses_k_as_a_grid_search_does_on_the_same_folds():
    data = split("moons")
    x, y, x_test, y_test = data.arrays()
    folds = PredefinedSplit(validation.assign_folds(y, 10, stratified=True, seed=19))
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, 50, 2)}, cv=folds).fit(x, y)
    curve = Visitor("compare?data=moons&tab=validation").chart.trace("curve", "cross-validated")
    assert curve["y"][::2] == pytest.approx(1 - search.cv_results_["mean_test_score"])
    rows = {row[0]: row for row in Visitor("compare?data=moons").tables[0]}
    linear = SVC(kernel="linear", C=value(rows["Linear SVM"][1].split("= ")[1]), tol=1e-9).fit(x, y)
    assert rows["Linear SVM"][-1] == f"{1 - linear.score(x_test, y_test):.1%}"
    assert rows["k-NN"][3] == f"{curve['y'].min():.1%}"


def test_compare_rings_the_rows_that_a_model_of_many_features_gets_wrong():
    data, chart = split("iris"), Visitor("compare?data=iris&methods=Linear SVM").chart
    (panel,) = chart.panels.values()
    model = SVC(kernel="linear", C=float(panel["title"].split("= ")[1]), tol=1e-9).fit(
        data.train.x, data.train.y
    )
    errors = sum(np.sum(model.predict(part.x) != part.y) for part in data.parts.values())
    assert len(chart.marks("wrong", "linear_svm")[0]["x"]) == errors > 0


def test_bias_and_variance_add_up_on_generated_data_and_are_not_split_on_real_data():
    cards = {
        name: value(card[0])
        for name, card in Visitor("compare?data=sine&tab=bias_variance").chart.headlines().items()
    }
    assert cards["Noise"] == 0.25**2
    assert cards["Bias²"] + cards["Variance"] + cards["Noise"] == pytest.approx(
        cards["Measured error"], rel=0.05
    )
    real = Visitor("compare?data=auto&tab=bias_variance").chart
    assert "Noise" not in real.headlines()
    assert "cannot be told apart" in real.sentences()


def test_a_typed_row_is_encoded_scaled_and_predicted():
    data = split("titanic", scaling="minmax")
    visitor = Visitor("least_squares?data=titanic&tab=predict")
    model = LinearRegression().fit(data.train.x, data.train.y)
    for sex in ("female", "male"):
        next(box for box in visitor.app.selectbox if box.label == "sex").set_value(sex)
        row = np.median(data.train.x, axis=0)
        row[1] = sex == "male"
        assert f"survived = {int(model.predict([row])[0] > 0.5)}" in visitor.run().text
    assert model.predict([row])[0] < 0.5


def test_sheet_a2_reports_both_best_values():
    visitor = Visitor("exercises?question=A2&answer=A2")
    assert visitor.tables[0][1:] == [
        ["Set 1", "10", "6", "4", "4", "14"],
        ["Set 2", "2", "4", "6", "12", "6"],
    ]
    assert "Set 1 is best at k = 5 and 7, which tie. Set 2 is best at k = 1." in visitor.text


def test_sheet_b1_is_covariance_over_variance():
    x, y, _, _ = split("auto", "regression", features=["horsepower"]).arrays()
    slope = np.cov(x[:, 0], y)[0, 1] / x.var(ddof=1)
    text = Visitor("exercises?question=B1&answer=B1").text.replace("−", "-")
    assert f"= {slope:.6g}," in text
    assert f"= {y.mean() - slope * x.mean():.6g}." in text


def test_check_my_answer_accepts_a_right_answer_and_names_a_slip():
    visitor = Visitor("exercises?question=check&data=six_points&checking=w_and_b")
    visitor.app.text_area(key="answer_text").set_value("[-0.1176, 0.4706, -2.2353]")
    assert visitor.press("Check").app.success
    visitor.app.text_area(key="answer_text").set_value("[0.1176, -0.4706, 2.2353]")
    assert not visitor.press("Check").app.success
    assert "sign" in visitor.text or "swap" in visitor.text


def test_check_my_answer_gives_a_hint_first_and_the_values_on_request():
    visitor = Visitor("exercises?question=check&data=six_points&checking=w_and_b").check("0 0 0")
    assert visitor.app.warning and not visitor.tables and "117" not in visitor.text
    visitor.press("Show the right values")
    assert [float(row[2].replace("−", "-")) for row in visitor.tables[0][1:]] == pytest.approx(
        [-2 / 17, 8 / 17, -38 / 17], rel=1e-3
    )
    assert not visitor.check("1 1 1").tables


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("A2", "k = 5 and 7"),
        ("A3", "[[17/15, 1/3, -7/15], [-8/35, 0, 8/35]]"),
        ("A4", "w = (1/17) * [-2, 8], b = -38/17, support vectors: rows 2 and 4"),
    ],
)
def test_a_questions_button_opens_its_own_check(question, answer):
    assert Visitor(f"exercises?question={question}").press("Check my answer").check(answer).app.success
