"""The `fitscope` command."""

import sys
from pathlib import Path

import click

from fitscope.pages.lessons.command import publish, site
from fitscope.pages.marking.command import mark


@click.group(commands=[publish, site, mark])
def commands() -> None:
    """Without a command, starts the app. It then takes the options of `streamlit run`."""


def main() -> None:
    # Redirected output on Windows has a legacy encoding, which may lack the letters of a name.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    arguments = sys.argv[1:]
    if arguments and (arguments[0] == "--help" or not arguments[0].startswith("-")):
        commands.main(arguments, prog_name="fitscope")
    # The commands above work without Streamlit, and start sooner for it.
    from streamlit.web import cli

    cli.main(["run", str(Path(__file__).resolve().with_name("app.py")), *arguments], prog_name="fitscope")


if __name__ == "__main__":
    main()
