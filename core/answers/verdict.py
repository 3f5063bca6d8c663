"""Comparing numbers with the right answer and with what each known slip would give."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..inputs import Bools, Floats

# A number whose rounding is this share of its value has about one significant digit.
COARSE = 0.05
MOST_SLIPS = 2


@dataclass(frozen=True)
class Verdict:
    """`given` and `expected` line up, in the answer's own units; `first_difference` indexes them.

    `slip` is the id of the slip that reproduces a wrong answer, or of the first of two. A right answer
    is not `conclusive` if its digits would also fit a wrong one, and then the message says so.
    """

    right: bool
    slip: str | None
    message: str
    given: Floats
    expected: Floats
    first_difference: int | None
    conclusive: bool = True


@dataclass(frozen=True)
class Slip:
    """`description` completes "This is what you get if ..."."""

    id: str
    description: str


@dataclass(frozen=True)
class Reading:
    """One way to understand the text, and what it should have been.

    `answer(slips)` is the result of making those slips, the right one for none; NaN fits nothing.
    `allowance(answer)` is the error that a correct program's own arithmetic may leave. If right
    answers come in steps of `spacing`, digits finer than that pin them down.
    """

    given: Floats
    tolerances: Floats
    name_of: Callable[[int], str]
    answer: Callable[[Sequence[Slip]], Floats]
    allowance: Callable[[Floats], Floats]
    note: str = ""
    spacing: float = 0.0

    def fits(self, answer: Floats) -> Bools:
        return np.isfinite(answer) & (np.abs(self.given - answer) <= self.tolerances + self.allowance(answer))

    def same(self, one: Floats, other: Floats) -> Bools:
        return np.abs(one - other) <= self.allowance(other)


@np.errstate(all="ignore")
def judge(readings: Sequence[Reading], groups: Sequence[Sequence[Slip]], *, hint: str = "") -> Verdict:
    """The verdict on the first right reading, or else the nearest. Slips of one group exclude each other."""
    wrong, too_few_digits = [], None
    for reading in readings:
        expected = reading.answer(())
        if not reading.fits(expected).all():
            wrong.append((reading, expected))
        elif (verdict := _verdict_if_fitting(reading, expected, groups)).right:
            return verdict
        else:
            too_few_digits = too_few_digits or verdict
    cause = f"No known slip gives these numbers. {hint}".strip()
    for slips in _combinations(groups):
        for reading, expected in wrong:
            slipped = reading.answer(slips)
            if not reading.fits(slipped).all():
                continue
            if not _too_coarse(reading, slipped).any():
                causes = " and ".join(slip.description for slip in slips)
                return _wrong_verdict(reading, expected, slips[0].id, f"This is what you get if {causes}.")
            cause = "There are too few digits to name a slip."
    return too_few_digits or _wrong_verdict(*min(wrong, key=lambda pair: _distance(*pair)), None, cause)


def _combinations(groups: Sequence[Sequence[Slip]]) -> Iterator[tuple[Slip, ...]]:
    """Single slips first, and among them the earlier groups."""
    choices = (tuple(filter(None, choice)) for choice in product(*([*group, None] for group in groups)))
    return (slips for slips in sorted(choices, key=len) if 0 < len(slips) <= MOST_SLIPS)


def _coarse(reading: Reading, answer: Floats) -> Bools:
    """Where the given number matches only because it has next to no digits."""
    rounded = ~reading.same(reading.given, answer) & (reading.tolerances >= reading.spacing / 2)
    return rounded & (reading.tolerances > COARSE * np.abs(answer))


def _too_coarse(reading: Reading, answer: Floats) -> Bools:
    """Where the given number has too few digits even in relation to the largest one."""
    return _coarse(reading, answer) & (reading.tolerances > COARSE * np.abs(answer).max())


def _verdict_if_fitting(reading: Reading, expected: Floats, groups: Sequence[Sequence[Slip]]) -> Verdict:
    given = reading.given
    if (coarse := _too_coarse(reading, expected)).any():
        place = int(coarse.argmax())
        message = (
            f"Too few digits to tell: {_comparison(reading, expected, place)}, and many wrong answers round "
            "to the same. Give at least three significant digits."
        )
        return Verdict(False, "too_few_digits", _join(message, reading.note), given, expected, place, False)
    doubt = _doubt(reading, expected, groups)
    beyond = np.abs(given - expected) > reading.tolerances + 1e-12 * np.abs(expected).max()
    opening = "Right to the digits given."
    if beyond.any():
        gap = np.abs(given - expected)[beyond].max()
        opening = (
            f"Right, apart from differences of at most {gap:.1e}, which a program's own rounding explains."
        )
    return Verdict(True, None, _join(opening, reading.note, doubt), given, expected, None, not doubt)


def _doubt(reading: Reading, expected: Floats, groups: Sequence[Sequence[Slip]]) -> str:
    """Why these digits do not rule out a wrong answer, if they do not."""
    if (reading.tolerances < reading.spacing / 2).all():
        return ""
    for slip in (slip for group in groups for slip in group):
        slipped = reading.answer([slip])
        if reading.fits(slipped).all() and not reading.same(slipped, expected).all():
            return f"But you would get the same digits if {slip.description}. Give more digits to be sure."
    coarse = _coarse(reading, expected)
    if coarse.any():
        return f"But {_comparison(reading, expected, int(coarse.argmax()))}. Give more digits to be sure."
    if reading.spacing and not reading.same(reading.given, expected).all():
        return "But these digits could hide a miscounted row. Give more digits, or the counts, to be sure."
    return ""


def _wrong_verdict(reading: Reading, expected: Floats, slip: str | None, cause: str) -> Verdict:
    wrong = np.flatnonzero(~reading.fits(expected))
    where = f"{_comparison(reading, expected, int(wrong[0]))}."
    if len(expected) == 1:
        where = where[0].upper() + where[1:]
    else:
        verb = "differs" if len(wrong) == 1 else "differ"
        where = f"{len(wrong):,} of {len(expected):,} numbers {verb}; first, {where}"
    return Verdict(
        False, slip, _join("Not right.", cause, where, reading.note), reading.given, expected, int(wrong[0])
    )


def _comparison(reading: Reading, expected: Floats, place: int) -> str:
    given, right = reading.given[place] + 0.0, expected[place] + 0.0
    digits = next((d for d in range(6, 17) if f"{given:.{d}g}" != f"{right:.{d}g}"), 6)
    return (
        f"for {reading.name_of(place)} you have {given:.{digits}g} and the right value is {right:.{digits}g}"
    )


def _distance(reading: Reading, expected: Floats) -> tuple[int, float]:
    """How many numbers differ, and by how much."""
    gaps = np.abs(reading.given - expected) / (np.abs(reading.given) + np.abs(expected))
    return int((~reading.fits(expected)).sum()), float(np.nansum(gaps))


def _join(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
