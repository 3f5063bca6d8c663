"""Takes the manual's pictures from the running app: python -m docs.pictures.make [NAME ...]"""

import io
import sys
from pathlib import Path

from PIL import Image

from benchmarks import serving
from tests.browser.tab import Tab

NO_TRUTH = "hide=truth,true_error,bayes_error"
LINKS = {
    "knn": f"knn?data=moons&k=15&{NO_TRUTH}",
    "polynomial": f"regression?data=sine&model=polynomial&degree=3&degree_max=12&{NO_TRUTH}",
    "masking": f"least_squares?data=row_of_three&{NO_TRUTH}",
    "svm": f"svm?data=separable&tab=none&{NO_TRUTH}",
    "svm-rbf": f"svm?data=moons&kernel=rbf&C=1&tab=none&{NO_TRUTH}",
    "cross-validation": "compare?data=moons&tab=validation&method=knn",
    "truth": "knn?data=mixture&k=7&hide=test",
    "lesson": "lessons?lesson=overfitting&step=2",
    "fitscope": "knn?data=moons&k=1",
}
FOLDER = Path(__file__).parent


def image(content):
    return Image.open(io.BytesIO(content)).convert("RGB")


def save_picture(tab, name):
    picture = image(tab.page.locator(".fs-step" if name == "lesson" else ".fs-stage").last.screenshot())
    # A palette makes the file a third of the size.
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def save_drag(tab, name):
    """The whole page, while k is dragged from 1 to 50."""
    drag, frames = tab.grab("k"), []
    for k in (1, 2, 3, 5, 7, 10, 15, 21, 29, 39, 50):
        drag((k - 1) / 49)
        frame = image(tab.settle().page.screenshot()).resize((1024, 576), Image.Resampling.LANCZOS)
        frames.append(frame.quantize(96, Image.Quantize.FASTOCTREE))
    durations = [1200, *[400] * (len(frames) - 2), 1200]
    frames[0].save(FOLDER / f"{name}.gif", append_images=frames[1:], duration=durations, loop=0)


if __name__ == "__main__":
    with serving.chromium() as browser, serving.serve(serving.streamlit()) as server:
        for name in sys.argv[1:] or LINKS:
            save, width, height = (save_drag, 1366, 768) if name == "fitscope" else (save_picture, 1200, 800)
            page = browser.new_page(viewport={"width": width, "height": height})
            save(Tab(page, server.url).go(LINKS[name]), name)
            page.close()
