"""`python -m benchmarks [suite ...] [--wide] [--match text ...]` prints a Markdown table of timings."""

import argparse
import importlib

from .harness import HEADER, measure

SUITES = ("knn", "polynomial", "svm", "estimators", "selection", "tables", "preparing")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="suite", help=", ".join(SUITES))
    parser.add_argument(
        "--match", nargs="+", default=[""], help="only rows whose job or size holds one of these"
    )
    parser.add_argument("--wide", action="store_true", help="the other features, on awkward data")
    arguments = parser.parse_args()
    print(HEADER)
    for suite in arguments.suites or SUITES:
        module = importlib.import_module(f"benchmarks.{suite}")
        for case in module.wide_cases() if arguments.wide else module.cases():
            if any(text in f"{case.job} {case.size}" for text in arguments.match):
                print(measure(case), flush=True)


main()
