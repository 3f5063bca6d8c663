"""Error against a model's setting."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .inputs import Floats, Labels
from .reprs import Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Curve(Result):
    """Errors at each of the `setting`'s `values`. `test` is None without test rows; NaN is undefined."""

    values: Labels
    train: Floats
    test: Floats | None
    leave_one_out: Floats
    setting: str
    _shown = "setting values train test leave_one_out best_values"

    @property
    def best_values(self) -> Labels:
        """Every value with the least leave-one-out error."""
        return minimisers(self.values, self.leave_one_out)

    def to_frame(self) -> "pd.DataFrame":
        """The columns train, test (if there are test rows) and leave_one_out, indexed by the setting."""
        import pandas as pd  # takes longer to import than all of k-NN

        errors = {"train": self.train, "test": self.test, "leave_one_out": self.leave_one_out}
        columns = {name: values for name, values in errors.items() if values is not None}
        return pd.DataFrame(columns, pd.Index(self.values, name=self.setting))


def minimisers(values: Labels, errors: Floats) -> Labels:
    """Every value whose error is the least, to rounding. Empty if no error is finite."""
    finite = np.isfinite(errors)
    if not finite.any():
        return values[:0]
    return values[finite & (errors <= errors[finite].min() * (1 + 1e-12))]
