"""What a conversation has of memory: what the hook gave it, as far as its transcript bears that out."""

from collections.abc import Iterable

from recall_ls.app.hook.rendering import Note, places_in
from recall_ls.app.hook.sight import Unit
from recall_ls.core.assistants.events import Step
from recall_ls.core.assistants.transcript import Context
from recall_ls.disk.conversations import Conversation, digest

_TEXT, _NAMED, _PROMPTED, _HELD = "text", "named", "prompted", "held"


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

    def news(self, note: Note) -> Note | None:
        """What is left of a note. None if what matters most in it has been given."""
        is_inherited = self._kept.get(note.unit.place) and not self._has(note.unit, _TEXT)
        return None if is_inherited else note.without(self._conversation.given)

    def has_text(self, note: Note) -> bool:
        return self._has(note.unit, _TEXT) or self.news(note) is None

    def has_name(self, unit: Unit) -> bool:
        return self._has(unit, _NAMED) or unit.place in self._kept

    def was_warned(self, note: Note) -> bool:
        """Whether the model had the note when it chose its call. What an earlier call of that round got, it had not."""
        unit, context = note.unit, self._context
        is_read = self._has(unit, _PROMPTED) or places_in(context.read).get(unit.place) or not context.steps
        return self._has(unit, _HELD) or bool(is_read and self.news(note) is None)

    def add(self, note: Note, *, is_prompted: bool = False, is_held: bool = False) -> None:
        place, has_text = note.unit.place, not note.is_pointer
        marks = {_NAMED: True, _TEXT: has_text, _PROMPTED: is_prompted and has_text, _HELD: is_held}
        self._conversation.add([*(digest(place, mark) for mark in marks if marks[mark]), *note.keys], digest(place))

    def is_judged(self, step: Step) -> bool:
        return digest("judged", step.said) in self._conversation.given

    def add_judged(self, steps: Iterable[Step]) -> None:
        self._conversation.add(digest("judged", one.said) for one in steps if one.kind in ("reply", "compaction"))

    def _has(self, unit: Unit, mark: str) -> bool:
        return digest(unit.place, mark) in self._conversation.given
