"""Read a polynomial or a boundary's equation, such as 5x^2 + 3x + 2 or x2 = (x1 + 19) / 4. Nothing is run."""

import re
from collections.abc import Sequence

import numpy as np

from ..inputs import Floats
from ..polynomial import MAX_DEGREE
from .notation import DECIMAL, last_place
from .weight_names import CONSTANTS

MAX_LENGTH = 3_000
MAX_DEPTH = 10

# A formula is held as a matrix of two rows: its coefficients, and the tolerance of each. Column 0 is the
# constant. Column i is the power i of a lone feature, or else feature i.
Terms = Floats

_TOKEN = re.compile(rf"\s*+(?:(?P<number>{DECIMAL})|@(?P<feature>[0-9]+)@|(?P<symbol>\S))")
_SUBSCRIPTED = re.compile(r"(?<![^\W\d])x_?(?:([0-9]{1,3})|[{(]([0-9]{1,3})[})]|\[([0-9]{1,3})\])", re.I)
_TITLE = re.compile(r"(?s).*(?::|\b(?:is|so|line|boundary|hyperplane|equation|polynomial|fit)\b)", re.I)
_FUNCTION_NAME = re.compile(r"\s*(?:[^\W\d][\w ]*(?:\([\w@, {}]*\))?|w ?['*]? ?(?:x|@1@) ?\+ ?b)\s*")
# Any name may stand before a fit's equals sign, as "2020 sales (in 100 kg)" does, but no value or arithmetic.
_NO_TARGET = re.compile(r"= *[-+0-9.@(\[]|(?<![\w.^@])(?![0-9]{4} )[0-9](?![^()]*\))|\by *[-+*/^]|[-+*/] *@")
# sign(f) and f > 0 are both the classifier of f.
_SIGN_OF = re.compile(r"\b(?:np\.)?(?:sign|sgn) ?(?=\()|(?:>=?|≥) ?0\s{0,9}\Z")
_DOT_PRODUCT = re.compile(r"[\[(]([-+0-9.e/,;& ]{3,400})[\])]'? ?[*@]? ?x(?![\w\[(^])")


class _NoFormula(Exception):
    """The text is something else, perhaps a list of numbers."""


def read_fit(text: str, features: Sequence[str]) -> Terms | None:
    """The terms of "y = ...", up to the highest power that it has. None if `text` is no such formula.

    `text` is plain notation. `features` has a word for each feature, which may be empty.
    """
    try:
        *named, formula = _sides(text, features)
        if "@" not in formula or _NO_TARGET.search("=".join(named)):
            return None
        terms = _Parser(formula, len(features), rounds_whole=True).formula()
    except _NoFormula:
        return None
    # The 1 that is not written in "x + 2.5" may be rounded too.
    terms[1, (terms[1] == 0) & (np.abs(terms[0]) == 1)] = 0.5
    return terms if len(features) > 1 else terms[:, : np.flatnonzero(terms.any(axis=0)).max(initial=0) + 1]


def read_boundary(text: str, features: Sequence[str]) -> tuple[Terms, bool] | None:
    """The terms of f, and whether they come from an equation f = 0, which leaves their sign open."""
    try:
        sides = _sides(_DOT_PRODUCT.sub(_written_out, _SIGN_OF.sub("", text)), features)
        if len(sides) > 1 and _FUNCTION_NAME.fullmatch(sides[0]):
            sides = sides[1:]
        if len(sides) > 2 or "@" not in "".join(sides):
            return None
        terms, *right = (_Parser(side, len(features)).formula() for side in sides)
    except _NoFormula:
        return None
    if right:
        terms = terms + right[0] * [[-1], [1]]
    is_linear = not terms[:, len(features) + 1 :].any()
    return (terms[:, : len(features) + 1], bool(right)) if is_linear else None


def _written_out(product: re.Match[str]) -> str:
    """[a, b] x as (a x1 + b x2)."""
    weights = re.findall(r"[^,;& ]+", product[1])
    if len(weights) < 2 or any(weight in "+-/" for weight in weights):
        return product[0]
    return f"({' + '.join(f'{weight} x{feature}' for feature, weight in enumerate(weights, 1))})"


def _sides(text: str, features: Sequence[str]) -> list[str]:
    """The formula between its equals signs, without a title, and with @i@ for feature i."""
    if len(text) > MAX_LENGTH or "@" in text:
        raise _NoFormula
    text = _with_numbered_features(re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text), features)
    title = _TITLE.match(text)
    if title and set(re.findall(r"(\w+)\)? ?:", title[0].lower())) & CONSTANTS:
        raise _NoFormula  # "intercept: 2 x -3" names two weights
    if title and not re.search(r"(?<![\w@])[0-9]", title[0]):
        text = text[title.end() :]
    text = text.strip(" \t\n,;")
    # Lines of names and numbers are a list, unless an operator joins them.
    if re.search(r"[^-+=\s][ \t]*+\n\s*+[^-+=\s]", text):
        raise _NoFormula
    return re.split(r"==?|≈", text)


