"""Columns' names that could be taken for notation, such as "Area (m²)" or "District = East"."""

import re
from collections import Counter
from collections.abc import Sequence

from .notation import as_text, plain


def plain_with_names(text: str, features: Sequence[str]) -> tuple[str, list[str]]:
    """The plain text and the features' names, with a word such as feature_2 for each awkward name in both.

    A name may stand in square brackets, as it does in a printed equation. One without letters must.
    """
    if len(features) == 1 and re.fullmatch(r"x\^[0-9]+", plain(features[0])):
        return plain(text), [""]  # a polynomial is printed in powers of x, whatever its column is called
    counts = Counter(name.lower() for name in features)
    words = {
        name: f"feature_{number}"
        for number, name in enumerate(features, 1)
        if name and (counts[name.lower()] > 1 or _is_awkward(name, number))
    }
    if not words:
        return plain(text), list(features)
    names = sorted(words, key=len, reverse=True)

    def word(found: re.Match[str]) -> str:
        alike = [name for name in names if found[0].lower() in (name.lower(), f"[{name.lower()}]")]
        return words[max(alike, key=lambda name: name in found[0])] if alike else found[0]

    text = re.sub("|".join(map(_pattern, names)), word, as_text(text), flags=re.I)
    return plain(text), [words.get(name, name) for name in features]


def _is_awkward(name: str, number: int) -> bool:
    """Whether it is no single word, or would be read as an exponent or as another feature."""
    is_word = name[0].isalpha() and re.fullmatch(r"\w+", name) and plain(name) == name
    return not is_word or (bool(re.fullmatch(r"x_?[0-9]+|e", name, re.I)) and name != f"x{number}")


def _pattern(name: str) -> str:
    escaped = re.escape(name)
    if not re.search(r"[^\W\d]", name) or re.fullmatch(r"[0-9.]+[eE][0-9]+", name):
        return rf"(?<=[\w+−-] )\[{escaped}\]"
    inside_a_number = r"(?<=[0-9.])(?:[0-9.]|[eE][-+]?[0-9])"
    return rf"\[{escaped}\]|(?<![^\W\d])(?!{inside_a_number}){escaped}(?!\w)"
