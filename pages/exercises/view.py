"""One question, worked on its own data or on the visitor's."""

from typing import Self

from fitscope.pages.charts.scene import Scene
from fitscope.pages.exercises import sheet_a, sheet_b
from fitscope.pages.exercises.worked import Worked
from fitscope.pages.frame.view import Tables, View
from fitscope.pages.source.datasets import BuiltIn, Drawn, Upload
from fitscope.pages.source.loading import load
from fitscope.pages.source.selection import Selection, select
from fitscope.pages.state.cache import SHARED, Cache
from fitscope.pages.state.settings import Settings

QUESTIONS = sheet_a.QUESTIONS | sheet_b.QUESTIONS
# The data of a link to Check my answer that names none.
DEFAULT_DATA = "titanic"


class ExerciseView(View):
    page = "exercises"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.name: str = self.settings.get("question")
        self.question = QUESTIONS[self.name]
        self.title = f"{self.name}. {self.question.title}"
        self.is_revealed = is_revealed(self.settings, self.name)

    @classmethod
    def of(cls, data: str | Upload | Drawn | None = None, **parameters: object) -> Self:
        settings = Settings.of(cls.page, **parameters)
        question = QUESTIONS[settings.get("question", options=settings.options("question", "check", "mark"))]
        if isinstance(data, Upload | Drawn):
            return cls(select(load(settings, data, Cache()), question.needs))
        return cls(select(load(settings, BuiltIn(data or question.dataset), SHARED), question.needs))

    def worked(self) -> Worked:
        return self.selection.keep(("exercise", self.name), lambda: self.question.work(self.selection))

    def scene(self) -> Scene:
        return self.worked().solution if self.is_revealed else self.worked().picture

    def solution(self) -> Self | None:
        return None if self.is_revealed else self.with_settings(answer=self.name)

    def tables(self) -> Tables:
        return {"Answer": lambda: self.worked().numbers}

    def paragraphs(self) -> dict[str, str]:
        answer = " ".join(block for block in self.worked().answer if isinstance(block, str))
        return {"Question": self.question.text, "The answer in words": answer}

    def caption(self) -> str:
        return super().caption().replace(self.title, f"{self.title}. {self.question.text}", 1)


def is_revealed(settings: Settings, name: str) -> bool:
    """The link names the question whose answer shows, so that revealing one does not give away the next."""
    return settings.given.get("answer") == [name] and settings.get("answer") == name
