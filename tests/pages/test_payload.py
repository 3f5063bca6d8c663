"""What reaches the browser is the scene, to a fraction of a pixel."""

import numpy as np
import pytest

from fitscope.pages.knn.view import KnnView
from fitscope.pages.live import arrays, payload
from fitscope.pages.regression.view import RegressionView
from fitscope.pages.source.datasets import Upload
from fitscope.pages.svm.view import SvmView
from tests.pages.visitor import unpacked

YEARS = "x,y\n" + "".join(f"{1e9 + n / 7},{(n * 37) % 11 * 1e-7}\n" for n in range(60))


@pytest.mark.parametrize(
    "view",
    [
        lambda: KnnView.of("penguins", tab="why"),
        lambda: RegressionView.of("sine", residuals=True),
        lambda: RegressionView.of(Upload({"years.csv": YEARS.encode()})),
        lambda: SvmView.of("circles", size=80, kernel="rbf"),
    ],
)
def test_regions_arrive_exactly_and_lines_within_an_8000th_of_their_axis(view):
    packed = view().packed
    layout = packed.scene.panels[0].figure["layout"]
    compared = 0
    for layer, sent in zip(packed.scene.layers, unpacked(packed.body)["layers"], strict=True):
        for frame, sent_frame in zip(layer.frames.values(), sent["frames"].values(), strict=True):
            for mark, got in zip(frame.marks.get("fit", ()), sent_frame["marks"].get("fit", ()), strict=True):
                compared += 1
                if mark["kind"] == "regions":
                    assert np.array_equal(got["codes"], mark["codes"])
                for axis in "xy" if "x" in mark else ():
                    low, high = layout[f"{axis}axis"]["range"]
                    far = 1000 * (high - low)
                    exact, rounded = (np.clip(m[axis], low - far, high + far) for m in (mark, got))
                    np.testing.assert_allclose(rounded, exact, rtol=0, atol=(high - low) / 8000)
    assert compared > 50


def test_gaps_and_explosions_survive_rounding():
    values = np.array([0.5, np.nan, np.inf, -1e300, np.nan, 2.0])
    got = unpacked(payload.compressed(arrays.rounded(values, 0, 0.25), 1))
    np.testing.assert_array_equal(got, [0.5, np.nan, 2**26, -(2**26), np.nan, 2])
