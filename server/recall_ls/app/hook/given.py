"""What a conversation has of memory: what the hook gave it, as far as its transcript bears that out."""

from collections.abc import Iterable
from typing import Self

from recall_ls.app.hook.rendering import Note, places_in
from recall_ls.app.hook.sight import Unit
from recall_ls.core.assistants.events import Step
from recall_ls.core.assistants.transcript import Context
from recall_ls.core.markdown.header.triggers import Trigger
from recall_ls.disk.conversations import Conversation, digest

_TEXT, _NAMED = "text", "named"
_WITHOUT_EVENT = "reply", "compaction", "subagent"
"""The steps that may be found only in a transcript, again at each call."""


class Given:
    """A transcript also shows what a fork or a subagent began with. Such a memory counts as given whole."""

    def __init__(self, conversation: Conversation, context: Context) -> None:
        self._conversation, self._context = conversation, context
        drops = {digest("dropped", line.id): line.added for line in context.dropped}
        lost = [text for key, text in drops.items() if key not in conversation.given]
        conversation.drop(set(map(digest, places_in(lost))))
        conversation.add(drops)
        self.has_lost_memory = bool(lost)
        self._kept = places_in(context.kept)

    @classmethod
    def nothing(cls) -> Self:
        """For a conversation that has yet to begin. What is added to it is not kept."""
        return cls(Conversation(""), Context())

    def news(self, note: Note) -> Note | None:
        """What is left of a note. None if what matters most in it has been given."""
        is_inherited = self._kept.get(note.unit.place) and not self._has(note.unit, _TEXT)
        return None if is_inherited else note.without(self._conversation.given)

    def has_text(self, note: Note) -> bool:
        return self._has(note.unit, _TEXT) or self.news(note) is None

    def has_name(self, unit: Unit) -> bool:
        return self._has(unit, _NAMED) or unit.place in self._kept

    def hold(self, unit: Unit, guards: Iterable[Trigger]) -> bool:
        """Whether any of a topic's guards has yet to be used, which all of them then are."""
        keys = [key for one in guards if (key := digest(unit.place, one)) not in self._conversation.given]
        self._conversation.add(keys, digest(unit.place))
        return bool(keys)

    def has_read(self, text: str, notes: Iterable[Note]) -> bool:
        """Whether the model had all of it when it chose its call. A result of that same round came too late."""
        if not self._context.steps:
            return all(key in self._conversation.given for note in notes for key in note.keys)
        read = "\n".join(self._context.read)
        return all(line in read for line in text.split("\n") if line.startswith(("About: ", "> ")))

    def add(self, note: Note) -> None:
        marks = (digest(note.unit.place, mark) for mark in ([_NAMED] if note.is_pointer else [_NAMED, _TEXT]))
        self._conversation.add([*marks, *note.keys], digest(note.unit.place))

    def is_judged(self, step: Step) -> bool:
        return digest("judged", step.said) in self._conversation.given

    def add_judged(self, steps: Iterable[Step]) -> None:
        self._conversation.add(digest("judged", one.said) for one in steps if one.kind in _WITHOUT_EVENT)

    def _has(self, unit: Unit, mark: str) -> bool:
        return digest(unit.place, mark) in self._conversation.given
