"""One pair's primal and dual, side by side, and the proof that they are optimal."""

import numpy as np
import pandas as pd
import streamlit as st

from fitscope.core import svm
from fitscope.core.inputs import Floats
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import words
from fitscope.pages.frame import tables
from fitscope.pages.frame.escaping import literal
from fitscope.pages.svm import chart
from fitscope.pages.svm.view import SvmView

MOST_ALPHAS = 300


def programs(view: SvmView) -> None:
    data, pair, proof = view.data, view.pair(), view.certificate()
    primal, dual = view.programs()
    soft, linear = dual.c is not None, primal is not None
    first, second = words.distinct(dual.classes.tolist(), 28)
    said = f"Class “{first}” has y = −1, and class “{second}” has y = +1."
    st.caption(literal(said if data.scaling == "none" else f"{said} x is the scaled features."))
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(f"**Primal**, solved by {primal.solver}" if primal else "**Primal**")
        feature = "x_i" if linear else r"\phi(x_i)"
        if soft:
            st.latex(
                rf"\begin{{gathered}}\min_{{w,b,\xi}}\ \tfrac12\|w\|^2 + C\textstyle\sum_i \xi_i \\ "
                rf"y_i(w^\top {feature} + b) \ge 1 - \xi_i,\quad \xi_i \ge 0\end{{gathered}}"
            )
        else:
            st.latex(
                r"\begin{gathered}\min_{w,b}\ \tfrac12\|w\|^2 \vphantom{\textstyle\sum_i} \\ y_i(w^\top "
                rf"{feature} + b) \ge 1\end{{gathered}}"
            )
        if primal:
            _quantities(data, primal.w, "w", primal.b, primal.objective)
        else:
            _quantities(data, None, "", dual.b, proof.primal_objective)
            st.caption(
                "With a kernel, w lives in feature space. This is the primal objective at w = Σ αᵢ yᵢ φ(xᵢ)."
            )
        st.caption(
            "The same model in scikit-learn:" if soft else "In scikit-learn, a huge C comes close to it:"
        )
        st.code(view.scikit_learn_call(), "python", wrap_lines=True)
    with right:
        st.markdown(f"**Dual**, solved by {dual.solver}")
        inner, box = (
            r"\langle x_i, x_j\rangle" if linear else "K(x_i, x_j)",
            r"0 \le \alpha_i \le C" if soft else r"\alpha_i \ge 0",
        )
        st.latex(
            rf"\begin{{gathered}}\max_\alpha\ \textstyle\sum_i \alpha_i - \tfrac12 \sum_{{i,j}} y_i y_j "
            rf"\alpha_i \alpha_j {inner} \\ {box},\quad \textstyle\sum_i \alpha_i y_i = 0\end{{gathered}}"
        )
        _quantities(data, proof.w_from_alpha, "w = Σ αᵢ yᵢ xᵢ", dual.b, dual.objective)
        support = dual.support
        st.markdown(
            f"**{words.count(len(support), 'non-zero α', 'non-zero α')}**, with Σ α = "
            f"{words.exact(float(dual.alpha.sum()))}"
        )
        shown = support[:MOST_ALPHAS]
        key = ("alphas in words", view.classes, view.setting(view.current))
        alphas = {
            "Row": data.train.rows[pair.rows[shown]],
            "Class": data.train.y[pair.rows[shown]],
            "α": view.selection.keep(key, lambda: [words.exact(a) for a in dual.alpha[shown]]),
        }
        tables.show(pd.DataFrame(alphas))
        if len(support) > MOST_ALPHAS:
            st.caption(f"These are the first {MOST_ALPHAS}. The Rows tab has all.")
        st.markdown(literal(chart.uniqueness(proof)))


def proof(view: SvmView) -> None:
    proof = view.certificate()
    st.markdown(
        "No feasible α scores above any feasible (w, b). Here the primal objective is "
        f"{words.number(proof.primal_objective, 10)} "
        f"and the dual is {words.number(proof.dual_objective, 10)}. The **duality gap** is "
        f"{words.number(proof.gap, 2)} (relative to the objective: {words.number(proof.relative_gap, 2)}), "
        "so neither can be improved by more than that."
    )
    lines = [
        f"| {condition.name} | ${condition.formula.replace('|', chr(92) + 'vert ')}$ | "
        f"{words.number(condition.residual, 2)} | {words.number(condition.tolerance, 2)} | "
        f"{'holds' if condition.holds else 'fails'} |"
        for condition in proof.conditions
    ]
    st.markdown(
        "\n".join(
            [
                "| KKT condition | Formula | Worst residual | Tolerance | Verdict |",
                "|---|---|--:|--:|---|",
                *lines,
            ]
        )
    )


def rows(view: SvmView) -> None:
    table = chart.row_table(view.data, view.pair(), view.certificate())
    counts = table["Role"].value_counts()
    st.markdown(
        f"Rows by role: {words.series(f'{count:,} {role}' for role, count in counts.items())}. Support "
        "vectors, with α > 0, come first."
    )
    # Rounding noise in a slack of zero is not worth a column of exponents.
    tables.show(table.sort_values("α", key=lambda alpha: alpha == 0, kind="stable").round({"Slack ξ": 9}))


def geometry(view: SvmView) -> None:
    data, pair, overlap = view.data, view.pair(), view.overlap()
    if overlap is not None:
        st.markdown(literal(chart.overlap_sentence(data, pair, overlap)))
        point = words.vector(data.transform.unscaled(overlap.point)[:8].tolist(), 6).replace(
            ")", ", …)" if len(data.features) > 8 else ")"
        )
        st.markdown(
            f"The point {point} lies in both classes' convex hulls, so no hyperplane has it on both "
            "sides. Each class's rows give it, with these weights:"
        )
        rows = pair.rows[overlap.rows]
        tables.show(
            pd.DataFrame(
                {"Row": data.train.rows[rows], "Class": data.train.y[rows], "Weight": overlap.weights}
            ).sort_values("Class", kind="stable")
        )
    elif pair.solution.c is None:
        units = "" if data.scaling == "none" else " in scaled units"
        ends = svm.closest_points(*view.pair_rows(), pair.solution)
        st.markdown(
            "The shortest segment between the two convex hulls is "
            f"{words.number(float(np.linalg.norm(ends[1] - ends[0])), 6)} long{units}, twice the margin. "
            "The hyperplane cuts it in half at a right angle. Each end is its class's support vectors, "
            "averaged with the alphas as weights."
        )
        table = pd.DataFrame(data.transform.unscaled(ends), columns=data.features)
        table.insert(0, "End in class", pair.solution.classes, allow_duplicates=True)
        tables.show(table)
    else:
        st.markdown(
            "The two convex hulls do not meet. The shortest segment between them belongs to the hard "
            "margin, at C = ∞."
        )


def _quantities(data: Prepared, w: Floats | None, w_name: str, b: float, objective: float) -> None:
    names = [*(f"{w_name}, for {feature}" for feature in data.features if w is not None), "b", "Objective"]
    values = [words.exact(value) for value in (*chart.hyperplane(data, w, b), objective)]
    tables.show(pd.DataFrame({"Quantity": names, "Value": values}))
