"""A lesson from its Markdown, with each mistake reported by its line. The format is in docs/lessons.md."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.front_matter import front_matter_plugin

from fitscope.core.tables import MAX_BYTES, decode
from fitscope.pages.charts import words
from fitscope.pages.offline import markup
from fitscope.pages.source.datasets import Files
from fitscope.pages.source.lesson import MOST_CHOICES, MOST_STEPS, Lesson, LessonError, Step, check_size

VERSION = 1
MOST_TEXT_BYTES = 500_000
MOST_FILES = 200
SUFFIXES = (".md", ".markdown")
_CHOICE = re.compile(r" {0,3}[-*+] +\[([ xX]?)\] +(.+)", re.S)
_NEARLY_REVEAL = re.compile(r" {0,3}(#+ *|\*\*)reveal\b[\w :.]{0,20}[*:. ]*", re.I)
# Blocks only, and no formulas: a stray $$ must not swallow the steps that follow it.
_STRUCTURE = (
    MarkdownIt("commonmark", {"html": False}).disable(["lheading", "inline"]).use(front_matter_plugin)
)


def from_path(path: Path) -> Lesson:
    """The lesson in a Markdown file, with tables from that file's own folder only, or in a zip file."""
    try:
        if path.suffix.lower() == ".zip":
            return from_files({path.name: _at_most(path, MAX_BYTES)})
        lesson, folder = from_bytes(_at_most(path, MOST_TEXT_BYTES)), path.absolute().parent.resolve()

        def beside(name: str) -> bytes | None:
            table = (folder / name).resolve()
            return _at_most(table, MAX_BYTES) if table.parent == folder and table.is_file() else None

        return _with_tables(lesson, beside, "Put it in the lesson's own folder")
    except OSError as error:
        raise LessonError(f"“{error.filename}” cannot be read: {error.strerror}.") from None


def from_files(files: Files, *, to_edit: bool = False) -> Lesson:
    """The one lesson among dropped files or in a zip file, with tables from those files and nowhere else."""
    files = {name: content for dropped in files.items() for name, content in _unzipped(*dropped).items()}
    lessons = [name for name in files if name.lower().endswith(SUFFIXES)]
    if len(lessons) != 1:
        found = words.series(f"“{name}”" for name in lessons) or "none"
        raise LessonError(f"Give one lesson, a file that ends in .md, with its tables. These hold {found}.")
    lesson = from_bytes(files[lessons[0]], to_edit=to_edit)
    return _with_tables(lesson, files.get, "Drop it in together with the lesson")


def from_bytes(content: bytes, *, to_edit: bool = False) -> Lesson:
    """A lesson without its tables. One that is opened `to_edit` may have formulas that need mending."""
    if len(content) > MOST_TEXT_BYTES:
        raise LessonError(f"A lesson's text can be {MOST_TEXT_BYTES // 1000} kB long. Split this one in two.")
    # Text from a word processor or a web page has no-break spaces, after which # is no heading.
    lines = re.split(r"\r\n?|\n", decode(content).replace("\u00a0", " "))
    blocks = blocks_of(lines)
    if blocks and blocks[0].type == "front_matter":
        _check_version(blocks.pop(0).content)
    if not (blocks and blocks[0].type == "heading" and blocks[0].tag == "h1"):
        raise _mistake(blocks[0] if blocks else None, "Begin the lesson with its title: “# Your title”.")
    title, *rest = blocks
    sections: list[list[SyntaxTreeNode]] = [[title]]
    for block in rest:
        _check_block(block, lines, has_step=len(sections) > 1)
        if block.type == "heading" and block.tag == "h2":
            sections.append([])
        sections[-1].append(block)
    if len(sections) == 1:
        raise _mistake(title, "The lesson has no step. Begin each with a heading such as “## One neighbour”.")
    if len(sections) > MOST_STEPS + 1:
        raise _mistake(sections[MOST_STEPS + 1][0], f"A lesson can have {MOST_STEPS} steps. Split it in two.")
    for block in () if to_edit else blocks:
        _check_formulas(block, lines)
    steps = tuple(_step(section, lines) for section in sections[1:])
    return Lesson(_title(title), steps, _text(sections[0][1:], lines))


def blocks_of(lines: list[str]) -> list[SyntaxTreeNode]:
    """The outermost paragraphs, headings, lists and fenced blocks."""
    return list(SyntaxTreeNode(_STRUCTURE.parse("\n".join(lines))).children)


