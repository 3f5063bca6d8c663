"""A small picture of each built-in data set, to choose it by."""

import numpy as np
import pandas as pd

from fitscope.core import datasets
from fitscope.pages.charts import style

WIDTH, HEIGHT, PADDING = 72, 48, 5
MOST_POINTS = 160


def thumbnail(name: str) -> str:
    """SVG of the rows on their default features, or on the two numeric ones of most variety."""
    dataset, frame = datasets.DATASETS[name], datasets.load(name).dropna()
    frame = frame.iloc[:: 1 + len(frame) // MOST_POINTS]
    target, numbers = frame.iloc[:, -1], frame.iloc[:, :-1].select_dtypes("number")
    features = list(
        dataset.features or numbers.loc[:, numbers.nunique().rank(method="first") > numbers.shape[1] - 2]
    )
    codes = (
        pd.factorize(target, sort=True)[0] if dataset.task == "classification" else np.zeros(len(frame), int)
    )
    heights = frame[features[1]] if len(features) > 1 else target if dataset.task == "regression" else codes
    xs, ys = _spread(frame[features[0]], WIDTH), HEIGHT - _spread(heights, HEIGHT)
    dots = "".join(
        f'<path stroke="{style.class_color(code)}" d="'
        + "".join(f"M{x:.1f} {y:.1f}h0" for x, y in zip(xs[codes == code], ys[codes == code], strict=True))
        + '"/>'
        for code in np.unique(codes)
    )
    look = f'stroke-linecap="round" stroke-width="{5 if len(frame) < 40 else 2.8}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {look}>{dots}</svg>'


def _spread(values: pd.Series | np.ndarray, length: int) -> np.ndarray:
    return np.interp(values, [values.min(), values.max()], [PADDING, length - PADDING])
