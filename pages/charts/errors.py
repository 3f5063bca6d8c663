"""Error curves, and the headline numbers and sentences that are read off them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fitscope.core import metrics
from fitscope.core.curves import Curve, minimisers
from fitscope.core.inputs import Floats, Labels
from fitscope.core.methods import Setting
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import marks, style, words
from fitscope.pages.charts.scene import Figure, Headline, Mark, Trace

Series = Mapping[str, Floats]
LAYER_OF = {
    "training": "training_error",
    "test": "test_error",
    "true": "true_error",
    "leave-one-out": "leave_one_out",
    "cross-validated": "cross_validated",
}
# A squared error this many times the target's variance has exploded, and would flatten the rest of the curve.
EXPLODED = 4


@dataclass(frozen=True)
class Display:
    """How errors are shown. `folded` layers wait for a click, so the axis leaves no room for them.

    `bayes_error` is the least possible error, where it is known.
    """

    axis: str = "auto"
    root: bool = False
    folded: frozenset[str] = frozenset()
    bayes_error: float | None = None

    def measured(self, errors: Any) -> Any:
        return np.sqrt(errors) if self.root else errors

    @property
    def measure(self) -> str:
        return "RMSE" if self.root else "MSE"


PLAIN = Display()


def series_of(curve: Curve, true: Floats | None = None, display: Display = PLAIN) -> dict[str, Floats]:
    named = {"training": curve.train, "test": curve.test, "true": true, "leave-one-out": curve.leave_one_out}
    return {name: display.measured(errors) for name, errors in named.items() if errors is not None}


def error_axis(data: Prepared, *errors: Floats, display: Display = PLAIN) -> dict[str, Any]:
    """From zero, or logarithmic where squared errors explode. Either way an explosion runs off the top."""
    values = np.concatenate(errors)
    values = values[np.isfinite(values)]
    top, is_cut = float(values.max(initial=0)), False
    floor = max((float(e[np.isfinite(e)].min()) for e in errors if np.isfinite(e).any()), default=0)
    if data.task == "classification":
        title, look = "error rate", {"tickformat": ".0%" if top > 0.06 else ".1%", "hoverformat": ".2%"}
    else:
        title, look = display.measure, {"hoverformat": ".4g"}
        with np.errstate(over="ignore"):
            usual = max(float(display.measured(np.var(data.train.y))), floor)
        is_cut = top > display.measured(EXPLODED) * usual > 0
    if (display.axis == "log" or (display.axis == "auto" and is_cut)) and top > 0:
        high = min(top, display.measured(100) * usual) if is_cut else top
        low = max(float(values[values > 0].min()), floor / 100, high / 1e12)
        ticks = {"dtick": 1 if high < 1e5 * low else 3} if high > 30 * low else {}
        span = [np.log10(low) - 0.15, np.log10(high) + 0.15]
        return style.axis(
            f"{title} (log scale)", type="log", range=span, **{"tickformat": "~g"} | look | ticks
        )
    top = (2 * usual if is_cut else top) or (0.1 if data.task == "classification" else 1)
    return style.axis(title, range=[-0.02 * top, 1.06 * top], **look)


def setting_axis(setting: str, values: Labels, *, log: bool = False) -> dict[str, Any]:
    low, high = float(values.min()), float(values.max())
    if log:
        ticks = {"dtick": 1 if high > 500 * low else "D2"}
        return style.axis(
            setting, type="log", range=np.log10([low / 1.1, high * 1.1]).tolist(), tickformat="~g", **ticks
        )
    pad = max(0.02 * (high - low), 0.3)
    return style.axis(setting, range=[low - pad, high + pad], **({"dtick": 1} if high - low <= 10 else {}))


def steps_axis(setting: str, labels: tuple[str, ...]) -> dict[str, Any]:
    """For a slider whose steps are evenly spaced whatever their values. Powers of ten get a tick."""
    ticks = [
        step for step, label in enumerate(labels) if label.partition("e")[0].strip("0.") in ("", "1", "∞")
    ]
    ticks = ticks[:: 1 + len(ticks) // 9]
    look = {"tickvals": ticks, "ticktext": [labels[step] for step in ticks], "showgrid": False}
    return style.axis(setting, range=[-0.6, len(labels) - 0.4], **look)


def lines(values: Labels, series: Series, suffix: str = "", **options: Any) -> list[Trace]:
    return [
        style.line(values, errors, name + suffix, layer=LAYER_OF[name], **style.LOOKS[name] | options)
        for name, errors in series.items()
    ]


def level(values: Labels, error: float, name: str, layer: str, color: str = style.MUTED) -> Trace:
    """A thin horizontal line to compare with."""
    errors = np.full(len(values), error)
    return style.line(values, errors, name, color=color, dash="longdash", width=1.2, layer=layer)


def figure(traces: list[Trace], xaxis: dict[str, Any], yaxis: dict[str, Any]) -> Figure:
    return style.figure(traces, xaxis, yaxis, hovermode="x")


def curve_figure(
    data: Prepared,
    values: Labels,
    series: Series,
    xaxis: dict[str, Any],
    display: Display = PLAIN,
    extra: list[Trace] | None = None,
) -> Figure:
    """The error axis fits what is on show: the part of each curve within `xaxis`, unless it is folded."""
    traces = [*lines(values, series), *(extra or [])]
    if display.bayes_error is not None:
        traces.append(
            level(values, display.measured(display.bayes_error), "Bayes error", "bayes_error", style.TRUTH)
        )
    low, high = np.power(10, xaxis["range"]) if xaxis.get("type") == "log" else xaxis["range"]
    shown = [t["y"] for t in traces if t.get("legendgroup") not in display.folded and t["x"][0] is not None]
    within = (low <= values) & (values <= high)
    return figure(traces, xaxis, error_axis(data, *(errors[within] for errors in shown), display=display))


def marker(value: float, series: Series, step: int) -> list[Mark]:
    """The current setting on its curves."""
    dots = [
        marks.rings(
            value, errors[step], 4, style.LOOKS[name]["color"], fill=1, role=name, layer=LAYER_OF[name]
        )
        for name, errors in series.items()
    ]
    return [marks.rule(value, role="setting"), *dots]


def headlines(
    data: Prepared, series: Series, step: int, display: Display = PLAIN, prefix: str = ""
) -> tuple[Headline, ...]:
    cards = []
    for name, errors in series.items():
        rows, value = _rows(data, name), float(errors[step])
        if np.isnan(value):
            detail = "undefined here"
        elif name == "true":
            detail = f"Bayes error {words.error(display.measured(display.bayes_error), data.task)}"
        elif data.task == "classification":
            detail = f"{round(value * rows):,} of {rows:,} wrong"
        else:
            detail = f"{display.measure} on {words.count(rows, 'row')}"
        label = f"{prefix}{name} error" if prefix else f"{name.capitalize()} error"
        color, is_minor = style.LOOKS[name]["color"], name not in data.parts
        card = Headline(label, words.error(value, data.task), detail, color, LAYER_OF[name], is_minor)
        cards.append(replace(card, detail_term="bayes_error") if name == "true" else card)
    return tuple(cards)


def best_sentence(curve: Curve, setting: str) -> str:
    """The setting is chosen on training rows. A test minimum is only ever called that."""
    best = minimisers(curve.values, curve.leave_one_out).tolist()
    text = (
        f"Leave-one-out chooses {setting} = {words.runs(best)}" if best else "Leave-one-out needs more rows"
    )
    if len(best) > 1:
        text += ", which tie"
    if curve.test is not None and (least := minimisers(curve.values, curve.test).tolist()):
        text += f"; the test minimum is at {words.runs(least)}"
    return text + "."


def fit_sentence(
    data: Prepared, curve: Curve, step: int, setting: Setting, guessing: float, *, brief: bool = False
) -> str:
    """What leave-one-out error says of this value, beside the setting's others and `guessing_error`."""
    best = minimisers(curve.values, curve.leave_one_out)
    value, error = curve.values[step], curve.leave_one_out[step]
    if not len(best) or np.isnan(error):
        return ""
    least, rows = float(np.nanmin(curve.leave_one_out)), len(data.train)
    if data.task == "classification":
        rate = (least * rows + 2) / (rows + 4)  # Agresti and Coull's, which stays wide near no errors at all
        spread = np.sqrt(rate * (1 - rate) / (rows + 4))
    else:
        spread = least * np.sqrt(2 / rows)
    where = "" if brief else " on rows that were left out"
    if least + spread >= guessing:
        return f"No {setting.name} does clearly better than guessing{where}."
    name = _named(setting, value) if len(setting.name) == 1 else _named(setting, value).capitalize()
    if error <= least + max(2 * spread, 0.02 * least):
        reason = f": no other {setting.name} does {'' if value in best else 'clearly '}better{where}"
        return f"{name} is a good choice{'' if brief else reason}."
    better = best[np.abs(best - value).argmin()]
    is_too_flexible = (value > better) == setting.larger_is_more_flexible
    verdict, other = ("overfits", "stiffer") if is_too_flexible else ("underfits", "more flexible")
    return f"{name} {verdict}: the {other} {_named(setting, better)} does better{where}."


def _named(setting: Setting, value: float) -> str:
    return f"{setting.name} = {value:g}" if len(setting.name) == 1 else f"{setting.name} {value:g}"


def guessing_error(data: Prepared) -> float:
    """The training error of always predicting the commonest class, or the mean."""
    y = data.train.y
    if data.task == "classification":
        return metrics.error_rate(y, np.full(len(y), metrics.majority_class(y)))
    return float(np.var(y))


def numbers(data: Prepared, setting: str, values: Any, series: Series, suffix: str = "") -> pd.DataFrame:
    table = pd.DataFrame({setting: values})
    for name, errors in series.items():
        if data.task == "classification" and name != "true":
            rows = _rows(data, name)
            table[f"{name} wrong of {rows:,}{suffix}"] = pd.array(np.rint(errors * rows), dtype="Int64")
        table[f"{name} error{suffix}"] = errors
    return table


def _rows(data: Prepared, series_name: str) -> int:
    return len(data.test if series_name == "test" and data.test else data.train)