def span(block: SyntaxTreeNode) -> tuple[int, int]:
    """A block's first line and the one after its last, counted from 0."""
    assert block.map
    return block.map


def is_picture(block: SyntaxTreeNode) -> bool:
    return block.type == "fence" and block.info.strip().lower() == "fitscope"


def holds_a_link(block: SyntaxTreeNode) -> bool:
    return block.type == "fence" and bool(re.match(r"\s*/[a-z_]+(\?|\s*$)", block.content))


def is_unclosed(block: SyntaxTreeNode, lines: list[str]) -> bool:
    first, end = span(block)
    closing = rf" {{0,3}}{block.markup}{block.markup[:1]}*\s*"
    return block.type == "fence" and (end == first + 1 or not re.fullmatch(closing, lines[end - 1]))


def is_reveal(block: SyntaxTreeNode) -> bool:
    return block.type == "heading" and block.children[0].content.strip(" :.").lower() == "reveal"


def is_nearly_reveal(block: SyntaxTreeNode, lines: list[str]) -> bool:
    """Such as ###Reveal, **Reveal** or ### Reveal the answer. A step's own title may be anything."""
    is_plain = block.tag not in ("h1", "h2") and not is_reveal(block) and block.type != "fence"
    return is_plain and any(map(_NEARLY_REVEAL.fullmatch, lines[slice(*span(block))]))


def is_choice(item: SyntaxTreeNode, lines: list[str]) -> bool:
    return item.type == "list_item" and bool(_CHOICE.match(lines[span(item)[0]]))


def _step(section: list[SyntaxTreeNode], lines: list[str]) -> Step:
    heading, *blocks = section
    pictures = [block for block in blocks if is_picture(block)]
    if len(pictures) > 1:
        raise _mistake(pictures[1], "A step has one picture. Begin a new step here, with a “##” heading.")
    blocks = [block for block in blocks if not is_picture(block)]
    reveal = next((place for place, block in enumerate(blocks) if is_reveal(block)), len(blocks))
    lists = [block for block in blocks[:reveal] if any(is_choice(item, lines) for item in block.children)]
    if len(lists) > 1:
        raise _mistake(lists[1], "A step asks one question. Begin a new step here, with a “##” heading.")
    step = Step(
        _title(heading),
        _text([block for block in blocks[:reveal] if block not in lists], lines),
        _link(pictures[0]) if pictures else "",
        answer=_text(blocks[reveal + 1 :], lines),
        line=span(pictures[0])[0] + 2 if pictures else span(heading)[0] + 1,
    )
    return _with_choices(step, lists[0], lines) if lists else step


def _with_choices(step: Step, choices: SyntaxTreeNode, lines: list[str]) -> Step:
    items = [_CHOICE.match(" ".join(_text([item], lines).split())) for item in choices.children]
    marked = [place for place, item in enumerate(items) if item and item[1].lower() == "x"]
    if len(marked) > 1:
        raise _mistake(choices.children[marked[1]], "Only one choice can be right. Mark the others “[ ]”.")
    if len(items) > MOST_CHOICES:
        raise _mistake(choices, f"A question can have {MOST_CHOICES} choices. Keep fewer.")
    return replace(
        step, choices=tuple(item[2] for item in items if item), right=marked[0] if marked else None
    )


def _link(picture: SyntaxTreeNode) -> str:
    """A long link may go on in further lines, each of which begins a parameter."""
    lines = (
        re.sub(r"\s*([=&?])\s*", r"\1", line.strip()).strip("&") for line in picture.content.splitlines()
    )
    parts = list(filter(None, lines))
    if not parts:
        raise _mistake(picture, "This block is empty. Put a link in it, such as /knn?data=moons&k=5.")
    address, _, query = parts[0].partition("?")
    return f"{address}?{'&'.join(filter(None, [query, *parts[1:]]))}".removesuffix("?")


def _title(heading: SyntaxTreeNode) -> str:
    if not (title := heading.children[0].content.strip()):
        raise _mistake(heading, "This heading is empty. Give it a title.")
    return title


def _text(blocks: list[SyntaxTreeNode], lines: list[str]) -> str:
    """The blocks as they were typed."""
    text = "\n".join(lines[number] if number >= 0 else "" for number in _line_numbers(blocks))
    return re.sub(r"\n{3,}", "\n\n", text.strip("\n")).rstrip()


