"""The truth, other fits, and the settings of a lecturer's figure, each against something independent."""

from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from fitscope.core import datasets
from fitscope.pages.charts.terms import LAYERS, TERMS
from fitscope.pages.state.parameters import PARAMETERS
from fitscope.pages.svm.view import SvmView
from tests.pages.test_cases import opened
from tests.pages.test_numbers import grid_of, split
from tests.pages.test_uploads import csv, table
from tests.pages.visitor import Visitor, value


def fresh_rows(name):
    frame = datasets.load(name, size=60_000, seed=1234)
    return frame.iloc[:, :-1].to_numpy(), frame.iloc[:, -1].to_numpy()


@pytest.mark.parametrize(
    ("link", "name", "model"),
    [
        ("knn?k=7", "mixture", KNeighborsClassifier(7)),
        ("knn?k=1&features=x2&features=x1", "moons", KNeighborsClassifier(1)),
        ("svm?kernel=rbf&gamma=1&C=1&tab=none", "mixture", SVC(gamma=1)),
        (
            "svm?C=0.25&scaling=standard&tab=none",
            "blobs",
            make_pipeline(StandardScaler(), SVC(kernel="linear", C=0.25)),
        ),
    ],
)
def test_the_true_error_is_that_on_a_large_fresh_sample(link, name, model):
    data = split(name)
    shown = Visitor(f"{link}&data={name}").chart.headlines()["True error"][0]
    assert value(shown) == pytest.approx(
        1 - model.fit(data.train.x, data.train.y).score(*fresh_rows(name)), abs=0.007
    )


def test_the_true_error_against_the_degree_on_both_pages():
    data, (x, y) = split("sine", "regression"), fresh_rows("sine")
    curve = Visitor("regression?model=polynomial").chart.trace("degree", "true")["y"]
    for degree in (1, 3, 6):
        errors = np.polyval(np.polyfit(data.train.x[:, 0], data.train.y, degree), x[:, 0]) - y
        assert curve[degree] == pytest.approx(np.mean(errors**2), rel=0.02)
    data, (x, y) = split("row_of_three"), fresh_rows("row_of_three")
    scores = LinearRegression().fit(data.train.x, data.train.y[:, None] == data.classes).predict(x)
    shown = Visitor("least_squares").chart.headlines()["True error"][0]
    assert value(shown) == pytest.approx(np.mean(data.classes[scores.argmax(axis=1)] != y), abs=0.007)


def test_the_bayes_boundary_of_three_clouds_in_a_row_is_halfway_between_them():
    centre = np.array([1.6, 0.9])
    lines = Visitor("knn?data=row_of_three").chart.marks("bayes")
    along = (
        np.concatenate([np.column_stack([line["x"], line["y"]]) for line in lines])
        @ centre
        / (centre @ centre)
    )
    assert set(along[~np.isnan(along)].round(2)) == {-0.5, 0.5}


@pytest.mark.parametrize(
    "link", ["knn?data=iris", "knn?data=moons&features=x1", "svm?data=separable&by_hand=1"]
)
def test_no_truth_is_shown_where_it_is_unknown_or_would_give_the_answer_away(link):
    chart = Visitor(link).chart
    assert not chart.marks("bayes")
    assert "True error" not in chart.headlines()


def test_a_new_sample_leaves_the_earlier_fits_at_every_step_and_the_axes_still(exact_marks):
    first = Visitor("regression?data=sine&model=polynomial")
    visitor = Visitor(first.link).press("New sample").press("New sample")
    assert "seed=8" in visitor.link
    for degree in (1, 5):
        lines = visitor.chart.marks("earlier", degree=degree)
        for seed, line in zip((6, 7), lines, strict=True):
            rows = pd.DataFrame(Visitor(f"regression?data=sine&seed={seed}").chart.trace_of("training"))
            assert line["y"] == pytest.approx(np.polyval(np.polyfit(rows.x, rows.y, degree), line["x"]))
    assert Visitor(visitor.link).chart.header == visitor.chart.header
    assert not visitor.press("Clear").chart.marks("earlier")


