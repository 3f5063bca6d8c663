"""The support vector machine: hard and soft margin, kernels, and the proof of its answer."""

from itertools import combinations

import streamlit as st
from fitscope.core import svm
from fitscope.pages.charts import svm as chart
from fitscope.pages.charts.words import short
from fitscope.pages.ui import by_hand, controls, svm_study
from fitscope.pages.ui.details import predictions, quality
from fitscope.pages.ui.details import svm as details
from fitscope.pages.ui.method_page import MethodPage
from fitscope.pages.ui.shell import Waiting

page = MethodPage("Support vector machine", "classification", "separable", uses_distance=True)
data, view = page.data, page.view
with page.controls:
    kernel = controls.segments("kernel", "Kernel", svm_study.KERNELS)
    slider_row = st.container(horizontal=True, gap="medium")
    flat = kernel == "linear" and len(data.features) == 2
    switches = st.container(width="content", gap=None)
with switches:
    trying = flat and len(data.classes) == 2 and controls.toggle("by_hand", "Try it by hand")
    hulls = flat and not trying and controls.toggle("hulls", "Convex hulls")
    reveal = trying and controls.toggle("reveal", "Reveal the optimum")
if trying:
    by_hand.show(page, reveal)
    raise Waiting

with slider_row:
    plan = svm_study.sliders_for(view, kernel)
    pairs = {
        f"{i + 1}-{j + 1}": (i, j) for i, j in combinations(range(min(len(data.classes), svm.MAX_CLASSES)), 2)
    }
    titles = {
        name: " against ".join(short(data.classes[index], 14) for index in pair)
        for name, pair in pairs.items()
    }
    classes = (
        pairs[controls.select("pair", "Pair of classes", titles, width=230)] if len(pairs) > 1 else (0, 1)
    )

# With one slider and every step solved ahead, the scene is the same wherever the thumb rests.
position = plan.current if kernel != "linear" or not plan.is_swept(view) else None
page.show(
    (kernel, position, classes, hulls),
    lambda seen: chart.scene(
        seen.data,
        seen.plane,
        svm_study.study(seen, plan, classes),
        hulls=hulls,
        with_curves=not seen.is_draft,
    ),
    plan.sliders,
)
machine = svm_study.machine(view, plan)
if not isinstance(machine, svm.Machine):
    raise machine
pair, (c, chosen_kernel) = machine.pairs[classes], plan.setting(plan.current)
predictors = {"Predicted": lambda x: machine.predict(data.transform.scaled(x))}
geometry = {"geometry": ("Geometry", lambda: details.geometry(data, pair, svm_study.overlap(view, classes)))}
page.tabs(
    {
        "programs": ("Primal and dual", lambda: details.programs(view, pair)),
        "proof": ("Proof", lambda: details.proof_tab(view, pair)),
        "rows": ("Rows", lambda: details.rows_tab(view, pair)),
        **(geometry if kernel == "linear" else {}),
        "confusion": (
            "Confusion matrix",
            lambda: quality.tab(
                view,
                ("svm", c, chosen_kernel),
                predictors["Predicted"],
                lambda x: pair.solution.decision_function(data.transform.scaled(x)),
            ),
        ),
        "predict": ("Predict", lambda: predictions.tab(data, predictors)),
    },
    # Both programs are solved again for their tab, which large data should not have to wait for.
    default="programs" if plan.is_swept(view) and len(data.features) <= 100 else "none",
)
page.export(
    f"""
kernel = {f"svm.{chosen_kernel!r}" if chosen_kernel else None}
machine = svm.fit(data.train.scaled, data.train.y, c={c}, kernel=kernel)
for name, part in data.parts.items():
    print(name, "error:", metrics.error_rate(part.y, machine.predict(part.scaled)))

pair = machine.pairs[{classes}]
dual = pair.solution
print("w:", None if dual.w is None else dual.w.tolist(), "b:", dual.b, "objective:", dual.objective)
for i in dual.support:
    print("row", data.train.rows[pair.rows[i]], "alpha:", dual.alpha[i])
""",
    {
        "Alphas and roles": lambda: details.row_table(
            data, pair, svm.certify(*details.rows_of(data, pair), pair.solution)
        ),
        "Predictions": lambda: predictions.for_own_rows(data, predictors),
    },
)
