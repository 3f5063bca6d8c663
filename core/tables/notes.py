"""Sentences about what was inferred, skipped or repaired."""

from collections import Counter
from dataclasses import dataclass, field

PER_TOPIC = 5


@dataclass(frozen=True)
class Note:
    sentence: str
    warning: bool
    topic: str


@dataclass
class Notes:
    """Collects sentences. After the first few on a `topic`, the rest become "3 more columns <topic>."."""

    items: list[Note] = field(default_factory=list)

    def add(self, sentence: str, *, warning: bool = False, topic: str = "") -> None:
        self.items.append(Note(sentence, warning, topic))

    def warn(self, sentence: str, *, topic: str = "") -> None:
        self.add(sentence, warning=True, topic=topic)

    def sentences(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """All the sentences, and the warnings among them."""
        seen: Counter[tuple[str, bool]] = Counter()
        kept = []
        for note in self.items:
            seen[note.topic, note.warning] += 1
            if not note.topic or seen[note.topic, note.warning] <= PER_TOPIC:
                kept.append((note.sentence, note.warning))
        for (topic, warning), total in seen.items():
            if topic and total > PER_TOPIC:
                kept.append((f"{plural(total - PER_TOPIC, 'more column')} {topic}.", warning))
        return tuple(text for text, _ in kept), tuple(text for text, warning in kept if warning)


def plural(number: int, noun: str) -> str:
    """As in "1 row" and "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(text: str) -> str:
    """A cell in quotes, short and on one line."""
    short = " ".join(text[:40].split())
    return f'"{short}…"' if len(text) > 40 else f'"{short}"'
