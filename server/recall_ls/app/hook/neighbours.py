"""What stands close to a memory that the assistant saves, so that it updates and does not contradict."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from recall_ls.app.hook.quoting import inert, quoted
from recall_ls.app.hook.sight import Sight, Unit, entries_of
from recall_ls.app.recall.candidates import Candidates, candidates_in
from recall_ls.app.recall.policy import AssistantPolicy, Policy
from recall_ls.app.reports.overlaps import Overlaps, instruction_files
from recall_ls.app.workspace.request import Request
from recall_ls.core.assistants.events import Write
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import clipped
from recall_ls.core.upkeep.statements import Overlap
from recall_ls.disk.conversations import Conversation, digest

_CLOSE = 0.35
"""Less than the review asks for, since a passage costs the assistant a glance and no decision."""
_CLOSE_TO_INSTRUCTION = 0.28
"""Such a passage often holds several rules, and has no summary."""
_MOST_SHOWN = 2
_LONGEST_PASSAGE = 500
_ADVICE = (
    "This memory is close to what is written elsewhere. If they repeat or contradict each other, keep one true "
    "version: update the memory that was there, or tell the user if it is an instruction file. If not, leave both."
)


def report(sight: Sight, writes: Sequence[Write], conversation: Conversation) -> str:
    """Only the passages that a write added count, and each neighbour of a file is shown once."""
    before: dict[Path, str] = {}
    for write in writes:
        for path in sight.memory_files([write.path]):
            before[path] = write.text_before(sight.memories.by_path[path].file.text) or ""
    if not before:
        return ""
    overlaps = Overlaps(sight.memories, instruction_files(sight.policy.start, [sight.policy.assistant]), before)
    shown: list[Overlap] = []
    for one in _closest(overlaps, before, sight.memories):
        key = digest("close", one.own.path, one.other.path, one.other.text)
        if len(shown) < _MOST_SHOWN and key not in conversation.given:
            shown.append(one)
            conversation.add([key])
    return _told(shown)


def of_unsaved(request: Request, policy: Policy, text: str) -> str:
    """For a text that the assistant asks us to save."""
    new = MemoryFile(Path(), Tier.WORKING, Role.NOTES, Content(text))
    memories = candidates_in(request.workspace, request.scope, policy)
    readers = [policy.assistant] if isinstance(policy, AssistantPolicy) else []
    overlaps = Overlaps(memories, [new, *instruction_files(request.start, readers)])
    found = {one.other: one for one in _closest(overlaps, [new.path], memories) if one.other.path != new.path}
    return _told(list(found.values())[:_MOST_SHOWN])


def _closest(overlaps: Overlaps, paths: Iterable[Path], memories: Candidates) -> list[Overlap]:
    units = [*map(Unit, memories.topics), *entries_of(memories).values()]
    muted = {(unit.memory.file.path, unit.line) for unit in units if unit.is_muted}
    near = (one for path in paths for one in overlaps.of(path, _CLOSE_TO_INSTRUCTION))
    found = sorted((one for one in near if one.score >= _CLOSE or one.other.path not in memories.by_path), reverse=True)
    return [one for one in found if muted.isdisjoint({(one.other.path, None), (one.other.path, one.other.line + 1)})]


def _told(shown: Sequence[Overlap]) -> str:
    return "\n".join([_ADVICE, *map(_passage, shown)]) if shown else ""


def _passage(overlap: Overlap) -> str:
    path, line, text = overlap.other
    return f"- {inert(mask_secrets(str(path)))}:{line + 1}\n{quoted(clipped(text, _LONGEST_PASSAGE))}"
