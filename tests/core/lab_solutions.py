"""Students' solutions to sheet B: right ones, and the edits that put one slip into the first of them."""

PYTHON = {
    "rows_and_dicts": """
import numpy as np
def mapForPolynom(x, k):
    return np.vstack([x.astype(float) ** p for p in range(k, -1, -1)])
def trainRegrPolynom(x, y, k):
    A = mapForPolynom(x, k)
    return {"w": np.linalg.solve(A @ A.T, A @ y.T), "k": k}
def predRegrPolynom(model, x):
    return model["w"].T @ mapForPolynom(x, model["k"])
def findkNN(xtr, xtst, k):
    d = ((xtr[:, :, None] - xtst[:, None, :]) ** 2).sum(axis=0)
    return np.argsort(d, axis=0, kind="stable")[:k]
def trainRegrKNN(x, y, k):
    return {"x": x, "y": y, "k": k}
def predRegrKNN(model, x):
    near = model["y"][0][findkNN(model["x"], x, model["k"])]
    return near.mean(axis=0)
""",
    "flat_and_objects": """
import numpy as np
def map_for_polynom(x, k):
    return np.vander(x * 1.0, k + 1).T
def train_regr_polynom(x, y, k):
    return np.polynomial.Polynomial.fit(x, y, k)
def pred_regr_polynom(model, x):
    return model(x)
def find_knn(xtr, xtst, k):
    a, b = np.atleast_2d(xtr).T, np.atleast_2d(xtst).T
    return list(zip(*[sorted(range(len(a)), key=lambda i: np.linalg.norm(a[i] - q))[:k] for q in b]))
class Model:
    def __init__(self, x, y, k):
        self.x, self.y, self.k = x, y, k
train_regr_knn = Model
def pred_regr_knn(model, x):
    return [sum(model.y[i] for i in column) / model.k for column in zip(*find_knn(model.x, x, model.k))]
""",
    "single_precision_and_closures": """
import numpy as np
def map_for_polynom(x, k):
    return np.float32(x) ** np.arange(k + 1, dtype="f")[::-1, None]
def train_regr_polynom(x, y, k):
    return (y @ np.linalg.pinv(map_for_polynom(x, k)[::-1].astype(float)), k)
def pred_regr_polynom(model, x):
    return model[0] @ map_for_polynom(x, model[1])[::-1]
def find_knn(xtr, xtst, k):
    return ((xtr**2).sum(0)[:, None] - 2 * xtr.T @ xtst).argsort(0, kind="stable")[:k]
def train_regr_knn(x, y, k):
    return lambda at: y[find_knn(x, at, k)].mean(0)
def pred_regr_knn(model, x):
    return model(x)
""",
}

MATLAB = {
    "structs": """
function A = mapForPolynom(x, k)
A = bsxfun(@power, x, (k:-1:0)');
function model = trainRegrPolynom(x, y, k)
A = mapForPolynom(x, k);
model = struct('w', A' \\ y', 'k', k);
function y = predRegrPolynom(model, x)
y = model.w' * mapForPolynom(x, model.k);
function found = findkNN(xtr, xtst, k)
for j = 1:size(xtst, 2)
    d = sum(bsxfun(@minus, xtr, xtst(:, j)) .^ 2, 1);
    [~, order] = sort(d);
    found(:, j) = order(1:k)';
end
function model = trainRegrKNN(x, y, k)
model = struct('x', x, 'y', y, 'k', k);
function y = predRegrKNN(model, x)
found = findkNN(model.x, x, model.k);
near = reshape(model.y(found), size(found));
y = mean(near, 1);
""",
    "cells_and_handles": """
function A = mapForPolynom(x, k)
A = flipud(cumprod([ones(size(x)); repmat(x, k, 1)], 1));
function model = trainRegrPolynom(x, y, k)
[p, ~, mu] = polyfit(x, y, k);
model = @(at) polyval(p, at, [], mu);
function y = predRegrPolynom(model, x)
y = model(x);
function found = findkNN(xtr, xtst, k)
[~, order] = sort(sum(xtr .^ 2, 1)' - 2 * xtr' * xtst, 1);
found = int32(order(1:k, :));
function model = trainRegrKNN(x, y, k)
model = {[x; y], k};
function y = predRegrKNN(model, x)
for j = 1:size(x, 2)
    y(j) = mean(model{1}(end, findkNN(model{1}(1:end - 1, :), x(:, j), model{2})));
end
""",
}

MAP, FIT, CURVE = "mapForPolynom", "trainRegrPolynom", "predRegrPolynom"
FIND, STORE, MEAN = "findkNN", "trainRegrKNN", "predRegrKNN"

