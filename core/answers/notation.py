"""Rewrite LaTeX, HTML and the printing of R, MATLAB and Python as plain numbers, names and brackets."""

import html
import re
from collections.abc import Callable

from ..errors import InputError

MAX_CHARACTERS = 500_000
# A whole number's zeros may be rounding only after this many significant digits.
FEWEST_DIGITS = 3
DECIMAL = r"(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,4})?"

_CHARACTERS = str.maketrans(
    {"−": "-", "–": "-", "\r": "\n", "·": "*", "⋅": "*", "∗": "*", "⁄": "/", "’": "'", "′": "'", "ŷ": "y"}
    | {"½": "(1/2)", "¼": "(1/4)", "¾": "(3/4)", "⅓": "(1/3)", "⅔": "(2/3)"}
    | dict.fromkeys("\ufeff\u00a0\u202f\u2009`", " ")
    | dict.fromkeys("\u0302\u0303\u200b", "")  # the hat and the tilde over a letter, and a space of no width
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_IN_BRACES = r"\{((?:[^{}]|\{[^{}]{0,20}\}){0,200}+)\}"
# R starts each line of a list with the place of its first number.
_R_PLACE = re.compile(r"^[# ]{0,40}+\[[0-9]{1,6}\](?= +[-.0-9])", re.MULTILINE)


def _fraction(found: re.Match[str]) -> str:
    parts = [part.strip() for part in found.groups()]
    return "/".join(part if re.fullmatch(rf"-?{DECIMAL}", part) else f"({part})" for part in parts) + " "


def _with_exponents(found: re.Match[str]) -> str:
    powers = iter(found[1].split())
    return re.sub(r"x", lambda _: f"x^{next(powers, 1)}", found[2])


_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # LaTeX
    (r"\\(?:left|right|[bB]igg?|displaystyle)(?![a-z])|\\[()\[\]](?<!\\\\.)|\$", ""),
    (r"\\\\|\\newline", "\n"),
    (r"\\[,;:! ]|\\q?quad", " "),
    (r"\\(begin|end)\{(?:[pbBv]?matrix|array)\}(?:\{[lcr|]{1,40}\})?",
     lambda m: "[" if m[1] == "begin" else "]"),
    (r"\\(?:begin|end)\{[a-z*]{1,20}\}", " "),
    *[(r"\\(?:math[a-z]{2,3}|text[a-z]{0,2}|boldsymbol|bm|vec|(?:wide)?(?:hat|tilde)|operatorname|boxed) ?"
       r"(?:" + _IN_BRACES + r"|(?= ?\\?[a-zA-Z]))", lambda m: m[1] or "")] * 2,
    (r"\\[dt]?frac ?([0-9]) ?([0-9])", _fraction),
    (rf"\\[dt]?frac ?{_IN_BRACES} ?{_IN_BRACES}", _fraction),
    (r"\\cdot(?!s)|\\times|\\ast", "*"),
    (r"\\in(?![a-z])|∈", "="),
    (r"\\approx|\\simeq|~=", "≈"),
    (r"\\[lc]?dots", "..."),
    (r"\{,\}", ","),
    (r"\\(?=alpha|beta|theta|lambda|omega|mu|[{}%_])", ""),
    (r"\^\{?\*\}?|\^\{?\\star\}?", "*"),
    (r"\^\{?(?:T|\\top|\\intercal)(?![a-z])\}?|ᵀ", "'"),
    # Powers
    (r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]{1,9}", lambda m: "^" + m[0].translate(_SUPERSCRIPTS)),
    (r"(?<=[\w)]) ?(?:\*\*|\.?\^) ?(?:[({]([-+]?[0-9]{1,4})[)}]|(?=[-+]?[0-9]))", lambda m: f"^{m[1] or ''}"),
    (r"(?<=[0-9.]) ?[*×x] ?10\^(?=[-+]?[0-9])", "e"),
    (r"(?<![\w.])10\^(?=[-+]?[0-9])", "1e"),
    # NumPy's poly1d prints its exponents on a line above.
    (r"\A\s*+((?:[0-9]{1,2}+ *+){1,30}+)\n([^\n=^]{1,200}? x [^\n=^]{0,2000})\s*+\Z", _with_exponents),
    # R, and the prompts of R, MATLAB and Python
    (r"\[[0-9]{1,6},\]|\[,[0-9]{1,6}\]|Call:\s{1,4}lm\([^\n]{0,300}|Out ?\[[0-9]{1,6}\]:|(?m:^>{1,3} )", " "),
    (r"\bI\((\w{1,80}\^[0-9]{1,2})\)", r"\1"),
    (r"\bpoly\(\w{1,80}, [0-9]{1,2}, raw ?= ?T(?:RUE)?\)(?=[0-9])", "x^"),
    (r"<-(?![0-9./, -]{1,400}+>)", "="),
    (r"Columns? [0-9]{1,9}(?: (?:through|to|and) [0-9]{1,9})?:?|shape=\([0-9, ]{0,40}\)|Length: [0-9]{1,9}"
     r"|Name: [^,\n]{0,80},|(?<![0-9./])[0-9]{1,9}×[0-9]{1,9}(?![0-9./])", " "),
    # Labels, and the rule under a table's header
    (r"(?<![\w.])([0-9]{1,9})-?NN\b ?[:=]?", r"k=\1:"),
    (r"((?:\b(?:k|degree) ?=? ?|(?m:^))[0-9]{1,9}:?) ?(?:->|=>|→)", r"\1:"),
    (r"(?m:^(?=.{0,9}--)[-|:+ ]{3,400}+$)", ""),
    # Signs and full stops as people type them
    (r"×", "*"),
    (r"[<⟨]([-+0-9./, ]{1,400}+)[>⟩]", r"(\1)"),
    (rf"-\(({DECIMAL}/{DECIMAL})\)", r"-\1 "),
    (r"(?:\A|(?<=[=≈])) ?- ?(?=\[)", " -1*"),
    (r"(?<=[=≈,;&(\[]) ?- (?=[0-9])", " -"),
    (r"(?<=[\])%a-zA-Z])\.(?=\s|\Z)", " "),
    (r"([.,/][0-9]{1,40}+)\.(?=\s|\Z)", r"\1 "),
]  # fmt: skip
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES]


