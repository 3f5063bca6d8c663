"""Comparing numbers with the right answer and with what each known slip would give."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..inputs import Bools, Floats
from ..reprs import Result

# A number whose rounding is this share of its value has about one significant digit.
COARSE = 0.05
MOST_SLIPS = 2
RIGHT = "Right to the digits given."


@dataclass(frozen=True, repr=False, eq=False)
class Verdict(Result):
    """`given` and `expected` line up with `names`, in the answer's units; `first_difference` indexes them.

    `slip` is the id of the slip that reproduces a wrong answer, or of the first of two, and
    `slip_description` has it in words. `hint` is the `message` without any right value. A verdict is not
    `conclusive` if a person might judge otherwise, as when the digits would also fit a wrong answer, and not
    `complete` if part of what was asked is missing.
    """

    _shown = "right conclusive complete slip hint"

    right: bool
    slip: str | None
    message: str
    given: Floats
    expected: Floats
    first_difference: int | None
    conclusive: bool = True
    hint: str = ""
    names: tuple[str, ...] = ()
    complete: bool = True
    slip_description: str = ""

    def with_slip(self, slip: "Slip") -> "Verdict":
        return replace(self, slip=slip.id, slip_description=slip.description)

    def adding(self, sentence: str) -> "Verdict":
        """The verdict with one more sentence, which gives no value away."""
        return replace(self, message=_join(self.message, sentence), hint=_join(self.hint, sentence))


@dataclass(frozen=True)
class Slip:
    """`description` completes "This is what you get if ...". An `excusable` slip may deserve the mark."""

    id: str
    description: str
    excusable: bool = False


TOO_FEW_DIGITS = Slip("too_few_digits", "too few digits are given", excusable=True)
TRUNCATED = Slip("truncated", "the digits are cut off instead of rounded", excusable=True)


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
def judge(
    readings: Sequence[Reading],
    groups: Sequence[Sequence[Slip]],
    *,
    advice: Callable[[Reading], str] = lambda reading: "",
    likely_slips: Callable[[Reading], Sequence[Slip]] = lambda reading: (),
    says_where: bool = True,
) -> Verdict:
    """The verdict on the first right reading, or else the nearest. Slips of one group exclude each other.

    Where no slip reproduces the numbers, they get the `likely_slips` if there are any, or else the `advice`.
    Without `says_where`, the hint does not name the first wrong number, as that would give the answer away.
    """
    wrong, too_few_digits = [], None
    for reading in readings:
        expected = reading.answer(())
        if not reading.fits(expected).all():
            wrong.append((reading, expected))
        elif (verdict := _verdict_if_fitting(reading, expected, groups)).right:
            return verdict
        else:
            too_few_digits = too_few_digits or verdict
    cause = ""
    for slips in _combinations(groups):
        for reading, expected in wrong:
            slipped = reading.answer(slips)
            if not reading.fits(slipped).all():
                continue
            if not _too_coarse(reading, slipped).any():
                return _wrong_verdict(reading, expected, slips, caused_by(slips), says_where)
            cause = "There are too few digits to name a slip."
    if too_few_digits:
        return too_few_digits
    for reading, expected in wrong:
        if _is_truncated(reading, expected):
            return _wrong_verdict(reading, expected, [TRUNCATED], caused_by([TRUNCATED]), says_where)
    reading, expected = min(wrong, key=lambda pair: _distance(*pair))
    if not cause and (likely := likely_slips(reading)):
        cause = caused_by(likely, "Numbers like these are")
        return _wrong_verdict(reading, expected, likely, cause, says_where)
    cause = cause or _join("No known slip gives these numbers.", advice(reading))
    return _wrong_verdict(reading, expected, (), cause, says_where)


def on_members(given: Collection[int], right: Collection[int], name: str, hint: str, values: str) -> Verdict:
    """The verdict on a set, such as of rows. NaN marks a member that only the other set has.

    `name` is a format such as "row {}". A wrong set's message also has `values`, a sentence with them.
    """
    members = sorted({*given, *right})
    yours, expected = (np.array([m if m in side else np.nan for m in members]) for side in (given, right))
    differing = np.flatnonzero(yours != expected).tolist()
    message, names = _join(hint, values if differing else ""), tuple(map(name.format, members))
    return Verdict(
        not differing, None, message, yours, expected, next(iter(differing), None), True, hint, names
    )


def _combinations(groups: Sequence[Sequence[Slip]]) -> Iterator[tuple[Slip, ...]]:
    """Single slips first, and among them the earlier groups."""
    choices = (tuple(filter(None, choice)) for choice in product(*([*group, None] for group in groups)))
    return (slips for slips in sorted(choices, key=len) if 0 < len(slips) <= MOST_SLIPS)


def caused_by(slips: Sequence[Slip], subject: str = "This is") -> str:
    return f"{subject} what you get if {' and '.join(slip.description for slip in slips)}."


def _is_truncated(reading: Reading, expected: Floats) -> bool:
    """Whether each number is the right one without its further digits."""
    middles = reading.given + np.sign(expected) * reading.tolerances
    is_cut_off = replace(reading, given=middles).fits(expected).all()
    return bool(is_cut_off and not _too_coarse(reading, expected).any())


def _coarse(reading: Reading, answer: Floats) -> Bools:
    """Where the given number matches only because it has next to no digits."""
    rounded = ~reading.same(reading.given, answer) & (reading.tolerances >= reading.spacing / 2)
    return rounded & (reading.tolerances > COARSE * np.abs(answer))


def _too_coarse(reading: Reading, answer: Floats) -> Bools:
    """Where the given number has too few digits even in relation to the largest one."""
    return _coarse(reading, answer) & (reading.tolerances > COARSE * np.abs(answer).max())


def _verdict_if_fitting(reading: Reading, expected: Floats, groups: Sequence[Sequence[Slip]]) -> Verdict:
    if (coarse := _too_coarse(reading, expected)).any():
        hint = (
            "Too few digits to tell: many wrong answers round to the same. Give at least three significant "
            "digits."
        )
        verdict = _verdict(reading, expected, hint, int(coarse.argmax()))
        return replace(verdict.with_slip(TOO_FEW_DIGITS), conclusive=False)
    gaps = np.abs(reading.given - expected)
    beyond = gaps > reading.tolerances + 1e-12 * np.abs(expected).max()
    opening = RIGHT
    if beyond.any():
        opening = (
            f"Right, apart from differences of at most {gaps[beyond].max():.1e}, which a program's own "
            "rounding explains."
        )
    doubt = _doubt(reading, expected, groups)
    return replace(_verdict(reading, expected, _join(opening, doubt), None), conclusive=not doubt)


def _doubt(reading: Reading, expected: Floats, groups: Sequence[Sequence[Slip]]) -> str:
    """Why these digits do not rule out a wrong answer, if they do not."""
    if (reading.tolerances < reading.spacing / 2).all() or reading.same(reading.given, expected).all():
        return ""
    for slip in (slip for group in groups for slip in group if not slip.excusable):
        slipped = reading.answer([slip])
        if reading.fits(slipped).all() and not reading.same(slipped, expected).all():
            return f"But you would get the same digits if {slip.description}. Give more digits to be sure."
    coarse = _coarse(reading, expected)
    if coarse.any():
        name = reading.name_of(int(coarse.argmax()))
        return f"But the number for {name} has hardly any digits. Give more digits to be sure."
    if reading.spacing:
        return "But these digits could hide a miscounted row. Give more digits, or the counts, to be sure."
    return ""


def _wrong_verdict(
    reading: Reading, expected: Floats, slips: Sequence[Slip], cause: str, says_where: bool
) -> Verdict:
    # A 0 is within half a unit of 0.47, but nobody would say that it agrees.
    wrong, where = np.flatnonzero(~reading.fits(expected) | _too_coarse(reading, expected)), ""
    if says_where and len(expected) > 1:
        count = f"{len(wrong):,} of {len(expected):,} numbers"
        where = f"{count} differ, first" if len(wrong) > 1 else f"{count} differs:"
        where += f" the one for {reading.name_of(int(wrong[0]))}."
    is_excusable = bool(slips) and all(slip.excusable for slip in slips)
    hint = _join("Nearly right." if is_excusable else "Not right.", cause, where)
    verdict = _verdict(reading, expected, hint, int(wrong[0]))
    return replace(verdict.with_slip(slips[0]), conclusive=not is_excusable) if slips else verdict


def _verdict(reading: Reading, expected: Floats, hint: str, difference: int | None) -> Verdict:
    """A right answer's verdict, unless there is a first `difference`, whose values the message then gives."""
    hint = message = _join(hint, reading.note)
    if difference is not None:
        given, right = reading.given[difference] + 0.0, expected[difference] + 0.0
        digits = next((d for d in range(6, 17) if f"{given:.{d}g}" != f"{right:.{d}g}"), 6)
        message += (
            f" For {reading.name_of(difference)} you have {given:.{digits}g} and the right value is "
            f"{right:.{digits}g}."
        )
    names = tuple(map(reading.name_of, range(len(expected))))
    return Verdict(difference is None, None, message, reading.given, expected, difference, True, hint, names)


def _distance(reading: Reading, expected: Floats) -> tuple[int, float]:
    """How many numbers differ, and by how much."""
    gaps = np.abs(reading.given - expected) / (np.abs(reading.given) + np.abs(expected))
    return int((~reading.fits(expected)).sum()), float(np.nansum(gaps))


def _join(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
