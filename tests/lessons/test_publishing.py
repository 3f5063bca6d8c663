"""A published file holds the app's own numbers, and no more of the data than it shows."""

import base64
import html
import itertools
import json
import re
import struct
import zlib

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from fitscope.cli import commands
from fitscope.core import knn
from fitscope.pages.charts import neighbours
from fitscope.pages.lessons import publishing, shipped, steps
from fitscope.pages.source.lesson import Lesson, Step
from fitscope.pages.state.cache import Cache
from fitscope.pages.svm.by_hand import ByHandView
from tests.lessons.test_reading import PLANTS, SAMPLE, one_step
from tests.pages.visitor import unpacked

TABLES = {"plants.csv": PLANTS}
MINE = "data=upload&file=plants.csv&target=kind"


def publish(*links):
    return publishing.publish(
        Lesson("T", tuple(Step("S", "text", link) for link in links), "", TABLES), Cache()
    )


def bodies(page):
    texts = re.findall(r'data-picture="\w+">([^<]*)<', page)
    return [base64.b85decode(text.replace(".", "<").replace(",", "&")) for text in texts]


def samples(link):
    (body,) = bodies(publish(link).html)
    return unpacked(body)


def view(link):
    step = Step("", link=link)
    return steps.view_of(step.page, step.query, TABLES, Cache())


def readings(link):
    """The app's numbers and sentences at a link."""
    shown = view(link)
    frames = shown.whole_scene().frames_at({slider.key: slider.step for slider in shown.sliders})
    return [(h.label, h.value, h.detail) for f in frames for h in f.headlines], [
        s for f in frames for s in f.sentences
    ]


@pytest.mark.parametrize(
    ("link", "controls", "count"),
    [
        (f"/knn?{MINE}&k_max=6", "k,y_tie,new_sample", 48),
        (f"/knn?{MINE}&k_max=6&k=2", "y_tie", 2),
        (f"/least_squares?{MINE}", "degree", 5),
        (f"/svm?{MINE}&features=height&features=width&kernel=rbf&gamma=0.7", "C,gamma", 130),
        (
            "/regression?data=sine&degree_max=3&k_max=3&ridge=0.5&with_ridge=1&model=polynomial",
            "degree,ridge",
            56,
        ),
        ("/compare?data=sine&size=20&tab=bias_variance&method=knn", "k", 14),
    ],
)
def test_every_position_of_the_controls_has_the_apps_numbers(link, controls, count):
    compared = 0
    for seed, sample in enumerate(samples(f"{link}&controls={controls}")):
        keys = [slider["key"] for slider in sample["sliders"]]
        for position in itertools.product(*(enumerate(slider["labels"]) for slider in sample["sliders"])):
            at = {key: str(step) for key, (step, _) in zip(keys, position, strict=True)}
            scene = sample["variants"][",".join(at[key] for key in sample["outer"])]["scene"]
            frames = [
                layer["frames"][",".join(at[key] for key in layer["controls"])] for layer in scene["layers"]
            ]
            got = [(h["label"], h["value"], h["detail"]) for f in frames for h in f["headlines"]]
            moved = "".join(f"&{key}={label}" for key, (_, label) in zip(keys, position, strict=True))
            compared += 1
            if count < 100 or compared % 7 == 0:
                numbers, sentences = readings(link + moved + (f"&seed={seed}" if seed else ""))
                assert got == numbers
                # The app judges a pair of sliders along the one that it has just swept.
                assert sample["outer"] or [s for f in frames for s in f["sentences"]] == sentences
    assert compared == count


def test_a_curve_that_another_slider_would_make_wrong_is_left_out():
    for controls, kept in (("C,gamma", "C"), ("C", "C"), ("gamma", "gamma")):
        (sample,) = samples(f"/svm?data=circles&size=40&kernel=rbf&controls={controls}")
        for variant in sample["variants"].values():
            assert [panel["name"] for panel in variant["scene"]["panels"]] == ["fit", kept]
            assert variant["scene"]["panels"][1]["figure"]["layout"]["showlegend"]