def _with_numbered_features(text: str, features: Sequence[str]) -> str:
    def replaced(text: str, name: str, feature: int) -> str:
        return re.sub(rf"(?<![^\W\d]){re.escape(name)}(?![\w\[{{])", f"@{feature}@", text, flags=re.I)

    for feature, name in sorted(enumerate(features, 1), key=lambda pair: -len(pair[1])):
        if name and name.lower() in text.lower() and name != f"x{feature}":  # which is read below
            text = replaced(text, name, feature)
    if len(features) == 1:  # a spreadsheet's trend line loses its raised exponents when copied
        text = re.sub(r"(?<![^\W\d])x(?=[2-9]\b)", "x^", text)
    subscripts = [int("".join(parts)) for parts in _SUBSCRIPTED.findall(text)]
    first = 0 if 0 in subscripts and len(features) not in subscripts else 1
    text = _SUBSCRIPTED.sub(lambda found: f"@{int(''.join(found.groups(''))) + 1 - first}@", text)
    if len(features) == 1:
        return replaced(text, "x", 1)
    is_x_y_plane = len(features) == 2 and "@" not in text
    return replaced(replaced(text, "x", 1), "y", 2) if is_x_y_plane else text


def _in_fraction(token: re.Match[str]) -> bool:
    before, after = token.string[: token.start()], token.string[token.end() :]
    return before.rstrip().endswith("/") or after.lstrip().startswith("/")


class _Parser:
    """A sum of products of powers, by recursive descent. Whole numbers are exact.

    With `rounds_whole`, those outside brackets and fractions may be rounded, as they may in a list.
    """

    def __init__(self, text: str, features: int, *, rounds_whole: bool = False) -> None:
        self.rounds_whole = rounds_whole
        self.tokens = list(_TOKEN.finditer(text.rstrip()))[::-1]
        self.features = features
        self.size = 1 + (MAX_DEGREE if features == 1 else features)

    @np.errstate(all="ignore")
    def formula(self) -> Terms:
        terms = self._sum(0)
        if self.tokens or not (np.abs(terms) <= 1e300).all():
            raise _NoFormula
        return terms

    def _take(self, symbols: str) -> str:
        """The next token if it is one of `symbols`, else nothing."""
        symbol = self.tokens[-1]["symbol"] if self.tokens else None
        return self.tokens.pop()["symbol"] if symbol and symbol in symbols else ""

    def _sum(self, depth: int) -> Terms:
        total = self._product(depth)
        while sign := self._take("+-"):
            total = total + self._product(depth) * [[-1 if sign == "-" else 1], [1]]
        return total

    def _product(self, depth: int) -> Terms:
        product = self._power(depth)
        while self.tokens:
            if self._take("/"):
                product = self._times(product, self._reciprocal(self._power(depth)))
            elif self._take("*") or self.tokens[-1]["feature"] or self.tokens[-1]["symbol"] in ("(", "["):
                product = self._times(product, self._power(depth))
            else:
                break
        return product

    def _power(self, depth: int) -> Terms:
        sign = [[-1 if self._take("+-") == "-" else 1], [1]]
        base = self._atom(depth)
        if not self._take("^"):
            return base * sign
        exponent = self.tokens.pop()["number"] if self.tokens else None
        if not (exponent and exponent.isdigit() and int(exponent) <= MAX_DEGREE):
            raise _NoFormula
        power = self._term(0, 1)
        for _ in range(int(exponent)):
            power = self._times(power, base)
        return power * sign

    def _atom(self, depth: int) -> Terms:
        if depth < MAX_DEPTH and self._take("(["):
            inner = self._sum(depth + 1)
            if not self._take(")]"):
                raise _NoFormula
            return inner
        token = self.tokens.pop() if self.tokens else None
        if token and token["feature"] and 1 <= int(token["feature"]) <= self.features:
            return self._term(int(token["feature"]), 1)
        if not (token and token["number"]):
            raise _NoFormula
        is_exact = token["number"].isdigit() and (depth or not self.rounds_whole or _in_fraction(token))
        tolerance = 0 if is_exact else float(f"0.5e{last_place(token['number'])}")
        return self._term(0, float(token["number"]), tolerance)

    def _term(self, column: int, value: float, tolerance: float = 0) -> Terms:
        terms = np.zeros((2, self.size))
        terms[:, column] = value, tolerance
        return terms

    def _reciprocal(self, terms: Terms) -> Terms:
        if terms[:, 1:].any():
            raise _NoFormula
        value, tolerance = terms[:, 0]
        return self._term(0, 1 / value, tolerance / value**2)

    def _times(self, left: Terms, right: Terms) -> Terms:
        if self.features > 1 and left[:, 1:].any() and right[:, 1:].any():
            raise _NoFormula
        tolerances = np.convolve(left[1], np.abs(right[0]) + right[1]) + np.convolve(
            np.abs(left[0]), right[1]
        )
        product = np.array([np.convolve(left[0], right[0]), tolerances])
        if product[:, self.size :].any():
            raise _NoFormula
        return product[:, : self.size]
