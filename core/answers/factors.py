"""A factor that a whole list shares: (1/17) * [-2, 8], [-2, 8] / 17, or MATLAB's "1.0e+03 *" above it."""

import re
from dataclasses import dataclass

from ..errors import InputError
from .notation import DECIMAL

MAX_FACTORS = 100

_ENTRIES = r"[-+0-9.eE/,;&\s]"
_LIST = rf"(?:\[(?:{_ENTRIES}|\[{_ENTRIES}{{1,2000}}+\]){{1,2000}}+\]|\({_ENTRIES}{{1,2000}}+\))"
_RATIO = rf"(?P<above>[-+]?{DECIMAL})(?: ?/ ?(?P<below>{DECIMAL}))?"
_BEFORE = re.compile(
    rf"(?<![\w./+-])(?P<open>\()?{_RATIO} ?(?(open)\)) {{0,3}}(?P<times>\* {{0,3}})?"
    rf"(?:(?:np\.)?array\(|c)?(?P<list>{_LIST})"
)
_AFTER = re.compile(rf"(?P<list>{_LIST})\)?'? ?/ ?(?P<below>{DECIMAL})")
_ABOVE = re.compile(r"^ *+(?P<above>1\.0{1,20}e[-+][0-9]{1,3}) *+\* *+$(?P<list>[-+0-9.\s]*+)", re.MULTILINE)


@dataclass(frozen=True)
class Factor:
    """Multiplies the numbers at the `places` of the text. With `is_ratio`, whole numbers there are exact."""

    value: float
    places: range
    is_ratio: bool


def without_factors(text: str) -> tuple[str, list[Factor]]:
    """The text with spaces in place of each factor, and the factors."""
    factors: list[Factor] = []

    def taken_out(found: re.Match[str]) -> str:
        parts = found.groupdict()
        # Without a times sign, "-38/17 [-2/17, 8/17]" and "2.5 [1, 2]" are b and then w.
        is_product = parts.get("times", True) or (parts["below"] and not re.search("[./]", parts["list"]))
        if not is_product:
            return found[0]
        if len(factors) == MAX_FACTORS:
            raise InputError(f"An answer may have {MAX_FACTORS} lists with a factor, but this has more.")
        above, below = (float(parts.get(name) or 1) for name in ("above", "below"))
        places = range(*found.span("list"))
        factors.append(Factor(above / below if below else float("inf"), places, bool(parts.get("below"))))
        return " " * (places.start - found.start()) + parts["list"] + " " * (found.end() - places.stop)

    for pattern in (_ABOVE, _BEFORE, _AFTER):
        text = pattern.sub(taken_out, text)
    return text, factors
