"""A classifier's mistakes in detail."""

import numpy as np
import pandas as pd

from fitscope.core import metrics
from fitscope.core.inputs import Floats, Labels
from fitscope.core.prepare import Part, Prepared
from fitscope.pages.charts import style
from fitscope.pages.charts.scene import Panel, Scene


def confusion(actual: Labels, predicted: Labels, classes: Labels) -> pd.DataFrame:
    table = pd.DataFrame(
        metrics.confusion(actual, predicted, classes), columns=[f"predicted {label}" for label in classes]
    )
    table.insert(0, "Actual", [str(label) for label in classes])
    return table


def mistakes(data: Prepared, part: Part, predicted: Labels) -> pd.DataFrame:
    """The rows that are predicted wrongly, with their features."""
    wrong = predicted != part.y
    table = pd.DataFrame({"Row": part.rows[wrong], "Label": part.y[wrong], "Predicted": predicted[wrong]})
    return pd.concat([table, pd.DataFrame(part.x[wrong], columns=data.features)], axis=1)


def roc(actual: Labels, scores: Floats, positive: object) -> Scene:
    curve = metrics.roc(actual, scores, positive)
    x, y = curve.false_positive_rate, curve.true_positive_rate
    chance = style.line(
        np.array([0, 1]), np.array([0, 1]), "chance", color=style.MUTED, dash="longdash", width=1
    )
    axes = [
        style.axis(title, range=[-0.02, 1.02], constrain="domain")
        for title in ("false positive rate", "true positive rate")
    ]
    figure = style.figure(
        [style.line(x, y, "ROC", color=style.class_color(0)), chance],
        axes[0],
        axes[1] | {"scaleanchor": "x"},
        showlegend=False,
    )
    numbers = pd.DataFrame({"False positive rate": x, "True positive rate": y})
    return Scene((Panel("roc", f"ROC curve: area {curve.area:.3f}", figure, numbers=numbers),))
