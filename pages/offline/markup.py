"""Markdown with LaTeX, as HTML that runs nothing and fetches nothing."""

import re
from collections.abc import Iterator, Sequence
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from fitscope.core.errors import InputError
from fitscope.pages.charts import words

LONGEST_FORMULA = 2000
_BRACKETED = re.compile(r"\\\(((?:[^\\]|\\[^()])++)\\\)|\\\[((?:[^\\]|\\[^\[\]])++)\\\]")
# MathML's attributes that only lay a formula out. Others could link to or load something.
_LAYOUT = re.compile(
    r"display\w*|math(variant|size)|accent\w*|fence|form|stretchy|separator|largeop|movablelimits|scriptlevel"
    r"|m(in|ax)size|[lr]space|width|height|depth|linethickness|(column|row)(align|spacing)"
)


class FormulaError(InputError):
    def __init__(self, latex: str, reason: str) -> None:
        super().__init__(
            f"The formula “{words.short(latex, 60)}” {reason}. For a plain dollar sign, write \\$."
        )
        self.latex = latex


def mathml(latex: str, *, is_block: bool = False) -> str:
    """Browsers draw MathML themselves, so a formula needs no script and no font."""
    if len(latex) > LONGEST_FORMULA:
        raise FormulaError(latex, f"is longer than {LONGEST_FORMULA:,} characters")
    if re.search(r"\\(def|(re)?newcommand|newenvironment)", latex):
        raise FormulaError(latex, "defines a macro. Write it out instead")
    try:
        # The converter knows `aligned` by the name of its twin, and lacks the short names of the number sets.
        known = re.sub(r"\\([NZQRC])(?![a-zA-Z])", r"\\mathbb{\1}", latex.replace("{aligned}", "{split}"))
        formula = convert_to_element(known, display="block" if is_block else "inline")
    except Exception:  # its errors have no common base
        raise FormulaError(latex, "is incomplete. Look for an unclosed { or a ^ or _ at its end") from None
    for element in formula.iter():
        _tidy(element, latex)
    return tostring(formula, encoding="unicode", short_empty_elements=False)


def _tidy(element: Element, latex: str) -> None:
    text = element.text or ""
    if element.tag == "mi" and re.fullmatch(r"\\[a-zA-Z]+", text):
        raise FormulaError(latex, f"has {text}, which is not a known command")
    element.text = unescape(text)
    element.attrib = {name: value for name, value in element.attrib.items() if _LAYOUT.fullmatch(name)}


def _formula(renderer: Any, tokens: Sequence[Token], place: int, *_: object) -> str:
    return mathml(tokens[place].content.strip(), is_block=tokens[place].type != "math_inline")


def _in_brackets(state: StateInline, silent: bool) -> bool:
    r"""LaTeX's own \(…\) and \[…\], which Markdown would read as escaped brackets."""
    found = _BRACKETED.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.push("math_inline" if found[1] else "math_inline_double", "math", 0).content = (
            found[1] or found[2]
        )
    state.pos = found.end()
    return True


def _description(renderer: Any, tokens: Sequence[Token], place: int, *_: object) -> str:
    """An image would have to be fetched, so its description stands for it."""
    return escape(tokens[place].content)


def _link_in_new_tab(renderer: Any, tokens: Sequence[Token], place: int, *_: object) -> str:
    return f'<a href="{escape(str(tokens[place].attrs["href"]))}" target="_blank" rel="noopener noreferrer">'


def _markdown() -> MarkdownIt:
    markdown = (
        MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("lheading")
    )
    # "$5 or $10" is not a formula.
    dollarmath_plugin(markdown, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    markdown.inline.ruler.before("escape", "math_in_brackets", _in_brackets)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(kind, _formula)
    markdown.add_render_rule("image", _description)
    markdown.add_render_rule("link_open", _link_in_new_tab)
    return markdown


_MARKDOWN = _markdown()


def paragraphs(text: str) -> str:
    # Between $$, a line that begins with a minus sign is not taken for a list.
    return str(_MARKDOWN.render(re.sub(r"(?ms)^\\\[ *$(.*?)^\\\] *$", r"$$\1$$", text)))


def line(text: str) -> str:
    return str(_MARKDOWN.renderInline(text))


def plain(text: str) -> str:
    """A line without its Markdown, for a window's title or a list."""

    def leaves(tokens: Sequence[Token]) -> Iterator[str]:
        for token in tokens:
            yield from leaves(token.children) if token.children else [token.content]

    return "".join(leaves(_MARKDOWN.parseInline(text)))


def literal(text: object) -> str:
    """Users' text as a line of Markdown that shows just that text."""
    return re.sub(
        r"[\\`*\[<$~]|&(?=\S+;)|^[#>]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(str(text).split())
    )
