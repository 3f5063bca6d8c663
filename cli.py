"""The `fitscope` command. Its arguments are those of `streamlit run`."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    app = Path(__file__).resolve().with_name("app.py")
    cli.main(["run", str(app), *sys.argv[1:]], prog_name="fitscope")
