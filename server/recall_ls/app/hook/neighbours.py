"""What stands close to a memory that the assistant has just saved, so that it updates and does not contradict."""

from collections.abc import Sequence
from pathlib import Path

from recall_ls.app.hook.quoting import inert, quoted
from recall_ls.app.hook.sight import Sight
from recall_ls.app.reports.overlaps import Overlaps, instruction_files
from recall_ls.core.assistants.events import Write
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import clipped
from recall_ls.core.upkeep.statements import Overlap
from recall_ls.disk.conversations import Conversation, digest

_CLOSE = 0.35
"""Less than the review asks for, since a passage costs the assistant a glance and no decision."""
_MOST_SHOWN = 2
_LONGEST_PASSAGE = 500
_ADVICE = (
    "What you saved is close to what is written elsewhere. If they repeat or contradict each other, keep one true "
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
    muted = {(unit.memory.file.path, unit.line) for unit in sight.units if unit.is_muted}
    overlaps = Overlaps(sight.memories, instruction_files(sight.policy.start, [sight.policy.assistant]), before)
    shown: list[Overlap] = []
    for one in sorted((one for path in before for one in overlaps.of(path, _CLOSE)), reverse=True):
        key, (path, line, _) = digest("close", one.own.path, one.other.path, one.other.text), one.other
        if len(shown) < _MOST_SHOWN and muted.isdisjoint({(path, None), (path, line + 1)}):
            shown += [one] * (key not in conversation.given)
            conversation.add([key])
    return "\n".join([_ADVICE, *map(_passage, shown)]) if shown else ""


def _passage(overlap: Overlap) -> str:
    path, line, text = overlap.other
    return f"- {inert(mask_secrets(str(path)))}:{line + 1}\n{quoted(clipped(text, _LONGEST_PASSAGE))}"
