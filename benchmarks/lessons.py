"""Published lessons: their size, the time to publish them, and the time to their first picture."""

import math
import tempfile
import time
from pathlib import Path

import numpy as np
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
# The sketch has the rows, the fit and the numbers. Plotly then adds the axes and the tooltips.
PAINTED = """window.painted = (async () => {
  const times = [];
  for (const selector of ['.fs-above path', '[data-scene]']) {
    do await new Promise(requestAnimationFrame); while (!document.querySelector(selector));
    await new Promise(setTimeout);  // this frame has then been painted
    times.push(performance.now() / 1000);
  }
  return times;
})()"""


def first_picture(browser: Browser, path: Path) -> list[float]:
    """Seconds from opening a file until its first picture is painted, and until it has its axes."""
    with browser.new_context(viewport={"width": 1366, "height": 768}, offline=True) as context:
        page = context.new_page()
        page.add_init_script(PAINTED)
        page.goto(path.as_uri(), wait_until="commit")
        return list(page.evaluate("painted"))


def main() -> None:
    ten = Lesson(
        "Ten different views, with default controls", tuple(Step("Step", link=link) for link in TEN_LINKS)
    )
    one = Lesson("One view of k-NN", ten.steps[:1])
    print("| Lesson | Steps | Size | To publish | First picture | With axes |\n|---|---|---|---|---|---|")
    with serving.chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for lesson in (one, ten, *shipped.lessons().values()):
            SHARED.release(math.inf)
            started = time.perf_counter()
            published = publishing.publish(lesson, Cache())
            seconds = time.perf_counter() - started
            publishing.write_whole(path := Path(folder) / "lesson.html", published.html)
            opening = np.median([first_picture(browser, path) for _ in range(RUNS)], axis=0)
            cells = (
                lesson.title,
                len(lesson.steps),
                f"{published.megabytes:.1f} MB",
                f"{seconds:.1f} s",
                *(f"{seconds:.2f} s" for seconds in opening),
            )
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
