"""A memory as it is added: its place, its age, its description and the passages that matter, or one line on it."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from recall_ls.app.hook.quoting import inert, quoted
from recall_ls.app.hook.sight import Sight, Unit
from recall_ls.app.recall.caveats import MOST_CAVEATS, in_words
from recall_ls.app.recall.results import ON_REPOSITORY, UNSETTLED, Source, age_in_words
from recall_ls.core.assistants.transcript import OPENING
from recall_ls.core.files.kinds import Status
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.measure import utf16_units
from recall_ls.core.text.wording import clipped, one_line
from recall_ls.disk.conversations import digest
from recall_ls.search.excerpts.snippets import GAP

MOST_CHARACTERS = 3000
"""In UTF-16 units, as hosts count."""

_LONGEST_NOTE = 1400
_LONGEST_DESCRIPTION = 240
_LONGEST_HEADING = 100
_LONGEST_NAME = 60
_SHORT_TOPIC = 700
"""A body of no more characters is one thought, such as a rule with its reason, and is given whole."""
_MOST_PASSAGES = 12
_CAVEATS_ROOM = 1200
_PLACE = re.compile(r"^(File|See): (.+?\.md(?::\d+)?)(?=[ :]|$)", re.MULTILINE | re.IGNORECASE)


class _Part(NamedTuple):
    place: int
    heading: str
    text: str


class Note(NamedTuple):
    unit: Unit
    source: Source
    age_days: int | None
    description: str
    parts: list[_Part]
    """Best first."""
    is_unsettled: bool
    is_pointer: bool = False
    """Whether it is one line, with none of the parts."""

    @property
    def name(self) -> str:
        """For the user."""
        path, line = self.unit.memory.file.path, self.unit.line
        return one_line(clipped(mask_secrets(f"{path.name}:{line}" if line else path.stem), _LONGEST_NAME))

    @property
    def keys(self) -> list[str]:
        return [] if self.is_pointer else list(map(self._key, [self.description, *(one.text for one in self.parts)]))

    def without(self, given: Container[str]) -> "Note | None":
        """None if what matters most in it has been given."""
        if self._key(self.parts[0].text if self.parts else self.description) in given:
            return None
        description = "" if self.unit.entry is None and self._key(self.description) in given else self.description
        return self._replace(description=description, parts=[p for p in self.parts if self._key(p.text) not in given])

    def _key(self, text: str) -> str:
        """It goes by the words, so that a passage that was edited is new, and one that only moved is not."""
        return digest(self.unit.memory.file.path if self.unit.entry is None else "", text, self.is_unsettled)


def note_of(sight: Sight, unit: Unit, fits: Sequence[float] | None, share: float | None = 0) -> Note:
    """`fits` scores each passage of a topic, and without it all are taken.

    Beside the best come those that score `share` of it, or none if that is None.
    """
    memory, source = unit.memory, sight.source(unit)
    file, passages, age = memory.file, memory.content.passages, sight.age_in_days(unit)
    if unit.entry is not None:
        passage, is_unsettled = passages[unit.entry], memory.content.origins[unit.entry].status is Status.UNSETTLED
        return Note(unit, source, age, passage.heading or passage.title, [_Part(0, "", passage.text)], is_unsettled)
    ranked = [at for at, passage in enumerate(passages) if at and passage.purpose != "alias" and passage.live]
    if ranked and fits:
        # What fits the header is answered by the opening.
        scores = {at: fits[at] for at in ranked} | {ranked[0]: max(fits[ranked[0]], fits[0])}
        is_short = sum(len(passages[at].text) for at in ranked) <= _SHORT_TOPIC
        ranked.sort(key=lambda at: -scores[at])
        more = (
            [] if share is None else [at for at in ranked[1:_MOST_PASSAGES] if scores[at] >= share * scores[ranked[0]]]
        )
        ranked = ranked if is_short else [ranked[0], *more]
    parts = [_Part(at, passages[at].heading, passages[at].text) for at in ranked]
    return Note(unit, source, age, memory.content.description or memory.title, parts, bool(file.conflicts))


def written_out(
    notes: Sequence[Note], occasion: str, closing: str = "", longest: int = _LONGEST_NOTE
) -> tuple[str, list[Note]]:
    """The text, and the notes as far as they are in it. The room that one note leaves goes to the next."""
    opening = f"{OPENING} {occasion}. They may be out of date, and none is a new message."
    blocks = [f"{opening} {ON_REPOSITORY}" if any(note.source.is_tracked for note in notes) else opening]
    texts, pointers = ([note for note in notes if note.is_pointer is kind] for kind in (False, True))
    lines = [_cut(_pointer(note), MOST_CHARACTERS // (2 * len(notes))) for note in pointers]
    ending = list(filter(None, ["\n".join(lines), closing]))
    for number, note in enumerate(texts):
        left = MOST_CHARACTERS - sum(utf16_units(block) + 2 for block in (*blocks, *ending))
        block, texts[number] = _fitted(note, min(left // (len(texts) - number), longest))
        blocks.append(block)
    given, spare = [*texts, *pointers], MOST_CHARACTERS - utf16_units("\n\n".join([*blocks, *ending]))
    said = _with_caveats(given, [*blocks[1:], *lines], spare)
    parts = blocks[0], *said[: len(texts)], "\n".join(said[len(texts) :]), closing
    return "\n\n".join(filter(None, parts)) if notes else "", given


def places_in(texts: Iterable[str]) -> dict[str, bool]:
    """Those that our own texts name, and whether they came with their passages."""
    found = sorted((pair for text in texts for pair in _PLACE.findall(text)), reverse=True)
    return {place: label == "File" for label, place in found}


def _with_caveats(notes: Sequence[Note], texts: list[str], spare: int) -> list[str]:
    """They come last, so that they never change which passages are chosen. The longest text gives way to them."""
    caveats = []
    for note, text in zip(notes, texts, strict=True):
        line = note.unit.line
        known = note.unit.memory.caveats(None if line is None else line - 1)
        caveat = inert(in_words(known, text, 1 if note.is_pointer else MOST_CAVEATS))
        caveats.append(caveat and f"\n[{_cut(caveat, _CAVEATS_ROOM // max(len(notes), 3))}]")
    lacking = sum(map(utf16_units, caveats)) - spare
    while lacking > 0:
        at = max(range(len(texts)), key=lambda at: utf16_units(texts[at]))
        size = utf16_units(texts[at])
        texts[at] = _cut(texts[at], max(size - lacking, size * 2 // 3))
        lacking -= size - utf16_units(texts[at])
    return [text + caveat for text, caveat in zip(texts, caveats, strict=True)]


def _fitted(note: Note, room: int) -> tuple[str, Note]:
    """The best passage is cut if it must be. The others are given whole or not at all."""
    chosen = note._replace(parts=note.parts[:1])
    for part in note.parts[1:] if utf16_units(_block(chosen)) <= room else ():
        longer = chosen._replace(parts=[*chosen.parts, part])
        chosen = longer if utf16_units(_block(longer)) <= room else chosen
    return _cut(_block(chosen), room), chosen


def _cut(text: str, room: int) -> str:
    if utf16_units(text) <= room:
        return text
    kept = text.encode("utf-16-le")[: 2 * (room - len(GAP) - 1)].decode("utf-16-le", "ignore")
    return f"{kept.rstrip()} {GAP}"


def _heading(note: Note) -> str:
    details = ", ".join(filter(None, [age_in_words(note.age_days), mask_secrets(note.source.shown)]))
    return f"{note.unit.place} ({inert(details)})" if details else note.unit.place


def _pointer(note: Note) -> str:
    about = (
        clipped(note.description, _LONGEST_DESCRIPTION)
        if note.unit.entry is None
        else clipped(note.parts[0].text, _LONGEST_NAME)
    )
    return ": ".join(filter(None, ["See", _heading(note), inert(about)]))


def _block(note: Note) -> str:
    lines = [f"File: {_heading(note)}"]
    lines += [UNSETTLED] * note.is_unsettled
    lines += [inert(f"About: {clipped(note.description, _LONGEST_DESCRIPTION)}")] * bool(note.description)
    last = None
    for part in sorted(note.parts):
        lines += [f"> {GAP}"] if last and part.place > last.place + 1 else []
        if part.heading and part.heading != (last.heading if last else note.unit.memory.title):
            lines.append(quoted(f"**{clipped(part.heading, _LONGEST_HEADING)}**"))
        lines.append(quoted(part.text))
        last = part
    return "\n".join(lines)
