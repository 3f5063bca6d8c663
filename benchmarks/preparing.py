"""From a table to scaled training and test rows, beside a scikit-learn pipeline."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from core import prepare
from core.inputs import Floats

from .harness import Case


def cases() -> Iterator[Case]:
    yield _case(100_000, 20)


def wide_cases() -> Iterator[Case]:
    yield from (_case(rows, numbers) for rows, numbers in ((1000, 6), (1_000_000, 4), (10_000, 400)))


def _case(rows: int, numbers: int) -> Case:
    random = np.random.default_rng(0)
    values = np.where(random.random((rows, numbers)) < 0.02, np.nan, random.standard_t(3, (rows, numbers)))
    frame = pd.DataFrame(values).add_prefix("x")
    numeric = list(frame.columns)
    frame["town"], frame["label"] = random.choice(list("abcde"), rows), random.choice(["no", "yes"], rows)
    features, first = [*numeric, "town"], int(0.7 * rows)

    def ours() -> Floats:
        data = prepare.prepare(
            frame,
            "classification",
            target="label",
            features=features,
            split="first",
            train_rows=first,
            scaling="standard",
        )
        return (data.test or data.train).scaled

    def pipeline() -> Floats:
        x_train, x_test, _, _ = train_test_split(
            frame[features], frame["label"], train_size=first, shuffle=False
        )
        columns = make_column_transformer(
            (SimpleImputer(strategy="median"), numeric), (OneHotEncoder(sparse_output=False), ["town"])
        )
        steps = make_pipeline(columns, StandardScaler())
        steps.fit_transform(x_train)
        return np.asarray(steps.transform(x_test))

    def check(a: Floats, b: Floats) -> None:
        np.testing.assert_allclose(a, b, atol=1e-9)

    return Case(
        "Fill, encode and scale",
        f"{rows:,} x {numbers + 1}",
        ours,
        {"scikit-learn pipeline": pipeline},
        check,
        2,
    )
