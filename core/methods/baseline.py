"""What can be had without looking at the features."""

import numpy as np

from ..floats import TargetUnits
from ..inputs import Labels
from ..metrics import majority_class
from .method import Job, Method


def _majority(job: Job) -> Labels:
    return np.full((len(job.values), len(job.query)), majority_class(job.y))


def _mean(job: Job) -> Labels:
    units = TargetUnits.of(job.y)
    return np.full((len(job.values), len(job.query)), units.restore(units.reduce(job.y).mean()))


MAJORITY = Method(
    name="baseline",
    title="Majority class",
    task="classification",
    solve=_majority,
    position=0,
)
MEAN = Method(
    name="baseline",
    title="Mean",
    task="regression",
    solve=_mean,
    position=0,
    linear_in_y=True,
)
