"""The built-in data sets, and the settings that each one opens with."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from . import generators
from .inputs import Floats, as_count, check_choice
from .reprs import ShortRepr
from .splits import random_stream
from .tables import MAX_ROWS, read_table

FOLDER = Path(__file__).resolve().parent.parent / "data"


@dataclass(frozen=True, repr=False)
class Dataset(ShortRepr):
    """A file in `data/`, or a generator with its default size and noise. The target is the last column."""

    title: str
    about: str
    task: str = "classification"
    features: tuple[str, ...] | None = None
    split: str = "random"
    scaling: str = "none"
    generator: generators.Generator | None = None
    size: int = 300
    noise: float = 0.25
    seed: int = 0  # one whose sample shows the set's point
    truth: Callable[[Floats], Floats] | None = None
    _shown = "title task about"


DATASETS = {
    "moons": Dataset("Moons", "Two interlocking arcs.", generator=generators.moons, noise=0.3, seed=19),
    "mixture": Dataset(
        "Gaussian mixture",
        "Two overlapping classes of ten clouds each, by the recipe in The Elements of Statistical Learning.",
        generator=generators.mixture,
        size=286,  # leaves the book's 200 training rows
        noise=0.45,  # the book's is √(1/5) = 0.447
        seed=17,
    ),
    "circles": Dataset("Circles", "One ring inside another.", generator=generators.circles),
    "xor": Dataset("XOR", "Opposite quadrants share a class.", generator=generators.xor),
    "spirals": Dataset("Spirals", "Two arms wound together.", generator=generators.spirals, noise=0.15),
    "blobs": Dataset("Blobs", "Three round clouds.", generator=generators.blobs, noise=0.55),
    "row_of_three": Dataset(
        "Three in a row", "Three clouds along one line.", generator=generators.row_of_three, noise=0.35
    ),
    "separable": Dataset(
        "Separable points",
        "Two classes either side of an empty band.",
        split="none",
        generator=generators.separable,
        size=31,
        noise=0.0,
    ),
    "sine": Dataset(
        "Noisy sine",
        "y = sin(2πx) plus normal noise.",
        task="regression",
        generator=generators.sine,
        size=50,
        seed=6,
        truth=generators.sine_truth,
    ),
    "auto": Dataset(
        "Auto MPG", "Fuel economy of 392 cars (Donoho and Ramos).", "regression", features=("horsepower",)
    ),
    "titanic": Dataset(
        "Titanic",
        "1,309 passengers (Harrell and Cason, Vanderbilt Biostatistics).",
        scaling="minmax",
    ),
    "penguins": Dataset(
        "Palmer penguins",
        "344 penguins of three species (Gorman, Palmer Station LTER).",
        features=("bill_length_mm", "bill_depth_mm"),
        scaling="standard",
    ),
    "iris": Dataset("Iris", "150 flowers of three species (Fisher)."),
    "stripes": Dataset("Stripes", "14 points in diagonal stripes.", split="none"),
    "cross": Dataset("Cross", "14 points on two lines that cross.", split="none"),
    "six_in_line": Dataset("Six in a line", "x = 1 to 6, in three classes.", split="none"),
    "six_points": Dataset("Six points", "Six points on a parabola, which a line can separate.", split="none"),
}


def load(
    name: str, *, size: int | None = None, noise: float | None = None, seed: int | None = None
) -> pd.DataFrame:
    """A built-in table. `size`, `noise` and `seed` apply to the generated ones."""
    check_choice(name, "The data set", list(DATASETS))
    dataset = DATASETS[name]
    if dataset.generator is None:
        return read_table(FOLDER / f"{name}.csv").frame
    rows = as_count(dataset.size if size is None else size, "size", 2, MAX_ROWS)
    random = random_stream(dataset.seed if seed is None else seed)
    x, y = dataset.generator(rows, dataset.noise if noise is None else noise, random)
    frame = pd.DataFrame(x, columns=["x"] if x.shape[1] == 1 else ["x1", "x2"])
    frame["y" if dataset.task == "regression" else "class"] = y if y.dtype.kind == "U" else y.astype(float)
    return frame
