import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks import serving

# One BLAS thread a worker: more only fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Most of a browser test would go on compiling Streamlit's and Plotly's scripts. With these switches the tabs
# of a profile share one process, which keeps what it has compiled and does not optimise it for a brief visit.
QUICK_START = [
    "--process-per-site",
    "--js-flags=--no-flush-bytecode --no-script-streaming --no-maglev --no-turbofan",
]

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.register_profile("long", deadline=None, max_examples=20_000, database=None)
settings.load_profile(os.environ.get("FITSCOPE_PROFILE", "quick"))


def pytest_collection_finish():
    gc.freeze()  # libraries and tests never become garbage, so the collector need not look at them again


@pytest.fixture(scope="session")
def reference():
    """The folder of public files that may be tested against but not redistributed."""
    folder = os.environ.get("FITSCOPE_REFERENCE")
    if not folder:
        pytest.skip("set FITSCOPE_REFERENCE to the folder of course, NIST and sample files")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def browser():
    if not (path := serving.chromium_path("chromium-headless-shell")):
        if os.environ.get("CI"):
            pytest.fail("CI must run the browser tests, but there is no chromium on the PATH")
        pytest.skip("no chromium on the PATH; install it, or set FITSCOPE_CHROMIUM")
    # Without hinting, the headless shell sets text as Chromium does.
    with serving.chromium(path, [*QUICK_START, "--font-render-hinting=none"]) as launched:
        yield launched
