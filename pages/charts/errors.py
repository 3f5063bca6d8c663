"""Error curves, and the headline numbers and sentences that are read off them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fitscope.core.curves import Curve, minimisers
from fitscope.core.inputs import Floats, Labels
from fitscope.core.methods import Setting
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import marks, style, words
from fitscope.pages.charts.scene import Figure, Headline, Mark, Trace

Series = Mapping[str, Floats]
# Past this ratio between errors, a linear axis would flatten the part that matters.
LOG_AXIS_RATIO = 30


def series_of(curve: Curve) -> dict[str, Floats]:
    named = {"training": curve.train, "test": curve.test, "leave-one-out": curve.leave_one_out}
    return {name: errors for name, errors in named.items() if errors is not None}


def error_axis(task: str, *errors: Floats) -> dict[str, Any]:
    """From zero; or, where squared errors explode, a log axis cut off far above the least."""
    values = np.concatenate(errors)
    values = values[np.isfinite(values)]
    top = float(values.max(initial=0))
    if task == "classification":
        return style.axis(
            "error rate",
            range=[-0.02 * (top or 0.1), 1.06 * (top or 0.1)],
            tickformat=".0%" if top > 0.06 else ".1%",
            hoverformat=".2%",
        )
    typical = max((float(e[np.isfinite(e)].min()) for e in errors if np.isfinite(e).any()), default=0)
    start = max((float(e[0]) for e in errors if np.isfinite(e[0])), default=0)
    if top <= LOG_AXIS_RATIO * typical or top <= 2 * start or start == 0:
        return style.axis("MSE", range=[-0.02 * (top or 1), 1.06 * (top or 1)], hoverformat=".4g")
    low = max(float(values[values > 0].min()), (typical or start) / 100)
    high = min(top, 100 * max(start, typical))
    return style.axis(
        "MSE (log scale)",
        type="log",
        range=[np.log10(low) - 0.15, np.log10(high) + 0.15],
        dtick=1 if high < 1e5 * low else 3,
        tickformat="~g",
        hoverformat=".4g",
    )


def setting_axis(setting: str, values: Labels, *, log: bool = False) -> dict[str, Any]:
    if log:
        return style.axis(setting, type="log", tickformat="~g", dtick=1)
    low, high = float(values.min()), float(values.max())
    pad = max(0.02 * (high - low), 0.3)
    return style.axis(setting, range=[low - pad, high + pad], **({"dtick": 1} if high - low <= 10 else {}))


def lines(values: Labels, series: Series, suffix: str = "", **options: Any) -> list[Trace]:
    return [
        style.line(values, errors, name + suffix, **style.LOOKS[name], **options)
        for name, errors in series.items()
    ]


def level(values: Labels, error: float, name: str, color: str = style.MUTED) -> Trace:
    """A thin horizontal line to compare with."""
    return style.line(values, np.full(len(values), error), name, color=color, dash="longdash", width=1.2)


def figure(traces: list[Trace], xaxis: dict[str, Any], yaxis: dict[str, Any]) -> Figure:
    return style.figure(traces, xaxis, yaxis, hovermode="x")


def curve_figure(curve: Curve, setting: str, task: str, extra: list[Trace] | None = None) -> Figure:
    traces = [*lines(curve.values, series_of(curve)), *(extra or [])]
    return figure(traces, setting_axis(setting, curve.values), error_axis(task, *(t["y"] for t in traces)))


def marker(value: float, series: Series, step: int) -> list[Mark]:
    """The current setting on its curves."""
    dots = [
        marks.rings(value, errors[step], 4, style.LOOKS[name]["color"], fill=1, role=name)
        for name, errors in series.items()
    ]
    return [marks.rule(value, role="setting"), *dots]


def headlines(data: Prepared, series: Series, step: int, prefix: str = "") -> tuple[Headline, ...]:
    cards = []
    for name, errors in series.items():
        rows = len(data.test if name == "test" and data.test else data.train)
        value = float(errors[step])
        if np.isnan(value):
            detail = "undefined here"
        elif data.task == "classification":
            detail = f"{round(value * rows):,} of {rows:,} wrong"
        else:
            detail = f"MSE on {words.count(rows, 'row')}"
        label = f"{prefix}{name} error"
        cards.append(
            Headline(
                label[0].upper() + label[1:] if not prefix else label,
                words.error(value, data.task),
                detail,
                style.LOOKS[name]["color"],
            )
        )
    return tuple(cards)


def best_sentence(curve: Curve, setting: str, *, brief: bool = False) -> str:
    """The setting is chosen on training rows. A test minimum is only ever called that."""
    best = minimisers(curve.values, curve.leave_one_out).tolist()
    text = (
        f"Leave-one-out chooses {setting} = {words.runs(best)}" if best else "Leave-one-out needs more rows"
    )
    if len(best) > 1:
        text += ", which tie"
    if not brief and curve.test is not None and (least := minimisers(curve.values, curve.test).tolist()):
        text += f"; the test minimum is at {words.runs(least)}"
    return text + "."


def fit_sentence(data: Prepared, curve: Curve, step: int, setting: Setting, *, brief: bool = False) -> str:
    """Over- or underfitting, where leave-one-out error is two rough standard errors above its least."""
    best = minimisers(curve.values, curve.leave_one_out)
    value, error = curve.values[step], curve.leave_one_out[step]
    if not len(best) or np.isnan(error):
        return ""
    name = f"{setting.name} = {value}" if len(setting.name) == 1 else f"{setting.name.capitalize()} {value}"
    if value in best:
        return f"{name} is a best choice."
    least, rows = float(np.nanmin(curve.leave_one_out)), len(data.train)
    spread = (
        np.sqrt(least * (1 - least) / rows) if data.task == "classification" else least * np.sqrt(2 / rows)
    )
    if error <= least + max(2 * spread, 0.02 * least):
        return f"{name} is close to the best."
    if (value > best[np.abs(best - value).argmin()]) == setting.larger_is_more_flexible:
        return f"{name} overfits" + ("." if brief else ": a smoother model does better on rows left out.")
    return f"{name} underfits" + ("." if brief else ": a more flexible model does better on rows left out.")


def numbers(data: Prepared, setting: str, values: Any, series: Series, suffix: str = "") -> pd.DataFrame:
    table = pd.DataFrame({setting: values})
    for name, errors in series.items():
        if data.task == "classification":
            rows = len(data.test if name == "test" and data.test else data.train)
            table[f"{name} wrong of {rows:,}{suffix}"] = pd.array(np.rint(errors * rows), dtype="Int64")
        table[f"{name} error{suffix}"] = errors
    return table