@pytest.mark.parametrize(
    "link",
    [
        "/knn?data=stripes&k_max=14&ask=left_out",
        "/knn?data=titanic&sample=40&features=pclass&features=sex&k_max=6&ask=test",
        "/knn?data=iris&sample=30&k_max=6&weights=distance&metric=chebyshev&ask=test",
        "/knn?data=six_in_line&y_tie=nearest+member&ask=left_out",
        "/regression?data=auto&sample=30&k_max=5&model=knn&aggregate=median&ask=left_out",
    ],
)
def test_why_says_of_every_row_what_the_app_says(link):
    link += "&tab=why"
    shown = view(link)
    (sample,) = samples(f"{link}&controls=k,why{',y_tie' if 'knn?' in link else ''}")
    why, data = sample["variants"][""]["why"], shown.data
    width, said = why["width"], why["sentences"]
    labels = shown._tie_labels if data.task == "classification" else [None]
    conclusions = why["conclusions"].astype(int).reshape(len(why["rows"]), width, len(labels))
    for place, (part, row) in enumerate(why["rows"]):
        ask = "left_out" if part == "training" and "left_out" in link else part
        asked = view(f"{link}&ask={ask}&row={row}").asked
        for step, (tie, label) in itertools.product(range(width), enumerate(labels)):
            near = shown.explain(asked, step + 1, *([label] if data.task == "classification" else []))
            is_vote = isinstance(near, knn.Explanation)
            expected = (
                neighbours.verdict(near) if is_vote else neighbours.average(near.prediction, shown.options)
            )
            assert said[conclusions[place, step, tie]] == expected
            assert said[int(why["ties"][place * width + step])] == neighbours.distance_tie(data, near)
            assert why["neighbours"][place * width :][: step + 1].tolist() == near.indices.tolist()