def _check_formulas(block: SyntaxTreeNode, lines: list[str]) -> None:
    try:
        markup.paragraphs(_text([block], lines))
    except markup.FormulaError as error:
        start, numbers = error.latex.partition("\n")[0], range(*span(block))
        number = next((number for number in numbers if start in lines[number]), numbers[0])
        raise LessonError(f"Line {number + 1}: {error}") from None


def _line_numbers(blocks: list[SyntaxTreeNode]) -> Iterator[int]:
    """The blocks' lines, with -1 wherever others stood between them."""
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before and span(before)[1] != span(block)[0]:
            yield -1
        yield from range(*span(block))


def _check_block(block: SyntaxTreeNode, lines: list[str], *, has_step: bool) -> None:
    if block.type == "heading" and block.tag == "h1":
        raise _mistake(block, "A lesson has one “#” title. Begin a step with “##”.")
    if is_reveal(block) and block.tag == "h2":
        raise _mistake(block, "This would begin a step. For text that waits for Reveal, write “### Reveal”.")
    if is_nearly_reveal(block, lines):
        raise _mistake(block, "What follows would be in plain view. To make it wait, write “### Reveal”.")
    if is_unclosed(block, lines) or (is_picture(block) and re.search(r"^\s*(#|```)", block.content, re.M)):
        raise _mistake(block, f"This block is never closed. End it with a line of {block.markup}.")
    if holds_a_link(block) and not is_picture(block):
        raise _mistake(block, "This looks like a picture's link. Begin its block with ```fitscope.")
    if is_picture(block) and not has_step:
        raise _mistake(block, "This picture belongs to no step. Put a “##” heading above it.")
    if len({is_choice(item, lines) for item in block.children}) > 1:
        raise _mistake(block, "Only some items of this list are choices. Begin each with “- [ ]” or “- [x]”.")
    for inner in block.walk(include_self=False):
        if is_picture(inner):
            raise _mistake(inner, "A picture cannot stand in a list or a quotation. Start it at the margin.")


def _check_version(front_matter: str) -> None:
    stated = re.search(r"^fitscope:\s*(.*?)\s*$", front_matter, re.M)
    if stated and stated[1] != str(VERSION):
        raise LessonError(
            f"Line 1: this lesson is in format {words.short(stated[1])}, and this Fitscope reads format "
            f"{VERSION}. Upgrade Fitscope to open it."
        )


def _with_tables(lesson: Lesson, find: Callable[[str], bytes | None], remedy: str) -> Lesson:
    tables: Files = {}
    for step in lesson.steps:
        for name in [name for name in step.query.get("file", ()) if name not in tables]:
            if re.search(r"[/\\\0]", name):
                raise step.mistake(f"“{name}” is not a plain file name. {remedy}, and give just its name.")
            if (content := find(name)) is None:
                raise step.mistake(f"The table “{words.short(name, 80)}” is missing. {remedy}.")
            tables[name] = content
            check_size(sum(map(len, tables.values())))
    return replace(lesson, tables=tables)


def _unzipped(name: str, content: bytes) -> Files:
    """A zip file's members by their own names, whatever folder they are in. Any other file is itself."""
    if not name.lower().endswith(".zip"):
        return {name: content}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [
                m for m in archive.infolist() if not (m.is_dir() or m.filename.startswith("__MACOSX/"))
            ]
            if len(members) > MOST_FILES:
                raise LessonError(
                    f"“{name}” holds over {MOST_FILES} files. Zip just the lesson and its tables."
                )
            check_size(sum(member.file_size for member in members) - MOST_TEXT_BYTES)
            files = {PurePosixPath(member.filename).name: archive.read(member) for member in members}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise LessonError(f"“{name}” is damaged or locked. Unpack it, and give its files instead.") from None
    if len(files) < len(members):
        raise LessonError(f"“{name}” holds several files of one name. Zip just the lesson and its tables.")
    return files


def _at_most(path: Path, limit: int) -> bytes:
    """One byte more than the limit is enough to refuse a file."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def _mistake(block: SyntaxTreeNode | None, message: str) -> LessonError:
    return LessonError(f"Line {span(block)[0] + 1 if block else 1}: {message}")
