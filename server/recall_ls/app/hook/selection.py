"""Chooses, of what passed the gate of topic recall, the memories that go with a prompt."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.hook.rendering import Note, entry_note, topic_note, written_out
from recall_ls.app.recall.candidates import Candidates
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.core.files.file import Role
from recall_ls.disk.conversations import Conversation
from recall_ls.search.values import Relevance

MOST_MEMORIES = 3
ADDED = "added"

_MOST_CANDIDATES = 50


class Explanation(NamedTuple):
    path: Path
    line: int | None
    """From 1, for an entry."""
    score: float
    outcome: str


class Selection(NamedTuple):
    text: str
    verdicts: list[Explanation]
    mode: str
    withheld: dict[Path, str]
    """The files that were no candidates, each with its reason."""


def select(
    memories: Candidates, relevance: Relevance, policy: AssistantPolicy, conversation: Conversation
) -> Selection:
    """What was given before keeps its place among the three, or a repeated prompt would dig up ever weaker ones."""
    notes, verdicts, places = [], [], MOST_MEMORIES
    for note in _candidates(memories, relevance):
        outcome = _obstacle(note, policy) if places else f"not among the best {MOST_MEMORIES}"
        if not outcome:
            places -= 1
            fresh = note.without(conversation.given)
            notes += [fresh] if fresh else []
            outcome = ADDED if fresh else "already given in this conversation"
        verdicts.append(Explanation(note.memory.file.path, note.line, note.score, outcome))
    verdicts += (
        Explanation(memories.topics[match.number].file.path, None, match.score, "not clearly relevant")
        for match in relevance.related
    )
    text, given = written_out(notes)
    conversation.add(given)
    return Selection(text, verdicts, relevance.mode, memories.withheld)


def _candidates(memories: Candidates, relevance: Relevance) -> Iterator[Note]:
    """The scores of topics and entries do not compare, so the two take turns. Stray notes in an index come last."""
    topics = [topic_note(memories, match) for match in relevance.topics[:_MOST_CANDIDATES]]
    entries = [entry_note(memories, match) for match in relevance.entries[:_MOST_CANDIDATES]]
    in_index = [note for note in entries if note.memory.file.role is Role.INDEX]
    others = [note for note in entries if note.memory.file.role is not Role.INDEX]
    return filter(None, chain(*zip_longest(topics, others), in_index))


def _obstacle(note: Note, policy: AssistantPolicy) -> str:
    collection, file, _ = note.memory
    if policy.is_loaded(file.path):
        load = collection.load(file) if file.role is Role.INDEX else None
        if not (load and load.overflow) or (note.last_line or 0) <= load.overflow.line:
            return "the host loads it anyway"
    return ""
