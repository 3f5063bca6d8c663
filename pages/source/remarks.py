"""Sentences about a visitor's data: what is predicted from what, and what may mislead."""

from fitscope.core.prepare import Finding
from fitscope.pages.charts import words
from fitscope.pages.source.datasets import BuiltIn
from fitscope.pages.source.loading import Source
from fitscope.pages.source.selection import Selection

_SCALED = {"none": "", "minmax": ", scaled to 0..1", "standard": ", standardised"}


def warnings(selection: Selection) -> list[str]:
    """All that a page would warn of, for where there is no page."""
    return [*on_files(selection.source), *(finding.message for finding in on_rows(selection))]


def on_files(source: Source) -> list[str]:
    said = []
    for name, table in source.assembly.tables.items() if source.assembly else ():
        if table.warnings:
            said.append(f"{name}: {' '.join(table.warnings)}")
        if source.assembly and "waiting" in (role := source.assembly.roles[name]):
            said.append(f"“{name}” is not used yet. It holds {role}.")
    return said


def on_rows(selection: Selection) -> list[Finding]:
    data, settings = selection.data, selection.settings
    findings = list(data.findings)
    if "sample" in selection.recipe and any("sample" in note for note in data.notes):
        message = f"Everything here is computed on a seeded sample of {selection.rows:,} rows."
        findings.append(Finding(message, "Use all rows", {"sample": None}))
    can_advise = (
        selection.needs.advises_scaling and "scaling" in settings.used and not selection.source.drawing
    )
    if can_advise and data.scaling_advice:
        findings.append(data.scaling_advice)
    return findings


def subject(selection: Selection) -> str:
    """What is predicted from what, and what was left out and why."""
    data, by_reason = selection.data, dict[str, list[str]]()
    features = words.series((f"“{words.short(name, 20)}”" for name in data.columns), 6)
    sentence = f"Predicting “{words.short(data.target)}” from {features}{_SCALED[data.scaling]}."
    roles = selection.source.assembly.roles if selection.source.assembly else {}
    for name in (name for name, role in roles.items() if role in ("test rows", "test features")):
        sentence += f" The test rows are those of “{words.short(name, 30)}”."
    for name, reason in data.left_out.items():
        by_reason.setdefault(reason, []).append(f"“{words.short(name, 20)}”")
    if not by_reason or (isinstance(selection.source.dataset, BuiltIn) and list(by_reason) == ["not chosen"]):
        return sentence
    left_out = "; ".join(f"{words.series(names, 4)} ({reason})" for reason, names in by_reason.items())
    return sentence if selection.source.drawing else f"{sentence} Left out: {left_out}."
