import pytest

from fitscope.pages.charts import words
from fitscope.pages.state.cache import Cache


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0.05347123, "0.05347"),
        (-2.5, "−2.5"),
        (-0.0, "0"),
        (12345.6, "12,346"),
        (-3.2e-7, "−3.2 × 10⁻⁷"),
        (1e300, "1 × 10³⁰⁰"),
        (float("inf"), "∞"),
    ],
)
def test_numbers_are_written_one_way(number, text):
    assert words.number(number) == text


def test_a_rare_error_never_reads_as_none():
    assert [words.percent(rate) for rate in (0, 1e-5, 0.1234)] == ["0.0%", "<0.1%", "12.3%"]


def test_every_best_value_is_named():
    assert words.runs([1, 3, 4, 5, 6, 8, 9]) == "1, 3 to 6, 8 and 9"


def test_an_equation_keeps_its_signs():
    assert words.sum_of_terms([-2, 0, -1.5, 3], ["x³", "x²", "x", ""]) == "−2 x³ − 1.5 x + 3"


def test_the_cache_drops_the_least_recently_used_past_its_size():
    cache, computed = Cache(entries=100, megabytes=10), []

    def get(key):
        cache.get(key, lambda: computed.append(key) or bytes(2**20))

    for key in [*"abcdefghij", "a", "k", "a", "b"]:
        get(key)
    assert computed == [*"abcdefghijk", "b"]


def test_the_cache_keeps_what_a_page_is_using_however_large():
    cache = Cache(entries=100, megabytes=1)
    for key in "abc":
        cache.get(key, lambda: bytes(2**20), in_use="abc")
    assert cache.get("a", lambda: None) is not None


def test_labels_that_begin_alike_get_short_names_that_differ():
    labels = [
        "Overweight_Level_I",
        "Overweight_Level_II",
        "Obesity_Type_II",
        "Obesity_Type_III",
        "a" * 40 + "b" * 40,
    ]
    names = words.distinct(labels, 14)
    assert len(set(names)) == 5
    assert max(map(len, names)) == 14
    assert len(set(words.distinct(["a" * 50 + digit + "b" * 50 for digit in "12"], 10))) == 2
