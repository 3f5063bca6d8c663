import io
import re
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitscope.core.errors import InputError
from fitscope.pages.lessons import publishing, reading, shipped, writing
from fitscope.pages.offline import markup
from fitscope.pages.source.lesson import Lesson, LessonError, Step, with_tables
from fitscope.pages.state.cache import Cache

SAMPLE = Path(__file__).with_name("version_1")
PLANTS = (SAMPLE / "plants.csv").read_bytes()


def one_step(link):
    return f"# T\n\n## S\n\n```fitscope\n{link}\n```\n"


def published(text, **tables):
    return publishing.publish(
        reading.from_files({"l.md": text.encode(), "plants.csv": PLANTS} | tables), Cache()
    )


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def test_a_lesson_of_version_1_opens_whole():
    assert reading.from_path(SAMPLE / "lesson.md") == Lesson(
        "Too close a fit",
        (
            Step(
                "One neighbour",
                "Why is the training error zero at $k = 1$?",
                "/knn?data=upload&file=plants.csv&target=kind&k=1&hide=test,test_error&controls=k,why&omit=verdict",
                ("It is a good model", "Each row is its own neighbour"),
                1,
                "The test rows tell another story.",
            ),
            Step("Words alone", "- one\n- two"),
            Step(
                "The widest margin",
                "Find w and b.",
                "/exercises?question=check&checking=w_and_b&data=six_points",
            ),
        ),
        "For the first week.",
        {"plants.csv": PLANTS},
    )
    assert (
        "height, width and kind from “plants.csv”"
        in published((SAMPLE / "lesson.md").read_text("utf-8")).disclosure
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_editor_can_save_it(encoding, newline):
    text = (SAMPLE / "lesson.md").read_text("utf-8").replace("first week", "première séance, déjà")
    saved = text.replace("\n", f" {newline}" if newline == "\r" else newline).encode(encoding)
    got, clean = reading.from_bytes(saved), reading.from_bytes(text.encode())
    assert (got.introduction, got.steps[0]) == (clean.introduction, clean.steps[0])


def test_spaces_in_a_link_and_a_colon_after_reveal_change_nothing():
    text = one_step("/knn? data = stripes\nhide = fit, verdict") + "### Reveal:\nlater"
    assert "until_reveal&quot;: [&quot;fit&quot;, &quot;verdict&quot;]" in published(text).html
    assert reading.from_bytes(text.encode()).steps[0].answer == "later"


@given(st.text("ab_*[]()!<>&#;$~|`\\ 1", min_size=1).filter(str.strip))
def test_a_files_name_stays_text_in_a_title(name):
    assert markup.plain(markup.literal(name)) == " ".join(name.split())


def test_a_whole_address_from_the_browser_is_a_link():
    (step,) = reading.from_bytes(
        one_step("https://example.org/course/svm/?C=%E2%88%9E&data=six_points").encode()
    ).steps
    assert (step.page, step.query) == ("svm", {"C": ["∞"], "data": ["six_points"]})


@pytest.mark.parametrize(
    ("text", "line", "way_out"),
    [
        ("", 1, "Begin the lesson with its title"),
        ("\n\n## S", 3, "Begin the lesson with its title"),
        ("# T\ntext", 1, "has no step"),
        ("# T\n## S\n# U", 3, "one “#” title"),
        ("# T\n## S\n## Reveal:\nanswer", 3, "write “### Reveal”"),
        (one_step("/knn?k=1\nk = 900"), 6, "k=1 and k=900 cannot be used"),
        ("# T\n##", 2, "Give it a title"),
        ("---\nfitscope: 2\n---\n# T\n## S", 1, "Upgrade Fitscope"),
        ("# T\n```fitscope\n/knn\n```\n## S", 2, "belongs to no step"),
        ("# T\n## S\n```fitscope\n/knn\n## U\n```fitscope\n/svm\n```", 3, "never closed"),
        ("# T\n## S\n```python\nx\n## U", 3, "never closed"),
        ("# T\n## S\n- a\n  ```fitscope\n  /knn\n  ```", 4, "Start it at the margin"),
        ("# T\n## S\n```fitscop\n/knn\n```", 3, "```fitscope"),
        ("# T\n## S\n```fitscope\n```", 3, "Put a link in it"),
        (one_step("/knn") + "```fitscope\n/svm\n```", 8, "A step has one picture"),
        ("# T\n## S\n- [x] a\n- [x] b", 4, "Only one choice can be right"),
        ("# T\n## S\n- [x] a\n- b", 3, "Begin each with"),
        ("# T\n## S\none\n\ntwo $\\frac{1}{$", 5, "unclosed {"),
        ("# T\n## S\n### Reveal\n$$\n\\alpah\n$$", 5, "\\alpah, which is not a known command"),
        ("# T\n## S\nWhy?\n###Reveal\nBecause.", 3, "in plain view"),
        ("# T\n## S\n**Reveal:**\n\nBecause.", 3, "in plain view"),
        ("# T\n## Reveal the rows\n### Reveal the answer\nBecause.", 3, "in plain view"),
        ("# T\n## S\n$\\def\\a{b}$", 3, "Write it out"),
        ("# T\n" + "## S\n" * 51, 52, "50 steps"),
        (one_step("/knm"), 6, "Did you mean “knn”?"),
        (one_step("/knn?metrik=manhattan"), 6, "Did you mean “metric”?"),
        (one_step("/knn?k=51"), 6, "k=51 cannot be used here. It can be: 1 to 50"),
        (one_step("/knn?hide=tests"), 6, "training, test"),
        (one_step("/knn?omit=curve"), 6, "curves"),
        (one_step("/knn?controls=degree"), 6, "It has k, y_tie, why, new_sample and tables"),
        (one_step("/knn?data=moon"), 6, "Did you mean “moons”?"),
        (one_step("/knn?data=sine"), 6, "is a quantity"),
        (one_step("/knn?data=upload"), 6, "file=NAME.csv"),
        (one_step("/knn?data=upload&file=other.csv"), 6, "Drop it in together with the lesson"),
        (one_step("/knn?file=plants.csv&target=Kind"), 6, "height, width, weight, kind"),
        (one_step("/svm?data=iris&by_hand=1"), 6, "two features, two classes"),
        (one_step("/svm?data=moons&size=1000&by_hand=1"), 6, "sample=300"),
        (one_step("/svm?kernel=polynomial&data=moons&controls=C,gamma,degree,new_sample"), 6, "Keep fewer"),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_the_way_out(text, line, way_out):
    with pytest.raises(LessonError, match=rf"^Line {line}\b.*{re.escape(way_out)}"):
        published(text)


@pytest.mark.parametrize(
    "name", ["../secret.csv", "{folder}/secret.csv", "..%5Csecret.csv", "link.csv", "..", "%00"]
)
def test_a_lesson_reads_only_its_own_folder(tmp_path, name):
    (tmp_path / "secret.csv").write_bytes(PLANTS)
    (folder := tmp_path / "lesson").mkdir()
    (folder / "link.csv").symlink_to(tmp_path / "secret.csv")
    (folder / "l.md").write_text(one_step(f"/knn?file={name.format(folder=tmp_path)}"))
    with pytest.raises(LessonError, match=r"Line 6.*own folder"):
        reading.from_path(folder / "l.md")


def test_an_uploaded_lesson_never_reads_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(SAMPLE)
    with pytest.raises(LessonError, match=r"“plants.csv” is missing"):
        reading.from_files({"l.md": one_step("/knn?file=plants.csv").encode()})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": b""}, "These hold none"),
        ({"a.md": b"", "b.md": b""}, "“a.md” and “b.md”"),
        ({"a.md": b"#" * 500_001}, "500 kB"),
        ({"a.zip": b"PK"}, "damaged"),
        ({"a.zip": zipped({"a.md": b"", "b.csv": bytes(60 * 2**20)})}, "50 MB"),
        ({"a.zip": zipped({"x/a.md": b"", "y/a.md": b""})}, "several files of one name"),
    ],
)
def test_other_drops_are_refused(files, message):
    with pytest.raises(InputError, match=message):
        reading.from_files(files)


def test_a_download_opens_as_the_same_lesson():
    for lesson in (reading.from_path(SAMPLE / "lesson.md"), *shipped.lessons().values()):
        assert reading.from_files({writing.file_name(lesson): writing.download(lesson)}) == lesson


PIECES = [
    "# a",
    "## b",
    "### Reveal",
    "/knn",
    "```",
    "```fitscope",
    "~~~",
    "- [x] c",
    "- d",
    "* e",
    "---",
    "$$",
    "> f",
    "**Reveal**",
    "###Reveal",
    "$\\alpah$",
    "  ",
    "",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("\n".join)


@given(TEXTS, TEXTS, st.sampled_from(["", "/knn?k=1"]))
def test_no_text_typed_in_the_editor_changes_the_lessons_structure(text, answer, link):
    step = Step("One", text, link, ("yes", "no"), 0, answer)
    got = reading.from_bytes(writing.download(Lesson("T", (step, Step("Two")), text)), to_edit=True)
    assert [(s.title, s.link, s.choices, s.right) for s in got.steps] == [
        ("One", link, ("yes", "no"), 0),
        ("Two", "", (), None),
    ]
    assert re.findall("[a-zA-Z]", got.steps[0].text) == re.findall("[a-zA-Z]", text)


def test_tables_of_one_name_are_kept_apart():
    lesson, _ = with_tables(Lesson("T"), {"a.csv": b"1"})
    lesson, names = with_tables(lesson, {"a.csv": b"1", "A.csv": b"2", "pasted text": b"3"})
    assert names == ["a.csv", "A (2).csv", "pasted.txt"]
    assert list(lesson.tables.values()) == [b"1", b"2", b"3"]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "![a](https://example.org/a.png)",
        "[a](javascript:alert(1))",
        r"$\text{<img src=x>}$",
        r"$\href{javascript:alert(1)}{a} \style{background:url(//example.org)}{b}$",
        r"$\text{&lt;script&gt;}$",
        '```"><script>\nx\n```',
    ],
)
def test_html_stays_text_and_nothing_is_fetched(text):
    tags = " ".join(re.findall("<[^>]*>", markup.paragraphs(text)))
    assert not re.search(r"<(script|img|a)\b|href=|src=|style=", tags)


def test_latexs_own_brackets_and_the_number_sets():
    assert "<mo>−</mo>" in markup.paragraphs("So:\n\n\\[\ny = a\n- b x\n\\]")
    assert markup.line(r"\(x \in \R\)") == markup.line(r"$x \in \mathbb{R}$") != markup.line("$x \\in R$")
    assert markup.line(r"\[ \left(x\right) \]") == markup.line(r"$$\left(x\right)$$")


def test_formulas_become_mathml_and_prices_do_not():
    html = markup.paragraphs(r"$\alpha_i < C$ costs $5, or $10")
    assert "<msub><mi>α</mi><mi>i</mi></msub><mo>&lt;</mo><mi>C</mi>" in html
    assert html.count("<math") == 1
    assert "costs $5, or $10" in html
    assert "<mtable" in markup.paragraphs("$$\n\\begin{aligned} a &= b \\\\ c &= d \\end{aligned}\n$$")
