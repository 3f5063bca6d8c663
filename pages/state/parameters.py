"""Every parameter of a link, declared once. Controls, links, captions, cache keys and docs/links.md follow.

A view narrows a parameter where the data decides its values, as the training rows limit k.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fitscope.core import polynomial, tables
from fitscope.pages.charts.terms import LAYERS
from fitscope.pages.state.kinds import (
    Choice,
    Names,
    Number,
    Numbers,
    Parameter,
    Query,
    Several,
    Steps,
    Switch,
)

AUTOMATIC, CLOSED = "auto", "none"
METHOD_PAGES = ("knn", "regression", "least_squares", "svm")
PAGES = ("", *METHOD_PAGES, "compare", "exercises", "data", "lessons")
KNN, REGRESSION, LEAST_SQUARES, SVM, COMPARE, EXERCISES, DATA, LESSONS = ((page,) for page in PAGES[1:])
LARGEST_SEED = 999_999
FOLDED_LAYERS = ("leave_one_out", "baseline", "support_count")
HOME, NEIGHBOURS = ("",), KNN + REGRESSION
# What a lesson's step can offer: sliders, and then the rest.
CONTROLS = ("k", "y_tie", "degree", "ridge", "C", "gamma", "why", "new_sample", "tables")
# Any step's link may have these, whatever its page.
IN_LESSONS = ("controls", "omit")
# The groups that decide which rows and columns a model gets.
RECIPE_GROUPS = ("generator", "columns", "split")


def as_options(*values: object) -> dict[str, str]:
    """Options that are worded as they are spelled."""
    return {str(value): str(value) for value in values}


def _group(parameters: list[Parameter], **shared: Any) -> Iterator[Parameter]:
    return (replace(parameter, **shared) for parameter in parameters)


def _automatic(options: dict[str, str]) -> dict[str, str]:
    return {AUTOMATIC: "Automatic"} | options


def _tabs(pages: tuple[str, ...], **titles: str) -> Choice:
    """A method page's details. Each page also has predictions and its charts' numbers."""
    options = titles | {"predict": "Predict", "numbers": "Numbers", CLOSED: ""}
    return Choice("tab", "Details", options, pages=pages, default=CLOSED, control="segments")


# fmt: off
_SOURCE: list[Parameter] = [
    Parameter("data", "Data set", values="a built-in set's name, `upload` or `drawing`",
              default_is="the page's own"),
    Parameter("file", "The files that the link needs", values="names; repeat it for each"),
    Parameter("check", "Their checksum", values="8 hexadecimal digits"),
    Parameter("points", "A drawing's points", values="see below"),
    Parameter("table", "A small table's rows", values="see below"),
    Switch("share", "Put these points in the link",
           help="They are rows of your file. Anyone with the link can read them, and they stay in this "
                "browser's history."),
]
_READING: list[Parameter] = [
    Parameter("sheet", "Sheet", values="a sheet's name", default=AUTOMATIC),
    Choice("separator", "Separator", _automatic(as_options(*tables.SEPARATORS))),
    Choice("encoding", "Encoding", _automatic(as_options(*tables.ENCODINGS))),
    Choice("decimal", "Decimal mark", _automatic({".": "point", ",": "comma"})),
    Choice("header", "Header row", _automatic({"1": "yes", "0": "no"})),
    Choice("skip", "Rows to skip", _automatic(as_options(*range(201))), values="`auto`, or 0 to 200"),
]
_GENERATOR: list[Parameter] = [
    Number("size", "Rows", 4, 100_000, 10, help="How many rows to generate, test rows included.",
           default_is="the data set's"),
    Number("noise", "Noise", 0.0, 1.5, 0.05, control="slider", default_is="the data set's",
           help="The standard deviation of the random scatter that is added to each row."),
]
_COLUMNS: list[Parameter] = [
    Choice("target", "Target", pinned=True, help="The column to predict.", values="a column's name",
           default_is="what the table shows, or asked"),
    Choice("task", "Treat the target as", {"classification": "Classes", "regression": "A quantity"},
           help="Classes are names, such as species; a quantity is a number to come close to.",
           default_is="what the target shows"),
    Several("features", "Features", values="column names; repeat it for each", default_is="guessed",
            help="The columns to predict it from."),
    Choice("missing", "Missing values", {"fill": "Fill them in", "drop": "Drop their rows"},
           help="A number is filled with the training median, and a gap in text is a category of its own."),
    Numbers("missing_codes", "Read as missing", values="numbers, with commas"),
    Choice("picture", "Picture", {"slice": "Slice", "projection": "Projection"}, affects="picture",
           control="segments", pages=KNN + LEAST_SQUARES + COMPARE,
           help="A slice varies two features and holds the rest still; a projection shows all of them along "
                "their two principal components."),
    Choice("across", "Picture: across", affects="picture", values="a feature",
           default_is="one of the two most telling"),
    Choice("up", "Picture: up", affects="picture", values="a feature", default_is="the other"),
]
_SPLIT: list[Parameter] = [
    Choice("split", "Split",
           {"random": "Random", "first": "The first n rows train", "none": "No test rows",
            "column": "As a column says"},
           help="Which rows are kept from the model to test it; a random split keeps the classes' shares.",
           default_is="the data set's"),
    Number("test", "Test rows (%)", 5, 90, 5, default=30, control="slider",
           help="The share of the rows that is kept from the model."),
    Number("first", "Training rows", 1, values="1 to the number of rows", default_is="70% of the rows"),
    Switch("keep_copies_together", "Keep copies of a row on one side"),
    Number("seed", "Seed", 0, LARGEST_SEED, help="Fixes all that is random: generated rows, split and folds.",
           default_is="19 for `moons`, 17 for `mixture`, 6 for `sine`, else 0"),
    Choice("scaling", "Scaling", {"none": "None", "minmax": "Min-max", "standard": "Standard"},
           help="Gives the features like ranges, learned from the training rows, so that none dominates.",
           default_is="`minmax` for `titanic`, `standard` for `penguins`, else `none`"),
    Number("sample", "Rows in a seeded sample", 10, 1_000_000, default_is="all rows"),
]

_DEGREE_HELP = "The highest power of x: the higher it is, the more the curve can bend."
_TIE = Choice("y_tie", "y_tie, who wins a tie", scope="data",
              help="The class that is predicted where the neighbours' vote is level.",
              values="`nearest member`, or a label, plain or with a backslash before Markdown characters")
_MODEL: list[Parameter] = [
    Number("k", "k, the number of neighbours", 1, 200, default=5, control="slider",
           pages=HOME + NEIGHBOURS + COMPARE, values="`k_min` to `k_max`",
           help="How many of the nearest training rows decide each prediction."),
    Number("k_min", "Smallest k", 1, 200, default=1, pages=NEIGHBOURS, affects="picture"),
    Number("k_max", "Largest k", 2, 200, default=50, pages=NEIGHBOURS),
    replace(_TIE, pages=KNN, control="slider", default_is="the first class"),
    replace(_TIE, pages=COMPARE, label="k-NN gives a tied vote to", default_is="the nearest member's class"),
    replace(_TIE, pages=EXERCISES, default_is="the last class"),
    Choice("weights", "Neighbours count", {"uniform": "Equally", "distance": "By 1 / distance"},
           pages=NEIGHBOURS, help="Whether a nearer neighbour has more say than a farther one."),
    Choice("metric", "Distance",
           {"euclidean": "Euclidean", "manhattan": "Manhattan", "chebyshev": "Chebyshev"}, pages=NEIGHBOURS,
           help="Euclidean is the straight line, Manhattan adds up the features' differences, and Chebyshev "
                "takes the largest."),
    Choice("aggregate", "Predict their", {"mean": "Mean", "median": "Median"}, pages=REGRESSION),
    Choice("ties", "Equal distances are judged", {"exact": "As on paper", "float": "As float64 rounds them"},
           pages=NEIGHBOURS,
           help="0.1 and 0.3 are equally far from 0.2 on paper, but not in the float64 that most code uses."),
    Choice("model", "Show", {"both": "Both", "polynomial": "Polynomial", "knn": "k-NN"}, pages=REGRESSION,
           control="segments", affects="picture"),
    Number("degree", "Polynomial degree", 0, polynomial.MAX_DEGREE, default=3, control="slider",
           pages=REGRESSION, help=_DEGREE_HELP, values="`degree_min` to `degree_max`"),
    Number("degree_min", "Smallest degree", 0, polynomial.MAX_DEGREE, default=0, pages=REGRESSION,
           affects="picture"),
    Number("degree_max", "Largest degree", 1, polynomial.MAX_DEGREE, default=polynomial.MAX_DEGREE,
           pages=REGRESSION,
           help="Without a ridge penalty, the degree also stops where the fit meets every row."),
    Number("degree", "Degree of the boundaries", 1, 10, default=1, control="slider", pages=LEAST_SQUARES,
           help="At 1 the boundaries are straight; above that, products of features let them curve."),
    Number("degree", "Degree", 1, 6, default=3, control="slider", pages=SVM,
           help="The power in the polynomial kernel, (gamma ⟨x, z⟩ + 1) to this degree."),
    Number("degree", "Polynomial degree", 0, 15, default=3, control="slider", pages=COMPARE,
           help=_DEGREE_HELP),
    Switch("with_ridge", "Add a ridge penalty", pages=REGRESSION, affects="picture",
           help="Gives the polynomial a slider that holds its coefficients down.",
           default_is="`1` if `ridge` is given"),
    Steps("ridge", "Ridge penalty", as_options("0", *(f"{10.0**power:g}" for power in range(-9, 3))),
          pages=REGRESSION, control="slider", values="0, or any number from 1e-12 up",
          help="The fit minimises its squared errors plus this times its squared coefficients, with x scaled "
               "to [−1, 1] and the constant free."),
    Choice("error", "Error as", {"mse": "Mean squared error", "rmse": "Its root"}, pages=REGRESSION,
           help="The root of the mean squared error is in the target's own units."),
    Choice("kernel", "Kernel", {"linear": "Linear", "polynomial": "Polynomial", "rbf": "RBF"}, pages=SVM,
           control="segments",
           help="The boundary's shape: straight, a polynomial curve, or any smooth curve (RBF)."),
    Steps("C", "C, the cost of a violation", scope="data", pages=SVM, control="slider",
          help="What a row inside the margin costs: a small C lets many in, and ∞, the hard margin, none.",
          values="any positive number, or `∞` for the hard margin",
          default_is="`∞` if linear and separable, else `1`"),
    Steps("gamma", "gamma, how tightly it bends", scope="data", pages=SVM, control="slider",
          help="It multiplies ‖x − z‖² in the RBF kernel, and ⟨x, z⟩ in the polynomial one.",
          values="any positive number",
          default_is="the 1 or 3 times a power of ten nearest 1 / (features × variance)"),
    Choice("pair", "Pair of classes", scope="data", pages=SVM,
           help="Each pair of classes has an SVM of its own, and these vote; this one's margins are drawn.",
           values="two classes by their place in sorted order, such as `1-3`", default_is="`1-2`"),
    Numbers("line", "Your line's handles", 4, scope="data", pages=SVM, values="`x1,y1,x2,y2`",
            default_is="a level line"),
    Number("folds", "Folds", 2, 20, default=10, pages=COMPARE,
           help="The training rows are cut into this many parts, and each is held out in turn."),
    Choice("rule", "Choose each setting by",
           {"minimum": "Least error", "one_standard_error": "Simplest within one standard error"},
           pages=COMPARE, help="The second choice gives up a little error for a smoother model."),
    Switch("tune_gamma", "Tune the RBF kernel's gamma too", pages=COMPARE,
           help="Cross-validates five values of gamma, not just the usual one, in five times the time."),
    Several("methods", "Methods side by side", pages=COMPARE, values="titles; repeat it for each",
            default_is="all"),
    Choice("method", "Method", pages=COMPARE, control="segments",
           values="[a method's name](model-selection.md#methods)", default_is="the first offered"),
]
_PICTURE: list[Parameter] = [
    Switch("both", "Also draw the other y_tie's errors", pages=KNN),
    Switch("residuals", "Draw the residuals", pages=REGRESSION,
           help="A residual is the gap between a row and the fit."),
    Switch("hulls", "Convex hulls", pages=SVM,
           help="The shape that a rubber band would make around each class."),
    Switch("by_hand", "Try it by hand", pages=SVM),
    Switch("reveal", "Reveal the optimum", pages=SVM),
    Choice("axis", "Error axis", {AUTOMATIC: "Automatic", "linear": "Linear", "log": "Logarithmic"},
           pages=(*METHOD_PAGES, *COMPARE), help="Automatic is logarithmic where an error explodes."),
    Switch("log_k", "k on a logarithmic axis", pages=NEIGHBOURS),
    Names("show", "Layers that wait for a click", FOLDED_LAYERS, pages=METHOD_PAGES),
    Numbers("zoom", "The part of the picture that is shown", 4, scope="data", pages=METHOD_PAGES,
            values="`x0,x1,y0,y1`", default_is="all rows"),
    Numbers("earlier", "Earlier samples", scope="data", pages=METHOD_PAGES,
            values="up to 8 seeds, with commas"),
    Parameter("pin", "A pinned fit", scope="data", pages=METHOD_PAGES, values="the link to that fit"),
    Choice("ask", "Ask about",
           {"point": "A point", "training": "A training row", "left_out": "A training row, left out",
            "test": "A test row"},
           scope="data", pages=NEIGHBOURS),
    Number("row", "Row", 1, scope="data", pages=NEIGHBOURS, values="a row's number", default_is="the first"),
    Numbers("point", "The point asked about", scope="data", pages=NEIGHBOURS,
            values="coordinates, with commas", default_is="the medians"),
]
_LAYOUT: list[Parameter] = [
    Names("hide", "Hidden layers", tuple(LAYERS)),
    Switch("present", "Present", scope="visit"),
    Switch("edit", "Edit points", pages=METHOD_PAGES),
    _tabs(KNN, why="Why this prediction?", confusion="Confusion matrix", left_out="Leave-one-out mistakes"),
    _tabs(REGRESSION, equation="Equation", coefficients="Coefficients by degree",
          residuals="Residuals and R²", why="Why this prediction?"),
    _tabs(LEAST_SQUARES, matrices="The matrices", scores="Scores", derivation="Derivation",
          confusion="Confusion matrix"),
    replace(_tabs(SVM, programs="Primal and dual", proof="Proof", rows="Rows", geometry="Geometry",
                  confusion="Confusion matrix", line="Type the line"),
            default_is="`programs`, unless the data is large"),
    Choice("tab", "Show",
           {"side_by_side": "Side by side", "validation": "Cross-validation", "learning": "Learning curve",
            "bias_variance": "Bias and variance", "predict": "Predict"},
           pages=COMPARE, control="segments"),
    Choice("tab", "Show",
           {"preview": "Preview", "summary": "Columns", "balance": "Target", "matrix": "Scatter matrix"},
           pages=DATA, control="segments"),
    Choice("positive", "Positive class", scope="data", pages=KNN + LEAST_SQUARES + SVM,
           values="a class label", default_is="the last class"),
    Choice("predict_with", "Predict with", pages=REGRESSION + COMPARE,
           values="[a method's name](model-selection.md#methods)", default_is="the first offered"),
]
_EXERCISE: list[Parameter] = [
    Choice("question", "Question",
           {"A1": "A1 Ties", "A2": "A2 Leave-one-out", "A3": "A3 Least squares", "A4": "A4 Six points",
            "A5": "A5 Primal and dual", "B1": "B1 A line", "B2": "B2 Polynomials", "B3": "B3 Neighbours",
            "B4": "B4 Flexibility", "check": "Check my answer", "mark": "Mark a class"},
           control="segments", affects="picture"),
    Parameter("answer", "The question whose answer is revealed", affects="picture", values="`A1` to `B4`"),
    Choice("using", "Using", scope="data", values="the one feature that a regression used",
           default_is="all features"),
    Choice("checking", "My answer is",
           {"polynomial": "Polynomial errors against degree", "coefficients": "Coefficients",
            "knn": "k-NN errors against k", "best_k": "The best k",
            "weight_matrix": "Least squares' matrix W̃", "w_and_b": "An SVM's w and b", "w": "An SVM's w",
            "b": "An SVM's b", "boundary": "An SVM's boundary", "alphas": "An SVM's alphas",
            "support_vectors": "An SVM's support vectors"},
           default_is="the first offered"),
    Choice("which", "Measured as",
           {"train": "Training error", "test": "Test error", "leave_one_out": "Leave-one-out error"}),
    Number("from_k", "From k", 1, default=1, values="1 to the number of training rows"),
    Number("to_k", "To k", 1, values="`from_k` to the number of training rows",
           default_is="15 for `best_k`; a curve may stop anywhere"),
    Number("from_degree", "From degree", 0, polynomial.MAX_DEGREE, default=0),
    Number("to_degree", "To degree", 0, polynomial.MAX_DEGREE,
           default_is="a curve may stop anywhere, and coefficients may be of any degree"),
    Number("step", "In steps of", 1, 100, default=1),
    Number("cost", "C, or 0 for the hard margin", 0.0, 1e9, 1.0, default=0.0, scope="data"),
]
_LESSON: list[Parameter] = [
    Parameter("lesson", "The lesson that is open", values="a shipped lesson's name, or one of your own",
              default_is="none"),
    Number("step", "Its step", 1, default=1, values="1 to the number of steps"),
    Names("controls", "In a step's link: the controls to show", CONTROLS,
          default_is="[what fits](lessons.md#controls)"),
    Names("omit", "In a step's link: what is never shown", (*LAYERS, "curves"),
          values="the layers of `hide`, and `curves`"),
]
# fmt: on

PARAMETERS = (
    *_group(_SOURCE, group="source", scope="data", affects="layout"),
    *_group(_READING, group="reading", scope="data"),
    *_group(_GENERATOR, group="generator", scope="data"),
    *_group(_COLUMNS, group="columns", scope="data"),
    *_group(_SPLIT, group="split", scope="data"),
    *_group(_EXERCISE, group="exercise", pages=EXERCISES),
    *_group(_LESSON, group="lesson", pages=LESSONS, affects="layout"),
    *_MODEL,
    *_group(_PICTURE, group="view", affects="picture"),
    *_group(_LAYOUT, group="view", affects="layout"),
)
ON_PAGE = {
    page: {parameter.name: parameter for parameter in PARAMETERS if page in (parameter.pages or PAGES)}
    for page in PAGES
}


def migrated(query: Query) -> Query:
    """A link of version 1 in today's names: Check my answer called its y_tie `tie`."""
    return {"y_tie" if name == "tie" else name: texts for name, texts in query.items()}
