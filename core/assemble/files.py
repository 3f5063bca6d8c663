"""From files as they are dropped in, together or one by one, to data sets."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..tables import Table, read_table
from .assembly import Assembly, assemble
from .belonging import belongs, replaced_by
from .file import File
from .pairing import best_pairing, can_label


def read_files(files: Mapping[str, bytes | str | Path], **reading_options: Any) -> Assembly:
    """Read and pair files, given by name. A test file is read as the training file was."""
    tables = _read_all(files, reading_options)
    pairing = best_pairing(_as_files(tables))
    if pairing is not None:
        for file, like in ((pairing.test, pairing.training), (pairing.test_labels, pairing.training_labels)):
            if file is not None and like is not None:
                options = reading_options | {"like": tables[like.name]}
                if file is pairing.test_labels:
                    options["header"] = tables[file.name].dialect.header
                tables[file.name] = _read(file.name, files[file.name], options)
    assembly = assemble({name: table.frame for name, table in tables.items()})
    return replace(assembly, tables={name: tables[name] for name in assembly.roles})


def join(
    present: Mapping[str, bytes], new: Mapping[str, bytes], **reading_options: Any
) -> dict[str, bytes] | None:
    """A data set's files once `new` ones are added or put in place of those that they correct.

    None if the new files belong to another data set, or cannot be read.
    """
    try:
        old = _as_files(_read_all(present, reading_options))
        added = _as_files(_read_all(new, reading_options))
    except InputError:
        return None
    if not old or not set(added) <= set(_connected(old, added)):
        return None
    replaced = replaced_by(added, old)
    kept = [file for file in old if file not in replaced]
    pairing = best_pairing(kept + added)
    if pairing and not all(file.holds_labels or file in pairing.files for file in kept + added):
        return None
    return {file.name: present[file.name] for file in kept} | dict(new)


def group(files: Mapping[str, bytes]) -> list[dict[str, bytes]]:
    """Files that came together, as one or several data sets. An unreadable file stands alone."""
    if len(files) == 1:
        return [dict(files)]
    tables, groups = {}, []
    for name in sorted(files):
        try:
            tables[name] = read_table(files[name])
        except InputError:
            groups.append([name])
    left = _as_files(_with_fitting_headers(tables, files, {}))
    left.sort(key=lambda file: file.holds_labels)
    while left:
        members = _connected(left[:1], left[1:])
        pairing = best_pairing(members)
        if pairing is not None:  # a third table makes a data set of its own, but labels wait
            waiting = [file for file in members if file.holds_labels and len(pairing.files) < 4]
            members = [file for file in members if file in pairing.files or file in waiting]
        groups.append([file.name for file in members])
        left = [file for file in left if file not in members]
    return [{name: files[name] for name in names} for names in sorted(map(sorted, groups))]


def _connected(members: list[File], others: list[File]) -> list[File]:
    """`members`, and those of `others` that belong with them, tables first."""
    members, others = list(members), sorted(others, key=lambda file: file.holds_labels)
    # Labels whose features are among the others go where those go.
    claimed = [y for y in others if any(can_label(y, x) for x in others if not x.holds_labels)]
    while found := [f for f in others if f not in members and belongs(f, members, may_wait=f not in claimed)]:
        members.append(found[0])
    return members


def _as_files(tables: Mapping[str, Table]) -> list[File]:
    return [File(name, table.frame) for name, table in tables.items()]


def _read(name: str, content: bytes | str | Path, options: Mapping[str, Any]) -> Table:
    try:
        return read_table(content, **options)
    except InputError as error:
        error.args = (f"“{name}”: {error}",)
        raise


def _read_all(files: Mapping[str, bytes | str | Path], options: Mapping[str, Any]) -> dict[str, Table]:
    tables = {name: _read(name, files[name], options) for name in sorted(files)}
    return _with_fitting_headers(tables, files, options)


def _with_fitting_headers(
    tables: dict[str, Table], files: Mapping[str, bytes | str | Path], options: Mapping[str, Any]
) -> dict[str, Table]:
    """One column cannot show whether its first line is a name, but the number of rows of features can."""
    lengths = {len(table.frame) for table in tables.values() if table.frame.shape[1] > 1}
    for name, table in tables.items():
        rows, header = len(table.frame), table.dialect.header
        if table.frame.shape[1] > 1 or rows in lengths or (rows + 1 if header else rows - 1) not in lengths:
            continue
        first = table.frame.columns[0] if header else table.cells.iloc[0, 0]
        repeats = (table.cells.iloc[:, 0] == first).sum()
        is_number = first.lstrip("-").replace(".", "", 1).isdigit()
        # pandas writes 0 as the name of a column that has none.
        if (repeats or is_number) if header else (first == "0" or (repeats == 1 and not is_number)):
            tables[name] = _read(name, files[name], {**options, "header": not header})
    return tables
