"""Codex. It reads and searches with commands, and writes through patches. A subagent's task is encrypted."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from recall_ls.core.assistants.assistant import Assistant, Call, Input, field, items, text, transcript
from recall_ls.core.assistants.events import Compaction, Line, Step, ToolResult, Write
from recall_ls.core.assistants.steps import failure, prompt_step
from recall_ls.core.assistants.transcript import last_cut, ours, texts
from recall_ls.core.hosts import codex
from recall_ls.core.hosts.host import System
from recall_ls.core.hosts.imports import upward_in_project

_INSTRUCTIONS = "AGENTS.override.md", "AGENTS.md"
_MOST_BYTES = 32_768
_REFUSAL = "blocked by PreToolUse hook"
_FILE_URL = re.compile(r"^file://(?:/(?=[A-Za-z]:))?")


def _has_sent(system: System, given: Input) -> bool:
    return "turn_id" in given or ".codex" in transcript(given).parts or transcript(given).name.startswith("rollout-")


def _writes(given: Input) -> Iterator[Write]:
    patch = text(given, "tool_input", "command")
    _, *parts = re.split(r"(?m)^\*\*\* (?:Add File|Update File|Move to): ([^\r\n]+)", patch)
    for path, hunks in zip(parts[::2], parts[1::2], strict=True):
        pairs = ((_side(hunk, " -"), _side(hunk, " +")) for hunk in re.split(r"(?m)^@@.*$", hunks))
        yield Write(Path(path.strip()), replacements=tuple(filter(any, pairs)))


def _side(hunk: str, marks: str) -> str:
    return "\n".join(line[1:] for line in hunk.split("\n") if line and line[0] in marks)


def _read_line(line: object) -> Line | None:
    """A record is what the model is sent, or what the user is shown. Only the second tells a prompt from the rest."""
    record, kind = field(line, "payload"), text(line, "payload", "type")
    id_ = text(record, "item", "id") or text(record, "id") or text(line, "timestamp")
    if text(line, "type") == "compacted":
        return Line(id_, (Step("compaction", text(record, "message")),), is_cut=True)
    if kind == "thread_rolled_back":  # It does not name the line that it goes back to.
        return Line(id_, follows="", is_cut=True)
    if text(line, "type") == "event_msg":
        step = _shown_step(field(record, "item"))
        return step and Line(id_, (step,))
    said = list(texts(field(record, "content")))
    if text(record, "role") == "assistant" or kind.endswith("_call"):
        return Line(id_, tuple(Step("reply", one) for one in said), is_the_models=True)
    refusals = (one for one in texts(field(record, "output")) if _REFUSAL in one)
    added = ours(said if text(record, "role") == "developer" else refusals)
    return Line(id_, added=added) if added else None


def _shown_step(item: object) -> Step | None:
    if text(item, "type") == "UserMessage":
        return prompt_step("\n".join(texts(field(item, "content"))))
    if text(item, "type") != "CommandExecution":
        return None
    command, parts = "".join(texts(items(item, "command")[-1:])), items(item, "parsed_cmd")
    if error := failure(field(item, "exit_code"), text(item, "aggregated_output")):
        return Step("error", command=command, error=error)
    if parts and all(text(one, "type") == "read" for one in parts):
        folder = unquote(_FILE_URL.sub("", text(item, "cwd")))
        return Step("file", paths=tuple(str(Path(folder, text(one, "path"))) for one in parts), command=command)
    return Step("command", command=command)


def _completed(call: Call, lines: Sequence[Line]) -> Call:
    """The event does not say whether a command failed, or which files it read."""
    ran = next((step for line in reversed(lines) if line.id == call.tool_call for step in line.steps), None)
    if ran and isinstance(event := call.event, ToolResult) and event.step.kind == "command":
        call = call._replace(event=event._replace(step=ran._replace(command=event.step.command)))
    return call._replace(cut=last_cut(lines))


def _instructions(system: System, start: Path) -> list[Path]:
    """One file for each folder, from the top of the project down, for as long as they load whole."""
    home = system.folder_in("CODEX_HOME", ".codex")
    settings = codex.parsed_config(system.read(home / "config.toml")) if home else {}
    names = [*_INSTRUCTIONS, *texts(items(settings, "project_doc_fallback_filenames"))]
    room = most if isinstance(most := settings.get("project_doc_max_bytes"), int) else _MOST_BYTES
    files = [home / name for name in _INSTRUCTIONS if system.read(home / name).strip()][:1] if home else []
    for folder in reversed(upward_in_project(system, start)):
        for file in [folder / name for name in names if system.exists(folder / name)][:1]:
            room -= len(system.read(file).encode(errors="replace"))
            files += [file] * (room >= 0)
    return files


ASSISTANT = Assistant(
    "codex",
    ("codex",),
    _has_sent,
    events={"PostCompact": Compaction},
    writes=_writes,
    read_line=_read_line,
    completed=_completed,
    own=codex.HOST,
    instructions=_instructions,
    indexes=codex.indexes,
    follows_imports=False,
)
