"""Read a column of text: its gaps, and which of its spellings are one label."""

import string
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Indices, Mask, joined_bytes, matches, to_mask
from .notes import Notes, plural, quote
from .write import unguard

# Among text, "None", "-" and "Na" are likelier to be answers than gaps.
MISSING_TEXT = ("?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N")
# Letters that spell no word: one (A, b2), repeated ones (Aa, AaBb, A/a), or a few with a capital inside (mW).
REPEATED_LETTER = "|".join(rf"{letter}(?:\PL*{letter})+" for letter in string.ascii_lowercase)
SYMBOL = rf"\PL*(?:(?i:[a-z]|(?:(?:{REPEATED_LETTER})\PL*)+)|\pL?\p{{Ll}}\p{{Lu}}\pL?)\PL*"
MIXED_CASE = r".*(?:\p{Lu}.*\p{Ll}|\p{Ll}.*\p{Lu}).*"


def read_labels(name: str, cells: pa.StringArray, notes: Notes, like: pd.Series | None = None) -> pd.Series:
    """With `like`, the training table's values, spellings stay as they are, to be matched to those values."""
    encoded = pc.dictionary_encode(cells)
    labels = encoded.dictionary
    missing = to_mask(pc.is_in(labels, pa.array(MISSING_TEXT)))
    if missing.any():
        if _are_codes(labels.filter(~missing)) if like is None else (like == "NA").any():
            missing &= ~matches(labels, "NA")  # North America or Namibia
        note_missing(name, cells.filter(pa.array(missing).take(encoded.indices)), notes)
    labels = pc.if_else(missing, None, composed(unguard(labels)))
    if like is None and len(labels):
        labels = _commonest_spellings(name, labels, encoded.indices, notes)
    return pd.Series(labels.take(encoded.indices), dtype="str")


def note_missing(name: str, markers: pa.StringArray, notes: Notes) -> None:
    if len(markers):
        spellings = " or ".join(map(quote, markers.unique()[:3].to_pylist()))
        notes.add(
            f"In column {quote(name)}, {spellings} is read as missing ({plural(len(markers), 'cell')}).",
            topic="had marks for missing values",
        )


def composed(labels: pa.StringArray) -> pa.StringArray:
    """The text with each accented letter as one character, as most systems but macOS write it."""
    content = joined_bytes(labels)
    if not content.isascii() and not unicodedata.is_normalized("NFC", content.decode()):
        labels = pa.array([unicodedata.normalize("NFC", label) for label in labels.to_pylist()])
    return labels


def _are_codes(labels: pa.StringArray) -> bool:
    """Whether these are abbreviations such as EU and APAC. Beside TRUE and FALSE, NA is R's gap."""
    return len(labels) > 1 and all(matches(labels, "[A-Z]{2,5}")) and not matches(labels, "TRUE|YES").any()


def _commonest_spellings(name: str, labels: pa.StringArray, codes: pa.Array, notes: Notes) -> pa.StringArray:
    """For each distinct label, the commonest one that means the same. `codes` index `labels`."""
    plain = _without_decoration(labels.fill_null(""))
    groups = _group(pc.utf8_lower(plain))
    if groups.max() + 1 == len(labels):
        return labels
    uses = np.bincount(codes.drop_null().to_numpy())
    if (apart := _case_matters(plain, groups, uses)).any():
        examples = ", ".join(map(quote, plain.filter(groups == groups[apart][0]).unique()[:3].to_pylist()))
        notes.add(f"In column {quote(name)}, {examples} are different values.", topic="kept labels' case")
        groups = _group(pc.if_else(apart, plain, pc.utf8_lower(plain)))
    merged = labels.take(_commonest(groups, uses)[groups])
    if len(changed := np.flatnonzero(to_mask(pc.not_equal(merged, labels)))):
        more = f", and {plural(len(changed) - 1, 'more spelling')} likewise" if len(changed) > 1 else ""
        old, new = labels[changed[0]].as_py(), merged[changed[0]].as_py()
        notes.add(
            f"In column {quote(name)}, {quote(old)} is read as {quote(new)}{more}.",
            topic="had labels spelled in several ways",
        )
    return merged


def _without_decoration(labels: pa.StringArray) -> pa.StringArray:
    """Without what never tells labels apart: full-width letters, the .0 of 1.0, and a last full stop."""
    content = joined_bytes(labels)
    if b"\xef" in content and matches(labels, ".*[！-～].*").any():
        labels = pc.utf8_normalize(labels, "NFKC")
    if b".0" in content or b",0" in content:
        labels = pc.replace_substring_regex(labels, r"^([-+]?\d+)[.,]0{1,2}$", r"\1")
    if pc.ends_with(labels, ".").true_count:
        labels = pc.replace_substring_regex(labels, r"([\pL\d])\.$", r"\1")
    return labels


def _case_matters(labels: pa.StringArray, groups: Indices, uses: Indices) -> Mask:
    """Which labels must not join the others of their group, from which they differ by case.

    A word is the same in any case. Symbols differ if some mix the cases (Aa), if nothing else tells the rows
    apart, or if both cases are in common use and cannot be carelessness: they run through the alphabet
    (A, a, B, b), or other labels are always typed alike (M, m, k, G).
    """
    varied = np.isin(
        groups, groups[to_mask(pc.not_equal(labels, labels.take(_commonest(groups, uses)[groups])))]
    )
    is_symbol = varied.copy()
    is_symbol[varied] = matches(labels.filter(varied), SYMBOL)
    symbolic = np.isin(groups, groups[is_symbol])
    symbols = labels.filter(symbolic)
    is_alone = symbolic.any() and len(set(groups[to_mask(pc.not_equal(labels, ""))])) == 1
    initials = {ord(symbol[0]) for symbol in pc.utf8_lower(symbols).to_pylist()}
    is_alphabet = any(initial + 1 in initials for initial in initials) and (symbolic == varied).all()
    usual = uses[_commonest(groups, uses)[np.unique(groups[symbolic])]].sum()
    both_common = 3 * usual <= 2 * uses[symbolic].sum()
    others_never_vary = np.count_nonzero(~varied & (uses >= 3)) >= 2 and (uses[symbolic] >= 3).all()
    is_deliberate = both_common and (is_alphabet or others_never_vary)
    return symbolic & (matches(symbols, MIXED_CASE).any() or is_alone or is_deliberate)


def _group(keys: pa.StringArray) -> Indices:
    """A number from 0 for each key, the same for equal keys."""
    return pc.dictionary_encode(keys).indices.to_numpy()


def _commonest(groups: Indices, uses: Indices) -> Indices:
    """The most used label of each group."""
    order = np.lexsort((-uses, groups))
    return order[np.flatnonzero(np.diff(groups[order], prepend=-1))]
