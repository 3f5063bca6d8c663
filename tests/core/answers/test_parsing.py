import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from core.answers import MAX_CHARACTERS, parse_numbers
from core.errors import InputError


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("[0.25, -1, 3e-2]", [0.25, -1, 0.03]),
        ("[np.float64(0.25), np.int64(3)]", [0.25, 3]),
        ("array([[0.25],\n       [1.  ]], dtype=float32)", [0.25, 1]),
        ("ans =\n\n  Columns 1 through 2\n\n  0.2500  0.5000\n\n  Column 3\n\n  0.7500\n", [0.25, 0.5, 0.75]),
        ("w =\n\n   1.0e+03 *\n\n    1.2340   -0.0020\n", [1234, -2]),
        ("w =\n 1.0e+03 *\n 1.2 3.4\nb =\n 2", [1200, 3400, 2]),
        ("[1; 2; 3]", [1, 2, 3]),
        ("w1 = −2/17, w2 = 8/17\nb = -38 / 17", [-2 / 17, 8 / 17, -38 / 17]),
        ("w[0]=.5 w[1]=+1.5E0", [0.5, 1.5]),
        ("\ufeffk-NN error\r\n12.5%\r\n7 %\r\n", [0.125, 0.07]),
        ("16,99,90", [16, 99, 90]),
        ("[1,0]", [1, 0]),
        ("1,-2", [1, -2]),
        ("w1,w2\n1,5", [1, 5]),
        ("2/17,8/17", [2 / 17, 8 / 17]),
        ("1e-3,2e-3", [0.001, 0.002]),
        ("0,75", [0.75]),
        ("12,5%", [0.125]),
        ("1,5;2,5", [1.5, 2.5]),
        ("0,12\n0,13\n1,5E-03", [0.12, 0.13, 0.0015]),
        ("-0,5\t1,5\t-2", [-0.5, 1.5, -2]),
        ('"0,12","0,13"', [0.12, 0.13]),
        ("0.5,100.25,3", [0.5, 100.25, 3]),
    ],
)
def test_lists_are_read_as_programs_and_people_write_them(text, values):
    numbers = parse_numbers(text)
    assert_allclose(numbers.values, values, rtol=1e-15)
    assert numbers.index is None


@pytest.mark.parametrize(
    "text",
    [
        "k,errors\n1,16\n3,90\n5,96",
        "1,16\n3,90\n5,96",
        "k;error\n1;16,0\n3;90,0\n5;96,0",
        "k\t1\t3\t5\nerrors\t16\t90\t96",
        "k=1: 16\nk=3: 90\nk=5: 96",
        "{1: 16, 3: 90, 5: 96}",
        '{"1": 16, "3": 90, "5": 96}',
        "| k | error (y_tie=1) |\n| 1 | 16 |\n| 3 | 90 |\n| 5 | 96 |",
        str(np.array([[1.0, 16], [3, 90], [5, 96]])),
        str(pd.Series([16, 90, 96], [1, 3, 5], name="errors")),
        pd.Series([16.0, 90, 96], [1, 3, 5]).to_csv(),
    ],
)
def test_a_leading_column_is_an_index(text):
    numbers = parse_numbers(text)
    assert_array_equal([numbers.index, numbers.values], [[1, 3, 5], [16, 90, 96]])


def test_each_number_keeps_its_digits():
    assert_allclose(parse_numbers("0.120 3 1.5e-3 2/17 12.5%").tolerances, [5e-4, 0.5, 5e-5, 0, 5e-4])


def test_zeros_that_numpy_trimmed_still_count():
    assert_allclose(parse_numbers("[0.   0.11764706 0.5 ]").tolerances, 5e-9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No numbers"),
        ("error", "No numbers"),
        ("1,5", "decimal comma"),
        ("1,5\n2,5", "decimal comma"),
        ("0,05,0,12", "decimal comma"),
        ("16,99, 90, 102", "decimal comma"),
        ("1,234.50\n987.20", "thousands"),
        ("[1, 2, ..., 9]", "ellipsis"),
        ("0.1 nan", "number 2 is nan"),
        ("1/0", "finite"),
        ("1e999", "finite"),
        ("0e999", "finite"),
        ("sqrt(2)", "Only numbers"),
        ("2*3", "Only numbers"),
        ("1-2", "Only numbers"),
        ("1.2.3", "Only numbers"),
        ("3x", "Only numbers"),
        ("٣", "Only numbers"),
        ("1 .1 .2\n2 .3 .4\n3 .5 .6", "2 columns after"),
        (None, "must be text"),
        pytest.param("9" * 5000, "Only numbers", id="a very long number"),
        pytest.param("1 " * 60_000, "50,000 numbers", id="too many numbers"),
        pytest.param(" " * (MAX_CHARACTERS + 1), "characters", id="too long"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_numbers(text)


STYLES = [
    str,
    lambda values: str([np.float64(value) for value in values]),
    lambda values: str(np.array(values)),
    lambda values: repr(np.array(values)),
    lambda values: "\n".join(f"{value:.4e}".replace(".", ",") for value in values),
    lambda values: ";".join(f"{value:.3f}" for value in values),
    lambda values: ",".join(f"{value:.3f}" for value in values),
    lambda values: pd.Series(values).to_csv(),
    lambda values: pd.Series(values).to_string(),
]


@given(st.lists(st.floats(-1e12, 1e12), min_size=3, max_size=30), st.sampled_from(STYLES))
def test_printed_numbers_come_back_within_their_digits(values, style):
    numbers = parse_numbers(style(values))
    assert len(numbers.values) == len(values)
    assert (np.abs(numbers.values - values) <= numbers.tolerances + 1e-15 * np.abs(values)).all()


PIECES = [
    *"0123456789.,;:-+eE/%[](){}=* \n\t",
    "1.0e+03 *\n",
    "array(",
    "k",
    "1e308",
    "Columns 1",
    "²",
    "\x00",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text())
def test_any_text_gives_finite_numbers_or_a_message(text):
    try:
        numbers = parse_numbers(text)
    except InputError as error:
        assert len(str(error)) < 300
    else:
        assert np.isfinite([numbers.values, numbers.tolerances]).all()
        assert numbers.index is None or len(numbers.index) == len(numbers.values)