# The functions to blame, what they must be told, and the edit in Python and in MATLAB.
SLIPS = [
    (MAP, "wrong order", ("range(k, -1, -1)", "range(k + 1)"), ("k:-1:0", "0:k")),
    (MAP, "transposed", ("-1, -1)])", "-1, -1)]).T"), ("0)');", "0)')';")),
    (MAP, "ones, x^0, is missing", ("k, -1, -1", "k, 0, -1"), ("k:-1:0", "k:-1:1")),
    (MAP, "stop at x^(k-1)", ("range(k, -1, -1)", "range(k)"), ("k:-1:0", "0:k-1")),
    (MAP, "start at x^(k+1)", ("range(k,", "range(k + 1,"), ("k:-1:0", "k+1:-1:0")),
    (MAP, "overflow", (".astype(float)", ""), None),
    (MAP, "No function is named", ("def mapForPolynom", "def mapForPolynomial"), None),
    (FIT, "degree k - 1", ("    A = map", "    k -= 1; A = map"), ("\nA = map", "\nk = k - 1; A = map")),
    (FIT, "degree k + 1", ("    A = map", "    k += 1; A = map"), ("\nA = map", "\nk = k + 1; A = map")),
    (FIT, "swapped", ("def trainRegrPolynom(x, y", "def trainRegrPolynom(y, x"), ("nom(x, y", "nom(y, x")),
    (
        FIT,
        "no constant",
        ("A @ A.T,", "A @ A.T + np.diag([0] * k + [1e30]),"),
        ("A' \\ y'", "[A(1:k, :)' \\ y'; 0]"),
    ),
    (FIT, "It raised", ("A @ A.T,", "A.T @ A,"), ("A' \\ y'", "A \\ y'")),
    (FIT, "returns nothing", ('return {"w"', '{"w"'), None),
    (CURVE, "wrong order", ('["w"].T', '["w"][::-1].T'), ("model.w'", "flipud(model.w)'")),
    (
        CURVE,
        "transposed",
        (
            'model["w"].T @ mapForPolynom(x, model["k"])',
            'mapForPolynom(x, model["k"]).T @ model["w"].reshape(-1, 1)',
        ),
        ("model.w' * mapForPolynom(x, model.k)", "mapForPolynom(x, model.k)' * model.w"),
    ),
    (
        CURVE,
        "constant term",
        ('return model["w"].T', 'return -model["w"][-1] + model["w"].T'),
        ("y = model.w'", "y = -model.w(end) + model.w'"),
    ),
    (CURVE, "line ", ('model["w"].T', 'model["v"].T'), ("model.w'", "model.v'")),
    (
        f"{FIT} {CURVE}",
        "has it: coefficients",
        ("A @ A.T,", "A @ A.T + np.eye(k + 1),"),
        ("A' \\ y'", "A * y'"),
    ),
    (FIND, "Python counts from 0", ('"stable")[:k]', '"stable")[:k] + 1'), None),
    (FIND, "MATLAB counts from 1", None, ("order(1:k)'", "order(1:k)' - 1")),
    (FIND, "transposed", ('"stable")[:k]', '"stable")[:k].T'), ("found(:, j)", "found(j, :)")),
    (
        FIND,
        "tie",
        ("np.argsort(d,", "len(d) - 1 - np.argsort(d[::-1],"),
        ("sort(d);", "sort(fliplr(d)); order = numel(d) + 1 - order;"),
    ),
    (FIND, "farthest", ("argsort(d,", "argsort(-d,"), ("sort(d)", "sort(-d)")),
    (FIND, "skipped", ("[:k]", "[1 : k + 1]"), ("order(1:k)", "order(2:k + 1)")),
    (FIND, "not last", ("[:k]", "[:k][::-1]"), ("order(1:k)", "order(k:-1:1)")),
    (FIND, "distances, not", ("np.argsort", "np.sort"), ("[~, order]", "order")),
    (
        FIND,
        "absolute",
        (") ** 2).sum", ").__abs__()).sum"),
        ("d = sum(bsxfun(@minus,", "d = sum(bsxfun(@(a, b) sqrt(abs(a - b)),"),
    ),
    (FIND, "signs", (") ** 2).sum", ")).sum"), (" .^ 2", "")),
    (
        FIND,
        "first feature",
        ("xtr[:, :, None] - xtst[:,", "xtr[:1, :, None] - xtst[:1,"),
        ("xtr, xtst(:, j)", "xtr(1, :), xtst(1, j)"),
    ),
    (FIND, "floats", ("[:k]", "[:k] * 1.0"), None),
    (STORE, "It raised", ('"y": y,', '"y": z,'), ("'y', y,", "'y', z,")),
    (f"{STORE} {MEAN}", "has it: y", ('"y": y, ', ""), ("'y', y, ", "")),
    (MEAN, "divide by k", ("near.mean", "near.sum"), ("mean(near", "sum(near")),
    (MEAN, "median", ("near.mean(", "np.median(near, "), ("mean(near", "median(near")),
    (MEAN, "over the test points", ("mean(axis=0)", "mean(axis=1)"), ("near, 1", "near, 2")),
    (MEAN, "transposed", ("mean(axis=0)", "mean(axis=0)[:, None]"), ("near, 1)", "near, 1)'")),
    (MEAN, "x, not their y", ('model["y"][0]', 'model["x"][0]'), ("model.y(", "model.x(")),
    (MEAN, "k = 1", ("near.mean", "near.squeeze().mean"), ("near, 1", "near")),
    (MEAN, "single test point", None, ("reshape(model.y(found), size(found))", "model.y(found)")),
    (
        MEAN,
        "tie",
        ('[0][findkNN(model["x"],', '[0, ::-1][findkNN(model["x"][:, ::-1],'),
        ("found = findkNN(model.x,", "model.y = fliplr(model.y); found = findkNN(fliplr(model.x),"),
    ),
]
