"""The check reads the equation that the app prints, whatever the columns are called."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fitscope.core import answers, least_squares, polynomial
from fitscope.pages.charts import equations

NAMES = [
    "Area (m²)", "Area", "area", "District = East", "District = East End", "CO₂", "2020", "1", "1e3", "3rd",
    "price [$]", "a/b", "a - b", "x", "x1", "x2", "X1", "x_0", "y", "w", "b", "e", "E", "_id", "größe",
    "面积", "Цена, ₽", "rate %", "t: 1,5", "<b>", "is", "line", "R²", "x²", "a]", "(", "k=1", "@home",
    "intercept",
]  # fmt: skip
name = st.sampled_from(NAMES) | st.text("abxy12 ()[]=²é-_.,%", min_size=1, max_size=6).map(str.strip).filter(
    bool
)
target = st.sampled_from(
    ["y", "Rent (£)", "CO2 (ppm)", "2020 sales", "Area sold", "Best fit", "kg/m²", "价格"]
)


@given(st.lists(name, min_size=2, max_size=4, unique=True), target, st.integers(0, 99))
def test_a_linear_fit(names, target, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(12, len(names)))
    y = (x @ random.normal(size=len(names)) + random.normal(size=12)) * 10.0 ** random.integers(-7, 9)
    text = f"{target} = {equations.linear(least_squares.fit_regression(x, y), x, names).text}"
    assert answers.check_coefficients(text, x, y, features=names).right
    assert not answers.check_coefficients(text, x, 1.5 * y, features=names).right


@given(name, target, st.integers(1, 4))
def test_a_polynomial(name, target, degree):
    x, y = np.random.default_rng(degree).normal(size=(2, 12))
    text = f"{target} = {equations.polynomial(polynomial.fit(x, y, degree), x).text}"
    assert answers.check_coefficients(text, x, y, features=[name]).right