def test_a_classifiers_earlier_boundary_is_that_of_the_earlier_sample():
    data, visitor = split("moons"), Visitor("knn?data=moons").press("New sample")
    (outline,) = [mark for mark in visitor.chart.marks("regions", k=8) if mark["layer"] == "earlier"]
    expected = KNeighborsClassifier(9).fit(data.train.x, data.train.y).predict(grid_of(outline))
    assert np.mean(outline["codes"] != expected) < 1e-3


def test_a_pinned_fit_stays_while_settings_and_points_change():
    visitor = Visitor("svm?data=moons&C=0.01&tab=none")
    (line,), error = visitor.chart.marks("boundary"), visitor.chart.headlines()["Test error"][0]
    chart = visitor.press("Pin").set("kernel", "rbf").set("C", "10").chart
    assert np.array_equal(chart.marks("pinned")[0]["x"], line["x"])
    assert chart.headlines()["Pinned: kernel = Linear, C = 0.01"] == (error, "test error")
    assert Visitor(visitor.link).chart.header == chart.header
    assert not visitor.press("Unpin").chart.marks("pinned")


def test_a_pinned_fit_keeps_its_own_version_of_an_upload():
    frame = table(120)
    visitor = Visitor("knn").upload({"mine.csv": csv(frame)})
    error = visitor.chart.headlines()["Test error"][0]
    frame.iloc[::3, -1] = frame.iloc[0, -1]
    cards = visitor.press("Pin").upload({"mine.csv": csv(frame)}).chart.headlines()
    assert cards["Pinned: k = 5"][0] == error != cards["Test error"][0]
    elsewhere = Visitor(visitor.link).upload({"mine.csv": csv(frame)})
    assert "Pinned: k = 5" not in elsewhere.chart.headlines()


def test_least_squares_draws_straight_boundaries_where_the_scores_are_level(exact_marks):
    data, (line,) = split("blobs"), Visitor("least_squares?data=blobs").chart.marks("boundary")
    places = np.column_stack([line["x"], line["y"]])[np.isfinite(line["x"])]
    fit = LinearRegression().fit(data.train.x, data.train.y[:, None] == data.classes)
    second, first = np.sort(fit.predict(places))[:, -2:].T
    assert len(places) > 100
    assert np.quantile(first - second, 0.95) < 1e-5  # the rest are where three classes meet


def test_zoomed_regions_are_computed_for_the_window():
    data = split("moons")
    (regions,) = Visitor("knn?data=moons&k=1&zoom=0.2,0.5,0.1,0.3").chart.marks("regions")
    assert regions["window"] == [0.2, 0.5, 0.1, 0.3]
    expected = KNeighborsClassifier(1).fit(data.train.x, data.train.y).predict(grid_of(regions))
    assert np.mean(regions["codes"] != expected) < 1e-3
    assert "zoom" not in Visitor("knn?data=iris&zoom=1,2,1,2").set("picture", "projection").link


def test_a_projection_is_on_the_principal_components_and_says_so():
    data = split("titanic", scaling="minmax")
    steps = make_pipeline(StandardScaler(), PCA(2)).fit(data.train.x)
    chart = Visitor("knn?data=titanic&picture=projection&k=1").chart
    assert (
        f"a projection, with {steps[1].explained_variance_ratio_.sum():.0%}" in chart.panels["fit"]["title"]
    )
    handles = np.transpose(chart.panels["fit"]["handles"])[: len(data.train)]
    signs = np.sign(handles[0] / steps.transform(data.train.x)[0])
    assert handles == pytest.approx(signs * steps.transform(data.train.x))
    (regions,) = chart.marks("regions")
    model = make_pipeline(MinMaxScaler(), KNeighborsClassifier(1)).fit(data.train.x, data.train.y)
    # scikit-learn breaks the many ties between copied passengers in its own way.
    assert (
        np.mean(regions["codes"] != model.predict(steps.inverse_transform(signs * grid_of(regions)))) < 0.03
    )


