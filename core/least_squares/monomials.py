"""All products of the features up to a total degree: 1, x1, x2, x1^2, x1 x2, x2^2, ..."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb

import numpy as np
from scipy import sparse

from ..equations import Decimals
from ..errors import InputError
from ..inputs import Floats, Ints

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def count(features: int, degree: int) -> int:
    """The number of monomials, the constant included."""
    return comb(features + degree, degree)


@dataclass(frozen=True)
class Monomials:
    """`terms` lists each monomial's factors, lowest degree first: (0, 0, 1) is x1^2 x2.

    A term is its entry of `_parents` times the feature in `_last_factors`. Multiplying out a term of
    x + offset gives products multiplicity * part(x) * rest(offset), which are the columns
    (part, term, rest, multiplicity) of `_expansions`.
    """

    features: int
    degree: int
    terms: tuple[tuple[int, ...], ...]
    _parents: Ints
    _last_factors: Ints
    _expansions: Ints

    def at(self, x: Floats) -> Floats:
        """(rows, terms): the value of every monomial in every row of x."""
        values = np.empty((len(self.terms), len(x)), dtype=x.dtype)
        values[0] = 1
        values[1 : self.features + 1] = x.T
        for degree in range(2, self.degree + 1):
            level = slice(count(self.features, degree - 1), count(self.features, degree))
            np.multiply(
                values[self._parents[level]], values[1 + self._last_factors[level]], out=values[level]
            )
        return values.T

    def shift(self, offset: Floats) -> sparse.csr_array:
        """The matrix that turns weights on monomials of x + offset into weights on monomials of x."""
        part, term, rest, multiplicity = self._expansions
        entries = multiplicity * self.at(offset[None])[0, rest]
        return sparse.csr_array((entries, (part, term)), shape=(len(self.terms),) * 2)

    def shifted(self, weights: Decimals, offset: Decimals) -> Decimals:
        """`shift(offset) @ weights` for decimals, which sparse matrices cannot hold."""
        part, term, rest, multiplicity = self._expansions
        result = np.zeros_like(weights)
        np.add.at(result, part, (multiplicity * self.at(offset[None])[0, rest])[:, None] * weights[term])
        return result

    def names(self, feature_names: Sequence[str]) -> list[str]:
        if len(feature_names) != self.features:
            raise InputError(
                f"There must be one name per feature ({self.features}), but there are {len(feature_names)}."
            )

        def power(feature: int, exponent: int) -> str:
            return f"{feature_names[feature]}{str(exponent).translate(_SUPERSCRIPTS) if exponent > 1 else ''}"

        return ["·".join(power(*factor) for factor in Counter(term).items()) or "1" for term in self.terms]


@lru_cache(maxsize=32)
def up_to(features: int, degree: int) -> Monomials:
    terms = tuple(
        term for total in range(degree + 1) for term in combinations_with_replacement(range(features), total)
    )
    index = {term: position for position, term in enumerate(terms)}
    expansions = []
    for term in terms:
        for size in range(len(term) + 1):
            for part, multiplicity in Counter(combinations(term, size)).items():
                rest = tuple((Counter(term) - Counter(part)).elements())
                expansions.append((index[part], index[term], index[rest], multiplicity))
    parents = np.array([index[term[:-1]] for term in terms])
    last_factors = np.array([term[-1] if term else 0 for term in terms])
    return Monomials(features, degree, terms, parents, last_factors, np.array(expansions).T)
