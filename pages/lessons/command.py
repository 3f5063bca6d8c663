"""The commands `fitscope publish` and `fitscope site`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from fitscope.core.errors import InputError
from fitscope.pages.lessons import publishing, reading, shipped
from fitscope.pages.lessons.publishing import Published
from fitscope.pages.state.cache import Cache

LESSON = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("lesson", type=LESSON)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="By default LESSON.html."
)
def publish(lesson: Path, output: Path | None) -> None:
    """Turn a lesson into one HTML file that needs no server or network."""
    output = output or lesson.with_suffix(".html")
    if output.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(
            "It must end in .html, so that no lesson or table is overwritten.", param_hint="-o"
        )
    with mistakes_in(lesson):
        _write(output, publishing.publish(reading.from_path(lesson), Cache()))


@click.command()
@click.argument("lessons", nargs=-1, type=LESSON)
@click.option(
    "-o", "--output", type=click.Path(file_okay=False, path_type=Path), default="site", show_default=True
)
def site(lessons: tuple[Path, ...], output: Path) -> None:
    """Publish lessons, by default Fitscope's own, as a folder for any static host."""
    read = {} if lessons else {f"{name}.html": lesson for name, lesson in shipped.lessons().items()}
    for path in lessons:
        if (name := f"{path.stem}.html") in (*read, "index.html"):
            raise click.ClickException(f"Two pages would be called {name}. Rename {path}.")
        with mistakes_in(path):
            read[name] = reading.from_path(path)
    published = {}
    for name, lesson in read.items():
        with mistakes_in(Path(name).stem):
            published[name] = publishing.publish(lesson, Cache())
    with mistakes_in(output):
        output.mkdir(parents=True, exist_ok=True)
        for name, file in published.items():
            _write(output / name, file)
        publishing.write_whole(output / "index.html", publishing.index(read))
    click.echo(f"The site begins at {output / 'index.html'}.")


def _write(path: Path, published: Published) -> None:
    publishing.write_whole(path, published.html)
    click.echo(f"Wrote {path} ({published.megabytes:.1f} MB). {published.disclosure}")
    for warning in published.warnings:
        click.echo(f"Beware: {warning}", err=True)


@contextmanager
def mistakes_in(name: object) -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        raise click.ClickException(f"{name}: {error}") from None