def test_classes_named_after_colours_get_them():
    rows = "".join(f"{n},{n % 3},{('Red', 'blue', 'other')[n % 3]}\n" for n in range(12))
    (regions,) = Visitor("knn").upload({"c.csv": "a,b,label\n" + rows}).chart.marks("regions")
    red, blue, _ = (np.frombuffer(bytes.fromhex(color[1:]), np.uint8) for color in regions["colors"])
    assert (red.argmax(), blue.argmax()) == (0, 2)
    assert len({*regions["colors"]}) == 3


def test_any_ridge_can_be_typed_and_has_a_curve_of_its_own():
    x, y, x_test, y_test = split("sine", "regression").arrays()
    visitor = Visitor("regression?data=sine&model=polynomial&degree=9").set("with_ridge", True)
    chart = visitor.set("typed_ridge", "0,025").chart
    assert "ridge=0.025" in visitor.link
    for step, label in enumerate(chart.header["sliders"][1]["labels"][4:], 4):
        model = make_pipeline(
            MinMaxScaler((-1, 1)), PolynomialFeatures(9, include_bias=False), Ridge(float(label))
        )
        error = np.mean((model.fit(x, y).predict(x_test) - y_test) ** 2)
        assert chart.trace("ridge", "test")["y"][step] == pytest.approx(error)
        assert value(chart.headlines(ridge=step)["Test error"][0]) == pytest.approx(error, rel=1e-3)
    assert "penalises the polynomial's squared coefficients" in chart.sentences()
    assert "ridge=0.025" in visitor.set("typed_ridge", "-1").link


def test_the_range_the_axis_and_the_root_can_be_chosen_and_the_degree_stops_with_the_data():
    plain = Visitor("regression?model=polynomial").chart
    visitor = Visitor("regression?model=polynomial&degree_min=2&degree_max=8&axis=log&error=rmse")
    slider, chart = visitor.app.slider(key="degree"), visitor.chart
    assert (slider.min, slider.max, chart.figure("degree")["layout"]["yaxis"]["type"]) == (2, 8, "log")
    assert chart.trace("degree", "test")["y"] == pytest.approx(
        np.sqrt(plain.trace("degree", "test")["y"][:9])
    )
    assert chart.headlines()["Test error"][1] == "RMSE on 15 rows"
    assert Visitor("regression?size=8&split=none").app.slider(key="degree").max == 7
    assert Visitor("knn?k=3&k_min=10&k_max=20").link == "knn?data=moons&k_min=10&k_max=20"


def test_an_exploding_learning_curve_leaves_both_lines_readable():
    chart = Visitor("compare?data=auto&tab=learning&method=polynomial").chart
    axis, errors = chart.figure("curve")["layout"]["yaxis"], chart.trace("curve", "cross-validated")["y"]
    assert errors.max() > 1e8
    assert axis["type"] == "log"
    assert axis["range"][0] < np.log10(errors[-1]) < axis["range"][1] < np.log10(errors[-1]) + 3


@pytest.mark.parametrize(
    "parameters",
    [
        {"data": "penguins", "C": 0.37},
        {"data": "titanic", "sample": 200, "kernel": "rbf", "gamma": 0.77},
        {"data": "circles", "kernel": "polynomial", "degree": 2},
        {"data": "separable", "split": "random"},
    ],
)
def test_the_scikit_learn_call_gives_the_same_model_and_the_margin_is_always_shown(parameters):
    view = SvmView.of(**parameters)
    names = {f.__name__: f for f in (SVC, make_pipeline, MinMaxScaler, StandardScaler)}
    model, test = (
        eval(view.scikit_learn_call(), names).fit(view.data.train.x, view.data.train.y),
        view.data.test,
    )
    assert np.array_equal(model.predict(test.x), view.predictors()["svm"].predict(test.x))
    (frame,) = view.scene().frames_at({slider.key: slider.step for slider in view.sliders})
    (margin,) = [value(card.value) for card in frame.headlines if card.label == "Margin"]
    if parameters["data"] == "separable":
        assert margin == pytest.approx(1 / np.linalg.norm(model.coef_), rel=2e-3)