def as_text(text: str) -> str:
    """Refuses what is not text, or is too long."""
    if not isinstance(text, str):
        raise InputError(f"An answer must be text, but it is of type {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"An answer may have {MAX_CHARACTERS:,} characters, but this has {len(text):,}.")
    return text


def last_place(number: str) -> int:
    """The power of ten of a DECIMAL's last significant digit. In 49300 and in 50000 that is the third."""
    mantissa, _, exponent = number.lower().lstrip("+-").partition("e")
    if mantissa.isdigit() and not exponent:
        digits = mantissa.lstrip("0")
        return max(0, len(digits) - max(FEWEST_DIGITS, len(digits.rstrip("0"))))
    return int(exponent or 0) - len(mantissa.partition(".")[2])


def plain(text: str) -> str:
    """The same answer without its markup."""
    text = _without_html(as_text(text)).replace("\r\n", "\n").translate(_CHARACTERS)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    first_place = _R_PLACE.search(text)
    return _R_PLACE.sub(" ", text) if first_place and first_place[0].endswith("[1]") else text


def _without_html(text: str) -> str:
    """A learning platform exports the answers from its editor as HTML."""
    text = re.sub(r"<br ?/?>|</(?:p|div|li|tr|pre)>", "\n", text).replace("<sup>", "^").replace("</td>", " ")
    text = re.sub(
        r"</?(?:p|div|span|strong|em|b|i|su[bp]|pre|code|[uo]l|li|table|tbody|t[rd])\b[^<>]{0,300}>", "", text
    )
    return re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text)
