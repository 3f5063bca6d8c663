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
}

if __name__ == "__main__":
    with serving.chromium() as browser, serving.serve(serving.streamlit()) as server:
        for name in sys.argv[1:] or LINKS:
            page = browser.new_page(viewport={"width": 1200, "height": 800})
            Tab(page, server.url).go(LINKS[name])
            picture = Image.open(io.BytesIO(page.locator(".fs-stage").last.screenshot())).convert("RGB")
            # A palette makes the file a third of the size.
            picture.quantize(128, Image.Quantize.FASTOCTREE).save(
                Path(__file__).with_name(f"{name}.png"), optimize=True
            )
            page.close()