@pytest.mark.parametrize(
    "link", ["data=moons&folds=4", "data=iris&folds=3&tune_gamma=1", "data=auto&folds=3"]
)
def test_each_row_of_compare_links_to_a_page_with_its_test_error(link):
    visitor = Visitor(f"compare?{link}")
    errors = {row[0]: row[-1] for row in visitor.tables[0][1:]}
    links = visitor.app.get("page_link")
    assert len(links) >= 3
    for found in links:
        cards = Visitor(f"{found.proto.page}?{found.proto.query_string}").chart.headlines()
        assert cards["Test error"][0] == errors[found.proto.label.removeprefix("Open ")]


def test_compare_tunes_gamma_on_request_and_says_why_a_method_is_left_out():
    def svm_row(link):
        visitor = Visitor(f"compare?data=spirals&methods=RBF SVM&folds=4{link}")
        return visitor.tables[0][-1], parse_qs(
            urlsplit("?" + visitor.app.get("page_link")[0].proto.query_string).query
        )

    (usual, _), (tuned, chosen) = svm_row(""), svm_row("&tune_gamma=1")
    assert value(tuned[3]) < value(usual[3])
    assert f"gamma = {chosen['gamma'][0]}" in tuned[1]
    data = split("spirals")
    model = SVC(C=float(chosen["C"][0]), gamma=float(chosen["gamma"][0])).fit(data.train.x, data.train.y)
    assert tuned[-1] == f"{1 - model.score(data.test.x, data.test.y):.1%}"
    text = Visitor("compare?data=auto&features=weight&features=year&folds=2").text
    assert "Polynomial is left out: it takes one feature, not 2." in text


@pytest.mark.parametrize(
    "link", ["knn?k=2", "regression?ridge=1", "least_squares", "svm?data=moons", "compare?tab=validation"]
)
def test_every_headline_layer_and_main_control_explains_itself(link):
    visitor = Visitor(link)
    chart = visitor.chart
    assert {card["term"] for frame in chart.frames() for card in frame["headlines"]} <= set(TERMS)
    assert {
        trace.get("legendgroup", "") for name in chart.panels for trace in chart.figure(name)["data"]
    } <= {"", *LAYERS}
    assert not [
        parameter.name for parameter in PARAMETERS if parameter.control == "slider" and not parameter.help
    ]


def test_the_books_exercises_can_be_made_from_their_files(reference):
    books = reference / "books"
    table = opened("regression?model=polynomial&tab=coefficients", "curvefitting.txt", folder=books).tables[0]
    columns = {
        name: [round(value(row[i]), 2) for row in table[1:] if row[i] != "–"]
        for i, name in enumerate(table[0])
        if i
    }
    assert columns["Degree 1"] == [0.82, -1.27]
    assert columns["Degree 3"] == [0.31, 7.99, -25.43, 17.37]
    visitor = opened("knn?k=1&tab=why&data=upload&point=0,0,0", "islr2_7.csv", folder=books)
    assert "the prediction is Green" in visitor.text
    assert "the prediction is Red" in visitor.set("k", 3).text
    chart = opened("svm?tab=none", "islr9_3.csv", folder=books).chart
    assert (chart.headlines()["Margin"][0], "w = (−2, 2) and b = 1" in chart.sentences()) == ("0.3536", True)
    link = "svm?data=upload&kernel=polynomial&degree=2&gamma=1&C=∞"
    assert opened(link, "lfd_final_11.csv", folder=books).chart.headlines()["Support vectors"][0] == "5"
    for link, error in (
        ("knn?k=7", "14.5%"),
        ("svm?C=10000", "27.0%"),
        ("svm?kernel=rbf&gamma=1&C=1", "16.0%"),
    ):
        chart = opened(f"{link}&data=upload&split=none&tab=none", "esl_mixture.csv", folder=books).chart
        assert chart.headlines()["Training error"][0] == error
    chart = Visitor("regression?data=auto&split=none&model=polynomial").chart
    assert chart.trace("degree", "leave-one-out")["y"][1:4] == pytest.approx(
        [24.2315, 19.2482, 19.3350], abs=6e-5
    )
