"""The topics that `recall maintain` proposes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from recall_ls.core.files.file import MemoryFile, Role
from recall_ls.core.findings import Finding
from recall_ls.core.hosts.host import NEAR_LIMIT
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import trimmed_line
from recall_ls.core.memory.listings import Listing, listings
from recall_ls.core.memory.review import Status, topic_status
from recall_ls.core.text.edits import Edit, apply_edits
from recall_ls.core.text.lines import line_end_of
from recall_ls.core.upkeep.review import Item, Reason
from recall_ls.core.upkeep.topic import TopicMemory

WELL_UNDER = 0.7
"""The share of its limit that an index near it is brought down to."""

_FINISHED = re.compile(
    r"(?i)\b(?:complete[d]?|finished|done|shipped|merged|closed|resolved|concluíd[oa]|finalizad[oa]|завершен[оа]?|erledigt)\b|已完成|完了|✅"
)
_STILL_OPEN = re.compile(r"(?i)\b(?:not|next|todo|pending|remaining|open|until|when|before|after|never|always)\b")
_LASTING = ("user", "feedback")

_SLIMMING = (Reason.LONG_LINE, Reason.FINISHED, Reason.OLDEST)
"""The reasons that make room in the index."""


def due_topics(folder: Collection, findings: Mapping[Path, Sequence[Finding]], now: datetime) -> list[Item]:
    """First what brings the index well under its limit, then what is superseded, copied or out of date."""
    due = {}
    for file in folder.with_role(Role.TOPIC):
        record = folder.record_of(file)
        if not (record.pinned or record.is_snoozed(now) or file.problem):
            changed = datetime.fromtimestamp(min(file.content.modified, now.timestamp()), UTC)
            due[file] = max(0, (now - max(changed, record.last_reviewed_at or changed)).days)
    chosen = {file: (reason, line) for file, reason, line in _slimming(folder, due)}
    for file in due:
        if topic_status(folder, file) is Status.SUPERSEDED:
            chosen.setdefault(file, (Reason.SUPERSEDED, ""))
        for code, reason in ("duplicate-topic", Reason.NEAR_COPY), ("stale-path", Reason.STALE_PATH):
            if finding := next((one for one in findings.get(file.path, ()) if one.code == code), None):
                chosen.setdefault(file, (reason, finding.message))
    proposed = (
        Item(TopicMemory(folder, str(file.path)), reason, due[file], evidence)
        for file, (reason, evidence) in chosen.items()
        if reason in _SLIMMING or not _is_fresh(folder, file, now)  # The index may need the room even so.
    )
    order = list(Reason)
    return sorted(proposed, key=lambda one: order.index(one.reason))


def index_share(folder: Collection, edits: Sequence[Edit] = ()) -> float:
    """How much of its limit the index would take after these edits."""
    index = folder.index
    load = index and folder.host.load(index.path.name, apply_edits(index.text, edits), folder.tuning)
    return load.share if load else 0


def _slimming(folder: Collection, due: dict[MemoryFile, int]) -> Iterator[tuple[MemoryFile, Reason, str]]:
    if index_share(folder) < NEAR_LIMIT:
        return
    listed = listings(folder)
    lines = {file: own[0] for file in due if (own := [one for one in listed.get(file.path, ()) if one.text])}
    edits: dict[MemoryFile, Edit] = {}
    for file, reason, edit in _savings(folder, lines, due):
        if index_share(folder, list(edits.values())) <= WELL_UNDER:
            return
        if file not in edits or reason is Reason.OLDEST:
            edits[file] = edit
            yield file, reason, lines[file].text


def _savings(
    folder: Collection, lines: dict[MemoryFile, Listing], days: dict[MemoryFile, int]
) -> Iterator[tuple[MemoryFile, Reason, Edit]]:
    """Each way to shorten the index, the least harmful first."""
    finished = [file for file, listing in lines.items() if _is_finished(folder, file, listing)]
    line_end = line_end_of(folder.index.text if folder.index else "")
    for file in sorted(lines.keys() - finished, key=lambda file: (-len(lines[file].text), file.path)):
        if trimmed := trimmed_line(lines[file].text):  # That saves no line, so it may be of no help.
            edit = Edit(*lines[file].removal[:4], trimmed[0] + line_end)
            if index_share(folder, [edit]) < index_share(folder):
                yield file, Reason.LONG_LINE, edit
    yield from ((file, Reason.FINISHED, lines[file].removal) for file in sorted(finished, key=lambda file: -days[file]))
    rest = sorted(lines.keys() - finished, key=lambda file: (_is_lasting(file), -days[file], lines[file].line))
    yield from ((file, Reason.OLDEST, lines[file].removal) for file in rest)


def _is_finished(folder: Collection, file: MemoryFile, listing: Listing) -> bool:
    if topic_status(folder, file) is Status.SUPERSEDED:
        return True
    said = f"{listing.text} {file.header.description or ''}".replace("_", " ")
    return not _is_lasting(file) and bool(_FINISHED.search(said)) and not _STILL_OPEN.search(said)


def _is_lasting(file: MemoryFile) -> bool:
    """Who the user is and how they want the work done does not end with a task."""
    return any(field.path[-1] == "type" and field.text in _LASTING for field in file.header.fields)


def _is_fresh(folder: Collection, file: MemoryFile, now: datetime) -> bool:
    """Superseding a topic counts as a review, and is the very reason to propose it for the archive."""
    record = folder.record_of(file)
    reviewed = record.last_reviewed_at if record.status != Status.SUPERSEDED else None
    return reviewed is not None and (now - reviewed).days <= folder.settings.stale_days
