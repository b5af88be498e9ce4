"""Every assistant, and what is asked of them all."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import cast

from recall_ls.core.assistants import claude_code, codex, gemini_cli, other, qwen_code
from recall_ls.core.assistants.assistant import Assistant, Call, Input, text, transcript
from recall_ls.core.assistants.events import Compaction, Event, Prompt, Start, ToolCall, ToolResult, TurnEnd
from recall_ls.core.assistants.steps import prompt_step, tool_step
from recall_ls.core.errors import RecallError
from recall_ls.core.files.kinds import Tier
from recall_ls.core.hosts.host import Location, System
from recall_ls.core.hosts.imports import Import, imports_from

ASSISTANTS = {one.ASSISTANT.id: one.ASSISTANT for one in (claude_code, codex, gemini_cli, qwen_code, other)}
"""If an input has the signs of several, the first of them sent it."""
_MAY_BE_MEMORY = ".md", "metadata.json", "config.toml"


def assistant_named(name: str | None) -> Assistant:
    if name and name not in ASSISTANTS:
        raise RecallError(f"There is no host {name!r}. Name one of {', '.join(ASSISTANTS)}.")
    return ASSISTANTS[name] if name else claude_code.ASSISTANT


def assistant_of_client(client: str) -> Assistant | None:
    return next((one for one in ASSISTANTS.values() if client.lower().startswith(one.clients)), None)


def read_call(system: System, given: Input, host: str | None) -> Call:
    """`host` decides what may be sent. It decides the dialect only if the input has no assistant's signs."""
    sender = next((one for one in ASSISTANTS.values() if one.has_sent(system, given)), None)
    assistant = assistant_named(host or (sender and sender.id))
    dialect = next((one for one in (sender, assistant) if one and one is not other.ASSISTANT), claude_code.ASSISTANT)
    name, subagent = text(given, "hook_event_name"), text(given, "agent_id")
    path = transcript(given) if text(given, "transcript_path") else None
    path = dialect.subagent_transcript(path, Path(subagent).name) if path and subagent else path
    about = text(given, "session_id"), subagent, text(given, "cwd"), text(given, "tool_use_id")
    return Call(assistant, dialect, name, _event(dialect, name, given), *about, path)


def _event(dialect: Assistant, name: str, given: Input) -> Event | None:
    kind = next((one.events[name] for one in ASSISTANTS.values() if name in one.events), None)
    if kind is None or dialect.is_idle(given):
        return None
    if kind is Prompt:
        step = prompt_step(dialect.prompt(given))
        return step and Prompt(step)
    if kind in (ToolCall, ToolResult):
        return _tool_event(given, dialect.error(given), has_run=kind is ToolResult)
    if kind is Start and (source := text(given, "source")) != "compact":
        return Start(source)
    return TurnEnd() if kind is TurnEnd else Compaction()


def _tool_event(given: Input, error: str, *, has_run: bool) -> ToolCall | ToolResult | None:
    dialects, arguments = ASSISTANTS.values(), given.get("tool_input")
    original = next(filter(None, (one.original(given) for one in dialects)), "")
    writes = [write._replace(original=original) for one in dialects for write in one.writes(given)]
    patched = [str(one.path) for one in writes] if text(arguments, "command").lstrip().startswith("*** ") else []
    if (step := tool_step(text(given, "tool_name"), arguments, error, patched)) is None:
        return None
    if not has_run:
        is_due = step.kind in ("command", "subagent") and isinstance(arguments, Mapping)
        return ToolCall(step, cast("Input", arguments)) if is_due else None
    files = (one for one in writes if one.path.name.lower().endswith(_MAY_BE_MEMORY) and "\0" not in str(one.path))
    return None if step.kind == "subagent" else ToolResult(step, () if error else tuple(files))


def imports_of(system: System, location: Location) -> tuple[Import, ...]:
    """Where any assistant's instructions import a file of this folder. Each user may or may not have working memory."""
    if (project := location.host.project_of(location.path) or location.project) is None:
        return ()
    start = location.start if location.start and project in location.start.parents else project
    files = (file for one in ASSISTANTS.values() if one.follows_imports for file in one.instructions(system, start))
    found, top, real = [], system.real(location.path), cache(system.real)
    for one in imports_from(system, files):
        if (target := real(one.target.parent) / one.target.name).is_relative_to(top):
            target = location.path / target.relative_to(top)
            found += [one._replace(target=target)] if (p := location.part_of(target)) and p.tier != Tier.WORKING else []
    return tuple(found)
