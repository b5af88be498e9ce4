"""What we know of an assistant, and one call of its hook."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.assistants.events import Event, ToolCall, Write
from recall_ls.core.hosts.host import Host, System

Input = Mapping[str, object]
"""The JSON that a hook is given."""


class Assistant(NamedTuple):
    id: str

    # How it is told from the others
    clients: tuple[str, ...] = ()
    """How the names start by which it introduces itself to an MCP server."""
    has_sent: Callable[[System, Input], bool] = lambda system, given: False

    # Its hook's dialect. The others copied Claude Code's, so each of them states only what it added.
    events: Mapping[str, type[Event]] = {}
    prompt: Callable[[Input], str] = lambda given: ""
    writes: Callable[[Input], Iterable[Write]] = lambda given: ()
    original: Callable[[Input], str] = lambda given: ""
    """The text that a file had before it was written."""

    # What it has
    own: Host | None = None
    """The host whose memory it may be sent, beside the project's."""
    instructions: Callable[[System, Path], list[Path]] = lambda system, start: []
    """The files that a session in this folder starts with, along with what they import. They need not exist."""
    indexes: Callable[[System, Path], Iterable[Path]] = lambda system, start: ()
    """The memory that it starts with."""


class Answer(NamedTuple):
    for_model: str = ""
    for_user: str = ""


class Call(NamedTuple):
    assistant: Assistant
    name: str
    """The assistant's name for the event."""
    event: Event | None
    """None if it needs no answer."""
    session: str = ""
    subagent: str = ""
    cwd: str = ""
    transcript: str = ""

    def reply(self, answer: Answer) -> str:
        """What is added to a call arrives after it ran. So a command is refused, and a subagent's task is extended."""
        event, added = self.event, answer.for_model
        own: dict[str, object] = {"additionalContext": added}
        if isinstance(event, ToolCall) and event.step.kind == "subagent":
            own = {"updatedInput": {**event.arguments, "prompt": f"{event.step.said}\n\n{added}"}}
        elif isinstance(event, ToolCall):
            own = {"permissionDecision": "deny", "permissionDecisionReason": added}
        output = {"hookSpecificOutput": added and {"hookEventName": self.name, **own}, "systemMessage": answer.for_user}
        return json.dumps({key: value for key, value in output.items() if value}) if any(answer) else ""


def field(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def text(value: object, *keys: str) -> str:
    """A field of another type counts as absent."""
    return found if isinstance(found := field(value, *keys), str) else ""


def transcript(given: Input) -> Path:
    return Path(text(given, "transcript_path"))
