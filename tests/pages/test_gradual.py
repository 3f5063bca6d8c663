"""The first picture, and what is filled in behind it."""

import numpy as np
import pytest

from fitscope.core import validation
from fitscope.pages.compare.view import SideBySideView
from fitscope.pages.frame import gradual
from fitscope.pages.knn.view import KnnView
from fitscope.pages.least_squares.view import LeastSquaresView
from fitscope.pages.live import stage
from fitscope.pages.regression.view import RegressionView
from fitscope.pages.state import jobs
from fitscope.pages.svm.view import SvmView
from tests.pages.visitor import Visitor


def on_show(view, scene):
    """The headlines, and the marks of every panel that is no curve, at the sliders' steps."""
    frames = scene.frames_at({slider.key: slider.step for slider in view.sliders})
    curves = {"curve", *(slider.key for slider in view.sliders)}
    marks = [
        m for frame in frames for name, drawn in frame.marks.items() if name not in curves for m in drawn
    ]
    return [card for frame in frames for card in frame.headlines], marks


@pytest.mark.parametrize(
    ("view_class", "data", "parameters"),
    [
        (KnnView, "moons", {"k": 4, "y_tie": 1}),
        (KnnView, "iris", {"k": 1, "weights": "distance"}),
        (KnnView, "titanic", {"k": 12, "k_min": 5}),
        (RegressionView, "sine", {"degree": 0, "k": 3, "residuals": 1}),
        (RegressionView, "sine", {"degree": 6, "ridge": 0.02}),
        (RegressionView, "auto", {"k": 7}),
        (LeastSquaresView, "blobs", {"degree": 2}),
        (SvmView, "separable", {}),
        (SvmView, "moons", {"C": 10}),
        (SvmView, "titanic", {}),
        (SvmView, "blobs", {"kernel": "rbf", "C": 3}),
    ],
)
def test_the_first_picture_has_the_whole_scenes_numbers(view_class, data, parameters):
    view, other = (view_class.of(data, **parameters) for _ in range(2))
    first, whole = view.partial_scene(0), other.whole_scene()
    (cards, marks), (whole_cards, whole_marks) = on_show(view, first), on_show(other, whole)
    assert cards and cards == whole_cards
    assert [panel.name for panel in first.panels] == [panel.name for panel in whole.panels]
    assert first.panels[-1].figure is None
    for mark, whole_mark in zip(marks, whole_marks, strict=True):
        for name, part in mark.items():
            if isinstance(part, np.ndarray):
                assert part == pytest.approx(whole_mark[name], abs=2e-3, nan_ok=True)
    # The first picture leaves nothing in the cache that could change the whole scene.
    assert view.packed.id == other.packed.id


@pytest.fixture
def sent(monkeypatch):
    """Every scene that the main chart is given, on a server that has no time for a whole one."""
    scenes, live = [], stage.live
    monkeypatch.setattr(gradual, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(stage, "live", lambda packed, *a, **k: scenes.append(packed) or live(packed, *a, **k))
    return scenes


def test_the_other_steps_follow_the_first_picture_and_are_then_sent_at_once(sent):
    visitor = Visitor("knn?data=moons&seed=8101&k=7&k_max=nine")
    assert [len(packed.scene.layers[1].frames) for packed in sent] == [1, 100]
    assert visitor.chart.header["id"] == sent[1].id and not visitor.chart.header["is_partial"]
    assert "k_max=nine" in visitor.text and "k_max" not in visitor.link
    visitor.set("k", 9)
    assert sent[2:] == [sent[1]]


def test_compare_shows_each_method_as_it_finishes(sent):
    visitor = Visitor("compare?data=moons&size=60&seed=8102&folds=2")
    assert [sum(bool(panel.figure["data"]) for panel in packed.scene.panels) for packed in sent] == [
        1,
        2,
        3,
        4,
        5,
    ]
    assert ["least cross" in packed.scene.layers[0].frames[()].sentences[0] for packed in sent].index(
        True
    ) == 4
    assert sent[-1].id == SideBySideView.of("moons", size=60, seed=8102, folds=2).packed.id
    assert "Not fitted yet" not in str(visitor.tables)


def test_a_method_that_is_too_slow_leaves_the_others_on_show_and_offers_a_sample(sent, monkeypatch):
    def assess(method, x, *arguments, real=validation.assess, **options):
        if method.name == "rbf_svm" and len(x) > 100:
            raise jobs.TooSlow(600)
        return real(method, x, *arguments, **options)

    assess.__module__ = validation.__name__
    monkeypatch.setattr(validation, "assess", assess)
    visitor = Visitor("compare?data=moons&size=200&seed=8103&folds=2")
    assert "10 minutes of processor time" in visitor.text
    assert [row[0] for row in visitor.tables[0] if "Not fitted yet" in row] == ["RBF SVM"]
    visitor.press("Use a seeded sample of 50 rows")
    assert "Not fitted yet" not in str(visitor.tables) and "sample=50" in visitor.link


def test_stop_ends_a_page_until_the_visitor_continues():
    visitor = Visitor("knn")
    visitor.app.session_state["is_stopped"] = True
    visitor.go("svm?data=moons&seed=8104")
    assert "was stopped" in visitor.text and not visitor.charts
    assert visitor.press("Continue").charts
