"""A memory as it is added to a prompt: its place, its age, its description and the passages that matter."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from recall_ls.app.hook.quoting import inert, quoted
from recall_ls.app.recall.candidates import Candidate, Candidates
from recall_ls.app.recall.results import ON_REPOSITORY, UNSETTLED, Source, age_in_words
from recall_ls.core.memory.review import Status
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.measure import utf16_units
from recall_ls.core.text.wording import clipped
from recall_ls.disk.conversations import digest
from recall_ls.search.excerpts.shorten import GAP
from recall_ls.search.values import Match, TopicMatch

MOST_CHARACTERS = 3000
"""In UTF-16 units, as hosts count."""
OPENING = "These are saved notes that may bear on this prompt. They may be out of date, and none is a new message."

_LONGEST_NOTE = 1400
_LONGEST_DESCRIPTION = 240
_LONGEST_HEADING = 100
_SHORT_TOPIC = 700
"""A body of no more characters is one thought, such as a rule with its reason, and is given whole."""
_MATTERS = 0.6
"""A passage matters if it scores this share of the topic's best."""
_MOST_PASSAGES = 12


class _Part(NamedTuple):
    place: int
    heading: str
    text: str


class Note(NamedTuple):
    memory: Candidate
    source: Source
    score: float
    age_days: int | None
    description: str
    parts: list[_Part]
    """Best first."""
    is_unsettled: bool
    line: int | None = None
    last_line: int | None = None
    """An entry's first and last, from 1."""

    def key(self, text: str) -> str:
        """It goes by the words, so that a passage that was edited is new, and one that only moved is not."""
        return f"+{digest(self.memory.file.path if self.line is None else '', text, self.is_unsettled)}"

    def without(self, given: Container[str]) -> "Note | None":
        """None if what matters most in it has been given."""
        if self.key(self.parts[0].text if self.parts else self.description) in given:
            return None
        description = "" if self.line is None and self.key(self.description) in given else self.description
        return self._replace(description=description, parts=[p for p in self.parts if self.key(p.text) not in given])


def topic_note(memories: Candidates, match: TopicMatch) -> Note:
    memory = memories.topics[match.number]
    file, passages = memory.file, memory.content.passages
    body = [at for at, passage in enumerate(passages) if at and passage.purpose != "alias" and passage.live]
    scores = {at: match.passages[at] for at in body}
    if body:  # What fits the header is answered by the opening.
        scores[body[0]] = max(scores[body[0]], match.passages[0])
    ranked = sorted(body, key=lambda at: -scores[at])
    if sum(len(passages[at].text) for at in body) > _SHORT_TOPIC:
        ranked = [at for at in ranked[:_MOST_PASSAGES] if scores[at] >= _MATTERS * scores[ranked[0]]] or ranked[:1]
    parts = [_Part(at, passages[at].heading, passages[at].text) for at in ranked]
    description = memory.content.description or memory.title
    age = memories.age_in_days(file.path)
    return Note(memory, memories.source(memory), match.score, age, description, parts, bool(file.conflicts))


def entry_note(memories: Candidates, match: Match) -> Note:
    """The headings above an entry are its description."""
    memory = memories.others[match.group]
    passage, origin = memory.content.passages[match.index], memory.content.origins[match.index]
    age, first = memories.age_in_days(memory.file.path, origin.id), origin.line + 1
    parts, last = [_Part(0, "", passage.text)], first + origin.text.count("\n")
    is_unsettled = origin.status is Status.UNSETTLED
    description = passage.heading or passage.title
    return Note(memory, memories.source(memory), match.score, age, description, parts, is_unsettled, first, last)


def written_out(notes: Sequence[Note]) -> tuple[str, list[str]]:
    """The text, and the keys of what is in it. The room that one note leaves goes to the next."""
    blocks = [f"{OPENING} {ON_REPOSITORY}" if any(note.source.is_tracked for note in notes) else OPENING]
    given: list[str] = []
    for number, note in enumerate(notes):
        left = MOST_CHARACTERS - sum(utf16_units(block) + 2 for block in blocks)
        block, parts = _fitted(note, min(left // (len(notes) - number), _LONGEST_NOTE))
        blocks.append(block)
        given += map(note.key, [note.description, *(part.text for part in parts)])
    return "\n\n".join(blocks) if notes else "", given


def _fitted(note: Note, room: int) -> tuple[str, list[_Part]]:
    """The best passage is cut if it must be. The others are given whole or not at all."""
    chosen = note.parts[:1]
    if utf16_units(block := _block(note, chosen)) > room:
        kept = block.encode("utf-16-le")[: 2 * (room - len(GAP) - 1)].decode("utf-16-le", "ignore")
        return f"{kept.rstrip()} {GAP}", chosen
    for part in note.parts[1:]:
        if utf16_units(longer := _block(note, [*chosen, part])) <= room:
            block, chosen = longer, [*chosen, part]
    return block, chosen


def _block(note: Note, parts: Sequence[_Part]) -> str:
    place = mask_secrets(f"{note.memory.file.path}{f':{note.line}' if note.line else ''}")
    details = ", ".join(filter(None, [age_in_words(note.age_days), mask_secrets(note.source.shown)]))
    lines = [inert(f"File: {place} ({details})" if details else f"File: {place}")]
    lines += [UNSETTLED] * note.is_unsettled
    lines += [inert(f"About: {clipped(note.description, _LONGEST_DESCRIPTION)}")] * bool(note.description)
    last = None
    for part in sorted(parts):
        lines += [f"> {GAP}"] if last and part.place > last.place + 1 else []
        if part.heading and part.heading != (last.heading if last else note.memory.title):
            lines.append(quoted(f"**{clipped(part.heading, _LONGEST_HEADING)}**"))
        lines.append(quoted(part.text))
        last = part
    return "\n".join(lines)