def test_every_line_by_hand_has_its_exact_margin_and_the_optimum_is_among_them():
    (sample,) = samples("/svm?data=six_points&by_hand=1&scaling=standard")
    lines, data = sample["variants"][""]["lines"], ByHandView.of("six_points", scaling="standard").data
    (angle, turn, _), (offset, shift, offsets) = lines["angles"], lines["offsets"]
    shares = set()
    for number, place in enumerate(lines["table"].astype(int)):
        cards = lines["verdicts"][place]["headlines"]
        shares.add(cards[2]["detail"])
        normal = np.array([np.cos(a := angle + turn * (number // offsets)), np.sin(a)]) / lines["size"]
        heights = data.train.y * (
            (data.train.x - lines["centre"]) @ normal - offset - shift * (number % offsets)
        )
        if np.abs(heights).min() > 1e-9:
            wrong = min(np.sum(heights < 0), np.sum(heights > 0))
            margin = 0 if wrong else np.abs(heights).min() / np.linalg.norm(normal * data.transform.scale)
            assert int(cards[1]["value"]) == wrong
            assert float(cards[0]["value"].split(" ×")[0]) == pytest.approx(margin, rel=1e-3) or margin < 1e-4
    assert "yours is 100% of it" in shares


@pytest.mark.parametrize(
    ("link", "columns"),
    [
        (f"/knn?{MINE}&across=height&up=width&controls=k,why,new_sample,tables", "height, width and kind"),
        (f"/compare?{MINE}&across=height&up=width&folds=2&controls=tables", "height, width and kind"),
        (f"/knn?{MINE}&picture=projection", "two principal components of the features and kind"),
        (f"/svm?{MINE}&kernel=rbf&controls=tables", "kind"),
        (f"/data?{MINE}&tab=balance&controls=tables", "kind"),
        (f"/svm?{MINE}", "height, width, weight and kind"),
        (f"/data?{MINE}&tab=matrix", "height, width, weight and kind"),
        ("/regression?file=plants.csv&target=height&controls=tables", "height"),
    ],
)
def test_the_file_holds_only_the_columns_that_it_names(link, columns):
    published = publish(link)
    assert f"draws: {columns} from “plants.csv”." in published.disclosure
    content = published.html.split('id="fs-plotly"')[0].encode() + b"".join(
        map(zlib.decompress, bodies(published.html))
    )
    weights = pd.read_csv(SAMPLE / "plants.csv")["weight"]
    found = sum(struct.pack("<d", weight) in content or str(weight).encode() in content for weight in weights)
    assert (found > 30) if "weight" in columns else (found == 0)


def test_ten_different_steps_weigh_under_three_megabytes_and_keep_their_controls():
    names = ("moons", "mixture", "penguins", "spirals")
    links = [f"/knn?data={name}" for name in names] + [
        "/regression",
        "/regression?data=auto",
        "/least_squares",
    ]
    page = publish(
        *links, "/svm", "/svm?data=circles&kernel=rbf", "/compare?data=sine&tab=bias_variance"
    ).html
    assert len(page.encode()) < 3e6
    contents = [unpacked(body) for body in bodies(page)]
    assert all(sample["sliders"] for samples in contents for sample in samples)
    assert "why" in contents[0][0]["variants"][""]
    assert len(contents[7]) == 4


def test_steps_that_differ_only_in_where_they_open_share_one_picture():
    page = publish("/knn?data=stripes&k=1&hide=fit", "/knn?data=stripes&k=3").html
    openings = [json.loads(html.unescape(text)) for text in re.findall('data-opening="([^"]*)"', page)]
    assert [(opening["labels"]["k"], opening["until_reveal"]) for opening in openings] == [
        ("1", ["fit"]),
        ("3", []),
    ]
    assert len(bodies(page)) == 1


@pytest.mark.parametrize(
    ("name", "number", "label", "value", "claim"),
    [
        ("overfitting", 3, "Test error", "3.2", "test error is 3.2"),
        ("overfitting", 3, "Training error", "0.03517", "training error of 0.035"),
        ("overfitting", 3, "Test error", "MSE on 15 rows", "kept 15"),
        ("overfitting", 6, "Training error", "MSE on 350 rows", "350 training rows"),
        ("neighbours", 5, "Test error", "23 of 86 wrong", "Of 86 new **test** dots, the rule gets 23 wrong"),
        ("neighbours", 7, "Test error", "21 of 103 wrong", "21 of 103"),
        ("neighbours", 8, "Test error", "8 of 103 wrong", "8 of those 103"),
        ("margin", 3, "Support vectors", "3", "the 3 ringed"),
        ("margin", 3, "Support vectors", "of 31 rows", "these 31 points"),
        ("choosing", 2, "Test error", "10 of 90 wrong", "only 90"),
        ("choosing", 3, "Test error", "0.0%", "no test row wrong"),
        ("choosing", 3, "True error", "15.4%", "is 15%"),
    ],
)
def test_a_shipped_lesson_says_what_its_picture_shows(name, number, label, value, claim):
    step = shipped.lessons()[name].steps[number - 1]
    assert claim in " ".join([*step.text.split(), *step.answer.split(), *step.choices])
    assert value in {card[0]: card[1:] for card in readings(step.link)[0]}[label]


def test_one_command_builds_the_shipped_lessons_into_a_site(tmp_path):
    result = CliRunner().invoke(commands, ["site", "-o", str(tmp_path / "site")])
    assert result.exit_code == 0, result.output
    linked = re.findall(r'href="\./(.*?)"', (tmp_path / "site" / "index.html").read_text("utf-8"))
    assert len(linked) == 4
    for name in linked:
        page = (tmp_path / "site" / name).read_text("utf-8")
        assert 5 <= page.count("<section") <= 10
        assert len(page.encode()) < 3e6


def test_a_mistake_leaves_the_earlier_file_and_no_half_one(tmp_path):
    lesson, output = tmp_path / "l.md", tmp_path / "l.html"
    lesson.write_text(one_step("/svm?data=six_points"))
    assert "none of your own rows" in CliRunner().invoke(commands, ["publish", str(lesson)]).output
    before = output.read_bytes()
    lesson.write_text(one_step("/svm?data=six_points") + "## Next\n```fitscope\n/svm?C=-1\n```")
    for arguments, said in (
        ([], "Line 10, in the step “Next”: C=-1"),
        (["-o", str(lesson)], "must end in .html"),
    ):
        result = CliRunner().invoke(commands, ["publish", str(lesson), *arguments])
        assert result.exit_code
        assert said in result.output
    assert output.read_bytes() == before
    assert sorted(tmp_path.iterdir()) == [output, lesson]
