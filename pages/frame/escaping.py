"""Keep users' text from being read as Markdown. Plotly has `style.literal`, and scripts `repr`."""

import re

_SYNTAX = re.compile(
    r"[\\`*\[\]<>$~|#&!{}]|(?<![^\W_])_|_(?![^\W_])|^[-+](?=[\s-]|$)|(?:(?<=^\d)|(?<=^\d\d))[.)](?=\s)"
)
# Streamlit turns these into links, emoji, icons and arrows even after a backslash. A word joiner stops it.
_REWRITTEN = re.compile(
    r"(?<=:)(?=[\w/+-])|(?<=www)(?=\.)|(?<=\w)(?=@)|(?<=[-<])(?=-)|(?<=-)(?=>)|(?<=[<>~])(?==)", re.I
)


def literal(text: object) -> str:
    """Text for anywhere that Streamlit reads Markdown: messages, captions, labels and options."""
    one_line = " ".join(str(text).split())
    return _SYNTAX.sub(r"\\\g<0>", _REWRITTEN.sub("\u2060", one_line))
