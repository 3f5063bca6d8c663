"""Published lessons: their size, the time to publish them, and the time to their first picture."""

import math
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks import serving
from fitscope.pages.lessons import publishing, shipped
from fitscope.pages.source.lesson import Lesson, Step
from fitscope.pages.state.cache import SHARED, Cache

RUNS = 5
TEN_LINKS = [
    *(f"/knn?data={name}" for name in ("moons", "mixture", "penguins", "spirals")),
    "/regression",
    "/regression?data=auto",
    "/least_squares",
    "/svm",
    "/svm?data=circles&kernel=rbf",
    "/compare?data=sine&tab=bias_variance",
]
PAINTED = """async () => {
  while (!document.querySelector('[data-scene]')) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() / 1000;
}"""


def first_picture(browser: Browser, path: Path) -> float:
    """Seconds from opening a file in a new tab to the end of its first picture's paint."""
    with browser.new_context(viewport={"width": 1366, "height": 768}, offline=True) as context:
        page = context.new_page()
        page.goto(path.as_uri(), wait_until="commit")
        return float(page.evaluate(PAINTED))


def main() -> None:
    ten = Lesson(
        "Ten different views, with default controls", tuple(Step("Step", link=link) for link in TEN_LINKS)
    )
    one = Lesson("One view of k-NN", ten.steps[:1])
    print("| Lesson | Steps | Size | To publish | First picture |\n|---|---|---|---|---|")
    with serving.chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for lesson in (one, ten, *shipped.lessons().values()):
            SHARED.release(math.inf)
            started = time.perf_counter()
            published = publishing.publish(lesson, Cache())
            seconds = time.perf_counter() - started
            publishing.write_whole(path := Path(folder) / "lesson.html", published.html)
            opening = statistics.median(first_picture(browser, path) for _ in range(RUNS))
            cells = (
                lesson.title,
                len(lesson.steps),
                f"{published.megabytes:.1f} MB",
                f"{seconds:.1f} s",
                f"{opening:.2f} s",
            )
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
