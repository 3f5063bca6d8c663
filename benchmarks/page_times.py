"""Seconds from a link to its pictures, for data that the server has not seen, in an open Chromium tab."""

from . import serving
from .live import OURS, Site

SMALL = [
    "knn?data=moons",
    "knn?data=titanic",
    "knn?data=blobs&weights=distance&metric=manhattan",
    "regression?data=sine",
    "regression?data=auto&aggregate=median",
    "least_squares?data=row_of_three",
    "least_squares?data=titanic",
    "svm?data=moons",
    "svm?data=moons&kernel=rbf",
    "svm?data=moons&kernel=polynomial",
    "svm?data=titanic",
    "svm?data=titanic&kernel=rbf",
    *(
        f"compare?data={data}&tab={tab}"
        for data in ("moons", "titanic")
        for tab in ("side_by_side", "validation", "learning")
    ),
    "compare?data=titanic&tab=learning&method=rbf_svm",
    "compare?data=auto",
    "compare?data=sine&tab=bias_variance",
    "compare?data=auto&tab=bias_variance&method=knn",
    "exercises?question=A1&data=titanic&answer=A1",
    "knn?data=mixture&earlier=1,2,3,4,5,6,7,8",
    "knn?data=spirals&zoom=0,1,0,1",
    "knn?data=titanic&picture=projection",
    "regression?data=sine&ridge=0.02&earlier=1,2,3,4,5,6,7,8",
    "svm?data=mixture&kernel=rbf&earlier=1,2,3,4,5,6,7,8",
    "compare?data=titanic&tune_gamma=1",
]
LARGE = [
    "knn?data=moons&size=100000",
    "knn?data=mixture&size=100000&earlier=1",
    "regression?data=sine&size=100000",
    "regression?data=sine&size=100000&ridge=0.02",
    "least_squares?data=blobs&size=100000",
    "svm?data=moons&size=100000",
    "svm?data=moons&size=5000&kernel=rbf",
    "compare?data=sine&size=100000",
]
QUIET = """document.querySelector('[data-test-script-state=notRunning]')
    && performance.now() - painted.at(-1) > 500"""


def main() -> None:
    with serving.serve(serving.streamlit()) as server, serving.chromium() as browser:
        page = Site(browser, server.url, OURS).open("svm")
        print("| Link | First picture, s | Whole scene, s |\n|---|---|---|")
        for seed, link in enumerate([*SMALL, *LARGE], start=100):
            # As with the browser's own Back and Forward, the page changes without loading the app again.
            page.evaluate(
                "(url) => { painted.length = 0; window.touched = performance.now();"
                "history.pushState({}, '', url); dispatchEvent(new PopStateEvent('popstate')); }",
                f"/{link}&seed={seed}",
            )
            page.wait_for_function("painted.length", polling=100, timeout=120_000)
            page.wait_for_function(QUIET, polling=100, timeout=120_000)
            first, whole = page.evaluate("[painted[0], painted.at(-1)].map((at) => (at - touched) / 1000)")
            print(f"| `{link}` | {first:.2f} | {whole:.2f} |", flush=True)


if __name__ == "__main__":
    main()
