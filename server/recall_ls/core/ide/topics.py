"""What there is to know about a topic: what it is, how old, whether its host loads it, and what links to it."""

from datetime import datetime
from pathlib import Path

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role, Status
from recall_ls.core.findings import Place
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.listings import links_to
from recall_ls.core.memory.review import topic_status
from recall_ls.core.memory.superseded import calls_itself_superseded
from recall_ls.core.memory.usage import Usage
from recall_ls.core.text.wording import counted, days_ago

_MOST_NAMED = 3


def topic_facts(folder: Collection, topic: MemoryFile, now: datetime, usage: Usage | None) -> list[str]:
    """Clauses of plain text."""
    seconds = now.timestamp() - topic.content.modified
    facts = [
        f"type {excerpt(kind, 30)}" if (kind := topic.header.type) else "",
        *topic_states(folder, topic, now),
        "calls itself superseded" if calls_itself_superseded(topic) else "",
        "the index says so" if topic.path in folder.called_superseded else "",
        "not saved yet" if seconds == -float("inf") else f"changed {days_ago(max(0, int(seconds // 86_400)))}",
        usage.text(now) if usage else "",
        _loading(folder, topic),
        _linking(folder, topic),
    ]
    return list(filter(None, facts))


def topic_at(folder: Collection, file: MemoryFile, line: int, column: int) -> tuple[MemoryFile, Place] | None:
    """The topic that a link at a position leads to, or whose header is there. Also what was pointed at."""
    for link in folder.links(file):
        if link.span.line == line and column in range(*link.columns):
            found = next(
                (folder.files[path] for path in folder.names.targets(file, link) if path in folder.files), None
            )
            return (found, Place(file.path, link.span)) if found and found.is_topic else None
    if file.is_topic and line <= last_header_line(file):
        return file, Place(file.path, file.offsets.line(0)._replace(line=line, end=len(file.document.line(line))))
    return None


def last_header_line(topic: MemoryFile) -> int:
    """In a topic without a header, the first line stands for it."""
    return topic.offsets.span(max(0, len(topic.text) - len(topic.body) - 1)).line


def places_linking_to(folder: Collection, path: Path) -> list[Place]:
    return [Place(file.path, link.span) for file, link, _ in links_to(folder, {path}) if file.path != path]


def topic_states(folder: Collection, topic: MemoryFile, now: datetime) -> list[str]:
    """What upkeep has made of it."""
    record, status = folder.record_of(topic), topic_status(folder, topic)
    states = {
        status.value: status is not Status.ACTIVE,
        "demoted": folder.is_demoted(topic) and not _index_lines(folder, topic),
        "pinned": record.pinned,
        "snoozed": record.is_snoozed(now),
        "muted": record.muted,
    }
    return [state for state, holds in states.items() if holds]


def _index_lines(folder: Collection, topic: MemoryFile) -> list[int]:
    """The lines of the index that link to it. A link from another topic does not count."""
    if (index := folder.index) is None or topic.path not in folder.indexed:
        return []
    return [link.span.line for link in folder.links(index) if topic.path in folder.names.targets(index, link)]


def _loading(folder: Collection, topic: MemoryFile) -> str:
    host, index = folder.host, folder.index
    if topic.is_archived_topic or not folder.tuning.is_loaded:
        return f"{host.label} does not load it"
    if host.needs_lower_case_suffix and topic.path.suffix != ".md":
        return f"{host.label} ignores it, since its name does not end in lower-case `.md`"
    if load := folder.load(topic):
        part = "all" if not load.overflow else "only the first lines" if load.limit else "none"
        return f"{host.label} loads {part} of it at the start"
    if host.most_topics:
        is_listed = folder.newest_first.get(topic.path, 0) < host.most_topics
        return f"{'' if is_listed else 'not '}among the {host.most_topics} that {host.label} lists for its model"
    if host.index is None or topic.role is not Role.TOPIC:
        return f"{host.label} can read it when it is needed"
    if index is None or topic.path not in folder.indexed:
        return f"not in {host.index}, so {host.label} starts without knowing of it"
    if not (lines := _index_lines(folder, topic)):
        return f"has no line in {host.index}, and {host.label} reaches it through another file"
    if (load := folder.load(index)) and load.overflow and lines[0] >= load.overflow.line:
        return f"its line in {host.index} is beyond what {host.label} loads"
    return f"{host.label} loads its line in {host.index} at the start, and reads the file when it is needed"


def _linking(folder: Collection, topic: MemoryFile) -> str:
    names = [folder.name(path) for path in dict.fromkeys(place.path for place in places_linking_to(folder, topic.path))]
    more = f" and {counted(len(names) - _MOST_NAMED, 'other file')}" if len(names) > _MOST_NAMED else ""
    return f"linked from {', '.join(names[:_MOST_NAMED])}{more}" if names else "nothing links here"
