"""What a conversation has of memory: what the hook gave it, as far as its transcript bears that out."""

from recall_ls.app.hook.rendering import Note, places_in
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
        is_inherited = self._kept.get(note.place) and not self._has(note, _TEXT)
        return None if is_inherited else note.without(self._conversation.given)

    def has_text(self, note: Note) -> bool:
        return self._has(note, _TEXT) or self._kept.get(note.place, False) or self.news(note) is None

    def has_name(self, note: Note) -> bool:
        return self._has(note, _NAMED) or note.place in self._kept

    def was_warned(self, note: Note) -> bool:
        """Whether the model had the note when it chose its call. What an earlier call of that round got, it had not."""
        is_read = self._has(note, _PROMPTED) or places_in(self._context.read).get(note.place) or not self._context.steps
        return self._has(note, _HELD) or bool(is_read and self.news(note) is None)

    def add(self, note: Note, *, is_prompted: bool = False, is_held: bool = False) -> None:
        marks = {
            _NAMED: True,
            _TEXT: not note.is_pointer,
            _PROMPTED: is_prompted and not note.is_pointer,
            _HELD: is_held,
        }
        keys = (digest(note.place, mark) for mark, is_set in marks.items() if is_set)
        self._conversation.add([*keys, *note.keys], digest(note.place))

    def _has(self, note: Note, mark: str) -> bool:
        return digest(note.place, mark) in self._conversation.given
