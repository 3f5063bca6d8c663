"""One pair's primal and dual, side by side, and the proof that they are optimal."""

import numpy as np
import pandas as pd
import streamlit as st
from fitscope.core import svm
from fitscope.core.errors import Overlap
from fitscope.core.inputs import Floats, Labels
from fitscope.core.prepare import Prepared
from fitscope.pages.charts import words
from fitscope.pages.charts.svm import hyperplane
from fitscope.pages.ui import text
from fitscope.pages.ui.method_page import View
from fitscope.pages.ui.text import literal

MOST_ALPHAS = 300


def rows_of(data: Prepared, pair: svm.Pair) -> tuple[Floats, Labels]:
    return data.train.scaled[pair.rows], data.train.y[pair.rows]


def certificate(view: View, pair: svm.Pair) -> svm.Certificate:
    return view.keep(
        ("certificate", *_key(pair)), lambda: svm.certify(*rows_of(view.data, pair), pair.solution)
    )


def programs(view: View, pair: svm.Pair) -> None:
    data, dual, proof = view.data, pair.solution, certificate(view, pair)
    soft, linear = dual.c is not None, dual.w is not None
    if linear:
        # The picture's solver skips cvxpy to keep up with a drag. Both pick the same one of equal optima.
        dual = view.keep(("dual", *_key(pair)), lambda: svm.solve_dual(*rows_of(data, pair), dual.c))
    signs = (
        f"Class “{words.short(dual.classes[0])}” has y = −1, and class “{words.short(dual.classes[1])}” "
        "has y = +1."
    )
    st.caption(literal(signs + " x is the scaled features." * (data.scaling != "none")))
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Primal**")
        feature = "x_i" if linear else r"\phi(x_i)"
        if soft:
            st.latex(
                rf"\begin{{gathered}}\min_{{w,b,\xi}}\ \tfrac12\|w\|^2 + C\textstyle\sum_i \xi_i \\ "
                rf"y_i(w^\top {feature} + b) \ge 1 - \xi_i,\quad \xi_i \ge 0\end{{gathered}}"
            )
        else:
            st.latex(
                r"\begin{gathered}\min_{w,b}\ \tfrac12\|w\|^2 \vphantom{\textstyle\sum_i} \\ y_i(w^\top "
                r"x_i + b) \ge 1\end{gathered}"
            )
        if linear:
            primal = view.keep(
                ("primal", *_key(pair)), lambda: svm.solve_primal(*rows_of(data, pair), dual.c)
            )
            _quantities(data, primal.w, "w", primal.b, primal.objective)
        else:
            _quantities(data, None, "", dual.b, proof.primal_objective)
            st.caption(
                "With a kernel, w lives in feature space. This is the primal objective at w = Σ αᵢ yᵢ φ(xᵢ)."
            )
    with right:
        st.markdown("**Dual**")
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
        alphas = {
            "Row": data.train.rows[pair.rows[shown]],
            "Class": data.train.y[pair.rows[shown]],
            "α": [words.exact(a) for a in dual.alpha[shown]],
        }
        text.table(pd.DataFrame(alphas))
        if len(support) > MOST_ALPHAS:
            st.caption(f"These are the first {MOST_ALPHAS}. The Rows tab has all.")
        st.markdown(literal(uniqueness(proof)))


def uniqueness(proof: svm.Certificate) -> str:
    low, high = proof.b_range
    alphas = (
        "The alphas are unique."
        if proof.alpha_unique
        else "The alphas are not unique: others give the same w and objective, perhaps with fewer support "
        "vectors."
    )
    bias = (
        f" b is not unique: any b from {words.exact(low)} to {words.exact(high)} is optimal, and the "
        "midpoint is shown."
    )
    return alphas + bias * (low != high)


def proof_tab(view: View, pair: svm.Pair) -> None:
    proof = certificate(view, pair)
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


def row_table(data: Prepared, pair: svm.Pair, proof: svm.Certificate) -> pd.DataFrame:
    columns = {
        "α": pair.solution.alpha,
        "Margin y f(x)": proof.margins,
        "Slack ξ": proof.slack,
        "Role": proof.roles,
    }
    return pd.DataFrame({"Row": data.train.rows[pair.rows], "Class": data.train.y[pair.rows]} | columns)


def rows_tab(view: View, pair: svm.Pair) -> None:
    table = row_table(view.data, pair, certificate(view, pair))
    counts = table["Role"].value_counts()
    st.markdown(
        f"Rows by role: {words.series(f'{count:,} {role}' for role, count in counts.items())}. Support "
        "vectors, with α > 0, come first."
    )
    # Rounding noise in a slack of zero is not worth a column of exponents.
    text.table(table.sort_values("α", key=lambda alpha: alpha == 0, kind="stable").round({"Slack ξ": 9}))


def geometry(data: Prepared, pair: svm.Pair, overlap: Overlap | None) -> None:
    if overlap is not None:
        point = words.vector(data.transform.unscaled(overlap.point)[:8].tolist(), 6).replace(
            ")", ", …)" if len(data.features) > 8 else ")"
        )
        st.markdown(
            f"The point {point} lies in both classes' convex hulls, so no hyperplane has it on both "
            "sides. Each class's rows give it, with these weights:"
        )
        rows = pair.rows[overlap.rows]
        text.table(
            pd.DataFrame(
                {"Row": data.train.rows[rows], "Class": data.train.y[rows], "Weight": overlap.weights}
            ).sort_values("Class", kind="stable")
        )
    elif pair.solution.c is None:
        ends = svm.closest_points(*rows_of(data, pair), pair.solution)
        st.markdown(
            "The shortest segment between the two convex hulls is "
            f"{words.number(float(np.linalg.norm(ends[1] - ends[0])), 6)} long, twice the margin. "
            "The hyperplane cuts it in half at a right angle. Each end is its class's support vectors, "
            "averaged with the alphas as weights."
        )
        table = pd.DataFrame(data.transform.unscaled(ends), columns=data.features)
        table.insert(0, "End in class", pair.solution.classes, allow_duplicates=True)
        text.table(table)
    else:
        st.markdown(
            "The two convex hulls do not meet. The shortest segment between them belongs to the hard "
            "margin, at C = ∞."
        )


def _quantities(data: Prepared, w: Floats | None, w_name: str, b: float, objective: float) -> None:
    names = [*(f"{w_name}, for {feature}" for feature in data.features if w is not None), "b", "Objective"]
    values = [words.exact(value) for value in (*hyperplane(data, w, b), objective)]
    text.table(pd.DataFrame({"Quantity": names, "Value": values}))


def _key(pair: svm.Pair) -> tuple[object, ...]:
    return pair.solution.classes.tolist(), pair.solution.c, pair.solution.kernel
