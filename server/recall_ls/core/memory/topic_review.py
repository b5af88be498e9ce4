"""The topics that `recall maintain` proposes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile, Role
from recall_ls.core.findings import Finding
from recall_ls.core.hosts.host import NEAR_LIMIT
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import trimmed_line
from recall_ls.core.memory.listings import Listing, listings
from recall_ls.core.memory.review import Status, topic_status
from recall_ls.core.text.edits import Edit, apply_edits
from recall_ls.core.text.lines import line_end_of

WELL_UNDER = 0.7
"""The share of its limit that an index near it is brought down to."""

_FINISHED = re.compile(
    r"(?i)\b(?:complete[d]?|finished|done|shipped|merged|closed|resolved|concluíd[oa]|finalizad[oa]|завершен[оа]?|erledigt)\b|已完成|完了|✅"
)
_STILL_OPEN = re.compile(r"(?i)\b(?:not|next|todo|pending|remaining|open|until|when|before|after|never|always)\b")
_LASTING = ("user", "feedback")


class TopicReason(StrEnum):
    LONG_LINE = "long-line"
    FINISHED = "finished"
    OLDEST = "oldest"
    SUPERSEDED = "superseded"
    NEAR_COPY = "near-copy"
    STALE_PATH = "stale-path"

    @property
    def slims(self) -> bool:
        """Whether it is proposed to make room in the index."""
        return self in (TopicReason.LONG_LINE, TopicReason.FINISHED, TopicReason.OLDEST)


class DueTopicFile(NamedTuple):
    file: MemoryFile
    reason: TopicReason
    detail: str
    """Its index line, or the finding's message."""
    days: int
    """Since it was last changed or reviewed."""


def topic_candidates(
    folder: Collection, findings: Mapping[Path, Sequence[Finding]], now: datetime
) -> list[DueTopicFile]:
    """First what brings the index well under its limit, then what is superseded, copied or out of date."""
    due = {}
    for file in folder.with_role(Role.TOPIC):
        record = folder.record_of(file)
        if not (record.pinned or record.is_snoozed(now) or file.problem):
            changed = datetime.fromtimestamp(min(file.content.modified, now.timestamp()), UTC)
            due[file] = max(0, (now - max(changed, record.last_reviewed_at or changed)).days)
    chosen = {one.file: one for one in _slimming(folder, due)}
    for file, days in due.items():
        if topic_status(folder, file) is Status.SUPERSEDED:
            chosen.setdefault(file, DueTopicFile(file, TopicReason.SUPERSEDED, file.header.description or "", days))
    for code, reason in ("duplicate-topic", TopicReason.NEAR_COPY), ("stale-path", TopicReason.STALE_PATH):
        for file, days in due.items():
            if finding := next((one for one in findings.get(file.path, ()) if one.code == code), None):
                chosen.setdefault(file, DueTopicFile(file, reason, finding.message, days))
    # What was reviewed lately comes up again only if the index needs the room.
    order = list(TopicReason)
    proposed = (one for one in chosen.values() if one.reason.slims or not _is_fresh(folder, one, now))
    return sorted(proposed, key=lambda one: order.index(one.reason))


def index_share(folder: Collection, edits: Sequence[Edit] = ()) -> float:
    """How much of its limit the index would take after these edits."""
    index = folder.index
    load = index and folder.host.load(index.path.name, apply_edits(index.text, edits), folder.tuning)
    return load.share if load else 0


def _slimming(folder: Collection, due: dict[MemoryFile, int]) -> Iterator[DueTopicFile]:
    if index_share(folder) < NEAR_LIMIT:
        return
    listed = listings(folder)
    lines = {file: own[0] for file in due if (own := [one for one in listed.get(file.path, ()) if one.text])}
    edits: dict[MemoryFile, Edit] = {}
    for file, reason, edit in _savings(folder, lines, due):
        if index_share(folder, list(edits.values())) <= WELL_UNDER:
            return
        if file not in edits or reason is TopicReason.OLDEST:
            edits[file] = edit
            yield DueTopicFile(file, reason, lines[file].text, due[file])


def _savings(
    folder: Collection, lines: dict[MemoryFile, Listing], days: dict[MemoryFile, int]
) -> Iterator[tuple[MemoryFile, TopicReason, Edit]]:
    """Each way to shorten the index, the least harmful first."""
    finished = [file for file, listing in lines.items() if _is_finished(folder, file, listing)]
    line_end = line_end_of(folder.index.text if folder.index else "")
    for file in sorted(lines.keys() - finished, key=lambda file: (-len(lines[file].text), file.path)):
        if trimmed := trimmed_line(lines[file].text):  # That saves no line, so it may be of no help.
            edit = Edit(*lines[file].removal[:4], trimmed[0] + line_end)
            if index_share(folder, [edit]) < index_share(folder):
                yield file, TopicReason.LONG_LINE, edit
    yield from (
        (file, TopicReason.FINISHED, lines[file].removal) for file in sorted(finished, key=lambda file: -days[file])
    )
    rest = sorted(lines.keys() - finished, key=lambda file: (_is_lasting(file), -days[file], lines[file].line))
    yield from ((file, TopicReason.OLDEST, lines[file].removal) for file in rest)


def _is_finished(folder: Collection, file: MemoryFile, listing: Listing) -> bool:
    if topic_status(folder, file) is Status.SUPERSEDED:
        return True
    said = f"{listing.text} {file.header.description or ''}".replace("_", " ")
    return not _is_lasting(file) and bool(_FINISHED.search(said)) and not _STILL_OPEN.search(said)


def _is_lasting(file: MemoryFile) -> bool:
    """Who the user is and how they want the work done does not end with a task."""
    return any(field.path[-1] == "type" and field.text in _LASTING for field in file.header.fields)


def _is_fresh(folder: Collection, candidate: DueTopicFile, now: datetime) -> bool:
    """Superseding a topic counts as a review, and is the very reason to propose it for the archive."""
    record = folder.record_of(candidate.file)
    reviewed = record.last_reviewed_at if record.status != Status.SUPERSEDED else None
    return reviewed is not None and (now - reviewed).days <= folder.settings.stale_days
