"""A lesson as the Markdown that `reading` reads, and as a download with its tables."""

import io
import re
import zipfile

from fitscope.pages.lessons import reading
from fitscope.pages.offline import markup
from fitscope.pages.source.lesson import Lesson, Step


def markdown(lesson: Lesson) -> str:
    blocks = [
        f"---\nfitscope: {reading.VERSION}\n---",
        _heading(1, lesson.title),
        _as_text(lesson.introduction),
    ]
    blocks += [block for step in lesson.steps for block in _blocks(step)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def download(lesson: Lesson) -> bytes:
    """The Markdown, or a zip file of it and its tables if it has any."""
    text = markdown(lesson).encode()
    if not lesson.tables:
        return text
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in {file_name(lesson, ".md"): text, **lesson.tables}.items():
            archive.writestr(name, file)
    return content.getvalue()


def file_name(lesson: Lesson, suffix: str = "") -> str:
    """After its title. The usual suffix is that of its download."""
    stem = "_".join(re.findall(r"\w+", markup.plain(lesson.title).lower()))[:60] or "lesson"
    return stem + (suffix or (".zip" if lesson.tables else ".md"))


def _blocks(step: Step) -> list[str]:
    choices = [f"[{'x' if place == step.right else ' '}] {text}" for place, text in enumerate(step.choices)]
    text = _as_text(step.text)
    # Lists with the same bullet would run together.
    bullet = (
        "*"
        if [block.markup for block in reading.blocks_of(["", text])[-1:] if block.tag == "ul"] == ["-"]
        else "-"
    )
    return [
        _heading(2, step.title),
        text,
        f"```fitscope\n{step.link.replace('`', '%60')}\n```" if step.link else "",
        "\n".join(f"{bullet} {choice}" for choice in choices),
        f"### Reveal\n\n{_as_text(step.answer)}" if step.answer.strip() else "",
    ]


def _heading(level: int, title: str) -> str:
    # Emphasis keeps a step that is called Reveal from being read as that marker.
    title = f"*{title.strip()}*" if title.strip(" :.").lower() == "reveal" else title.strip()
    return f"{'#' * level} {title or 'Untitled'}"


def _as_text(text: str) -> str:
    """With a backslash before anything that would be read as part of the lesson's own structure."""
    lines = ["", *text.strip("\n").splitlines()]
    while places := [
        reading.span(block)[0]
        for outer in reading.blocks_of(lines)
        for block in outer.walk()
        if reading.is_picture(block)
        or reading.holds_a_link(block)
        or (
            block is outer
            and (block.tag in ("h1", "h2") or reading.is_reveal(block) or reading.is_unclosed(block, lines))
        )
        or (block.parent is outer and reading.is_choice(block, lines))
    ]:
        lines[places[0]] = re.sub(r"[#`~\[]", r"\\\g<0>", lines[places[0]])
    for block in reading.blocks_of(lines):
        if reading.is_nearly_reveal(block, lines):
            # A space of no width changes nothing that shows.
            marked = slice(*reading.span(block))
            lines[marked] = [re.sub("(?i)reveal", "\u2060\\g<0>", line) for line in lines[marked]]
    return "\n".join(lines).strip("\n")
