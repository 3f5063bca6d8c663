"""A lesson that a visitor is writing."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from fitscope.pages.source.lesson import MOST_STEPS, Lesson, LessonError, Step, link_to


@dataclass
class Draft:
    """`before_loss` is what Undo brings back. The step with the id `adjusted` is open on its page.

    `on_file` is the lesson as it was last opened or downloaded.
    """

    lesson: Lesson
    id: str = field(default_factory=lambda: f"own-{secrets.token_hex(4)}")
    before_loss: Lesson | None = None
    adjusted: str | None = None
    on_file: Lesson | None = None

    @property
    def is_unsaved(self) -> bool:
        return bool(self.lesson.steps or self.lesson.introduction) and self.lesson != self.on_file

    def place_of(self, step_id: str | None) -> int | None:
        return next((place for place, step in enumerate(self.lesson.steps) if step.id == step_id), None)

    def change(self, **fields: Any) -> None:
        self.lesson, self.before_loss = replace(self.lesson, **fields), None

    def change_step(self, step_id: str, **fields: Any) -> None:
        self.change(steps=tuple(replace(s, **fields) if s.id == step_id else s for s in self.lesson.steps))

    def insert(self, place: int, step: Step) -> None:
        steps = self.lesson.steps
        if len(steps) >= MOST_STEPS:
            raise LessonError(f"A lesson can have {MOST_STEPS} steps. Remove one, or start another lesson.")
        self.change(steps=(*steps[:place], step, *steps[place:]))

    def move(self, step_id: str, place: int) -> None:
        others = [step for step in self.lesson.steps if step.id != step_id]
        moved = [step for step in self.lesson.steps if step.id == step_id]
        self.change(steps=(*others[:place], *moved, *others[place:]))

    def remove(self, step_id: str) -> None:
        before = self.lesson
        self.change(steps=tuple(step for step in before.steps if step.id != step_id))
        self.drop_unused_tables(undo_to=before)

    def use_everywhere(self, name: str, version: str) -> None:
        """Every step that has a version of this file gets this one."""
        before, versions = self.lesson, self.lesson.versions()[name]
        for step in before.steps:
            if set(files := step.query.get("file", ())) & set(versions):
                renamed = {"file": [name if file in versions else file for file in files]}
                self.change_step(step.id, link=link_to(step.page, step.query | renamed))
        self.change(tables=before.tables | {name: before.tables[version]})
        self.drop_unused_tables(undo_to=before)

    def undo(self) -> None:
        self.lesson, self.before_loss = self.before_loss or self.lesson, None

    def drop_unused_tables(self, *, undo_to: Lesson) -> None:
        names = self.lesson.file_names()
        self.change(tables={name: content for name, content in self.lesson.tables.items() if name in names})
        self.before_loss = undo_to
