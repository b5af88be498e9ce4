"""Every assistant, and what is asked of them all."""

from collections.abc import Iterable
from functools import cache

from recall_ls.core.assistants import claude_code, codex, gemini_cli, other, qwen_code
from recall_ls.core.assistants.assistant import Assistant, Call, Input, text
from recall_ls.core.assistants.events import Compaction, Event, Prompt, Start, Write, Writes
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Tier
from recall_ls.core.hosts.host import Location, System
from recall_ls.core.hosts.imports import Import, imports_from
from recall_ls.core.hosts.signs import has_memory_suffix

ASSISTANTS = {one.ASSISTANT.id: one.ASSISTANT for one in (claude_code, codex, gemini_cli, qwen_code, other)}
"""If an input has the signs of several, the first of them sent it."""


def assistant_named(name: str | None) -> Assistant:
    if name and name not in ASSISTANTS:
        raise RecallError(f"There is no host {name!r}. Name one of {', '.join(ASSISTANTS)}.")
    return ASSISTANTS[name] if name else claude_code.ASSISTANT


def assistant_of_client(client: str) -> Assistant | None:
    return next((one for one in ASSISTANTS.values() if client.lower().startswith(one.clients)), None)


def read_call(system: System, given: Input, host: str | None) -> Call:
    """`host` decides only what may be sent. Every dialect is understood, and an addition outranks Claude Code's."""
    dialects, name = ASSISTANTS.values(), text(given, "hook_event_name")
    assistant = assistant_named(host or next((one.id for one in dialects if one.has_sent(system, given)), None))
    prompt = next(filter(None, (one.prompt(given) for one in reversed(dialects))), "")
    original = next(filter(None, (one.original(given) for one in dialects)), "")
    writes = (write._replace(original=original) for one in dialects for write in one.writes(given))
    event = event_named(name, text(given, "source"), prompt, writes)
    return Call(assistant, name, event, text(given, "session_id"), text(given, "agent_id"), text(given, "cwd"))


def event_named(name: str, source: str, prompt: str, writes: Iterable[Write]) -> Event | None:
    """None for an unknown name, an empty prompt, and writes to files that cannot be memory."""
    kind = next((one.events[name] for one in ASSISTANTS.values() if name in one.events), None)
    if kind is Prompt and prompt.strip():
        return Prompt(prompt)
    if kind is Writes:
        files = tuple(one for one in writes if has_memory_suffix(one.path.name) and "\0" not in str(one.path))
        return Writes(files) if files else None
    if kind is Start and source != "compact":
        return Start(source == "resume")
    return Compaction() if kind in (Start, Compaction) else None


def imports_of(system: System, location: Location) -> tuple[Import, ...]:
    """Where any assistant's instructions import a file of this folder. Each user may or may not have working memory."""
    if (project := location.host.project_of(location.path) or location.project) is None:
        return ()
    start = location.start if location.start and project in location.start.parents else project
    files = (file for one in ASSISTANTS.values() for file in one.instructions(system, start))
    found, top, real = [], system.real(location.path), cache(system.real)
    for one in imports_from(system, files):
        if (target := real(one.target.parent) / one.target.name).is_relative_to(top):
            target = location.path / target.relative_to(top)
            found += [one._replace(target=target)] if (p := location.part_of(target)) and p.tier != Tier.WORKING else []
    return tuple(found)
