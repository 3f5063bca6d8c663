"""Put named weights in the order of the checks: w and then b, or the highest power first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..inputs import Ints
from .names import Group, Name, Numbers, unknown_names

CONSTANTS = {"bias", "intercept", "const", "constant", "offset"}
SLOPES = {"slope", "slopes", "gradient", "m"}
VECTORS = {"w", "weight", "weights", "coef", "coefs", "coeff", "coeffs", "coefficient", "coefficients"}
VECTORS |= {"beta", "β", "theta", "θ", "omega", "ω", "x"}
LETTERS = "abcde"  # as in ax² + bx + c, or a + bx + cx²
ALPHAS = {"alpha", "alphas", "α", "lambda", "λ", "dual"}
FROM_X_UP = "The list was read from x up."
ADVICE = "Use w, w1, w2, ... and b, or leave the names out."


@dataclass(frozen=True)
class Term:
    """What a name says. `kind` is "constant", "numbered", "feature", "weight", "letter" or "unknown"."""

    kind: str
    text: str
    number: int = 0


def orders(
    numbers: Numbers, *, constant: bool, polynomial: bool = False, features: Sequence[str] = ()
) -> list[tuple[Ints, str]]:
    """The places of the numbers in the check's order, with a note; several where conventions differ.

    With `constant`, one of the numbers is b. `features` are the names of the data's columns.
    """
    if trailing := [name.text for name in numbers.trailing if _term(name, features).kind != "unknown"]:
        raise unknown_names(trailing, "Put each name before its number.")
    terms = _terms(numbers, features)
    count = len(terms)
    if polynomial and all(term.kind == "letter" for term in terms) and count > 1:
        positions = [term.number for term in terms]
        if sorted(positions) == list(range(count)):
            return _either_end(positions, terms, polynomial)
    letters = {term.number for term in terms if term.kind == "letter"}
    if not any(term.kind == "constant" for term in terms) and (letters & {1} or letters == {2}):
        last = LETTERS[1 if 1 in letters else 2]  # b, or the c of y = mx + c
        terms = [Term("constant", term.text) if term.text.lower() == last else term for term in terms]
    numbered = sorted(term.number for term in terms if term.kind == "numbered")
    has_constant = any(term.kind == "constant" for term in terms)
    if constant and len(numbered) == count > 1:
        # MATLAB counts from 1, and polyfit's p starts with the highest power.
        from_polyfit = terms[0].text[0] == "p" and numbers.key != "degree"
        if numbered == list(range(1, count + 1)) or (from_polyfit and numbered == list(range(count))):
            return _either_end([term.number for term in terms], terms, polynomial)
    first = 0 if 0 in numbered and (has_constant or not constant) else 1
    return _placed(terms, first, constant, polynomial, numbers.index)


def leaves_order_open(numbers: Numbers, features: Sequence[str]) -> bool:
    """Whether no name says which of the numbers is the constant."""
    return all(term.kind in ("weight", "unknown") for term in _terms(numbers, features))


def _placed(
    terms: list[Term], first: int, constant: bool, polynomial: bool, index: Ints | None
) -> list[tuple[Ints, str]]:
    """`first` is the subscript of the first weight. Numbers without a place of their own take those left."""
    weights = len(terms) - constant
    slots: dict[int, int] = {}  # from 0 for the constant, or i for weight i, to the number's place
    rest = []
    if weights == 1 and [term.kind for term in terms].count("weight") == 1:
        terms = [Term("feature", term.text, 1) if term.kind == "weight" else term for term in terms]
    for place in range(len(terms)) if index is None else np.argsort(index, kind="stable"):
        term = terms[place]
        slot = {"constant": 0, "numbered": term.number + 1 - first, "feature": term.number}.get(term.kind)
        if slot is None and (weights or term.kind != "weight"):
            rest.append(place)
        elif slot is None or not 1 - constant <= slot <= weights:
            raise unknown_names([term.text], "It is not among the numbers asked for, or another is missing.")
        elif slots.setdefault(slot, place) != place:
            raise InputError(
                f"“{terms[slots[slot]].text}” and “{term.text}” name the same number. Give it once."
            )
    if {terms[place].text for place in rest} - {"", *(terms[place].text for place in rest[:1])}:
        raise unknown_names((terms[place].text for place in rest), ADVICE)
    wanted = list(range(weights, 0, -1) if polynomial else range(1, weights + 1))
    if constant:
        wanted.append(0)
    left = [slot for slot in wanted if slot not in slots]
    choices = [(left, "")]
    if polynomial and 0 in slots and len(left) > 1:
        choices = [
            (left, "The list was read from the highest power down."),
            (left[::-1], FROM_X_UP),
        ]
    filled = [(slots | dict(zip(order, rest, strict=True)), note) for order, note in choices]
    return [(np.array([places[slot] for slot in wanted]), note) for places, note in filled]


def _either_end(positions: list[int], terms: list[Term], polynomial: bool) -> list[tuple[Ints, str]]:
    """For names that give an order but do not say whether the constant is last or first."""
    order = np.argsort(positions)
    choices = order, order[::-1] if polynomial else np.roll(order, -1)
    return [(choice, f"“{terms[choice[-1]].text}” was read as the constant.") for choice in choices]


def _terms(numbers: Numbers, features: Sequence[str]) -> list[Term]:
    """One term for each number."""
    if numbers.key == "degree" and numbers.index is not None:
        return [Term("numbered", f"power {power}", power) for power in numbers.index.tolist()]
    if numbers.key:
        raise unknown_names([numbers.key], ADVICE)
    whole = len(numbers.groups) == 1
    return [term for group in numbers.groups for term in _group_terms(group, whole, features)]


def _group_terms(group: Group, whole: bool, features: Sequence[str]) -> list[Term]:
    """`whole` says that the group is the whole answer."""
    size, unnamed = len(group.places), Term("unknown", "")
    terms = [_term(name, features) for name in group.names]
    if len(terms) > 1 and (column := _term(Name.of(group.text), features)).kind == "feature":
        terms = [column]
    known = [term for term in terms if term.kind != "unknown"]
    if size == 1 and known:
        return [min(reversed(known), key=_vagueness)]
    vectors = [at for at, term in enumerate(known) if term.kind == "weight"]
    if len(known) == size and len(vectors) < size:
        return known
    if vectors and len(known) - len(vectors) < size:  # as in "b, w = 1, [2, 3]"
        before, after = known[: vectors[0]], [term for term in known[vectors[0] :] if term.kind != "weight"]
        return before + [known[vectors[0]]] * (size - len(before) - len(after)) + after
    if len(terms) == size and (known or group.fields == size):
        return terms
    if not known:
        return [Term("unknown", group.text)] * size
    if len(known) > 1:
        raise InputError(f"“{group.text[:60]}” names {len(known)} numbers, but {size} follow.")
    is_title = whole and known[0].kind != "constant"
    return [unnamed if is_title else known[0]] + [unnamed] * (size - 1)


def _term(name: Name, features: Sequence[str]) -> Term:
    words = name.words
    columns = [feature.lower() for feature in features]
    if name.text.lower() in columns and name.stem not in VECTORS - {"weight"} | {"b"}:
        return Term("feature", name.text, columns.index(name.text.lower()) + 1)
    if words & CONSTANTS:
        return Term("constant", name.text)
    if name.subscript is not None and (words & VECTORS or name.stem in ("a", "b", "c", "p")):
        return Term("numbered", name.text, name.subscript)
    if len(name.stem) == 1 and name.stem in LETTERS and name.subscript is None:
        return Term("letter", name.text, LETTERS.index(name.stem))
    if "b" in words:  # b_opt
        return Term("constant", name.text)
    return Term("weight" if words & (VECTORS | SLOPES) else "unknown", name.text)


def _vagueness(term: Term) -> int:
    """Of several names for one number, as in "slope b" or "weight w0", the least vague counts."""
    if term.text.lower() in SLOPES:
        return 3
    return {"constant": 0, "numbered": 1, "feature": 2, "letter": 4, "weight": 5}[term.kind]
