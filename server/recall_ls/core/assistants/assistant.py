"""What we know of an assistant, and one call of its hook."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.assistants.events import Event, Line, Step, ToolCall, Write
from recall_ls.core.hosts.host import Host, System

Input = Mapping[str, object]
"""The JSON that a hook is given."""

NEWEST = "*.jsonl"
"""As the name of a transcript, it stands for the newest in its folder."""


def usual_output(call: "Call", added: str) -> Input:
    """What is added to a call arrives after it ran. So a command is refused, and a subagent's task is extended."""
    own: Input = {"additionalContext": added}
    if isinstance(event := call.event, ToolCall) and event.step.kind == "subagent":
        own = {"updatedInput": {**event.arguments, "prompt": f"{event.step.said}\n\n{added}"}}
    elif isinstance(event, ToolCall):
        own = {"permissionDecision": "deny", "permissionDecisionReason": added}
    return {"hookSpecificOutput": {"hookEventName": call.name, **own}}


class Assistant(NamedTuple):
    id: str

    # How it is told from the others
    clients: tuple[str, ...] = ()
    """How the names start by which it introduces itself to an MCP server."""
    has_sent: Callable[[System, Input], bool] = lambda system, given: False

    # Its hook's dialect. The others copied Claude Code's, so each of them states only what it added.
    events: Mapping[str, type[Event]] = {}
    is_idle: Callable[[Input], bool] = lambda given: False
    """Whether an event has fired although nothing happened."""
    prompt: Callable[[Input], str] = lambda given: text(given, "prompt")
    error: Callable[[Input], str] = lambda given: text(given, "error")
    writes: Callable[[Input], Iterable[Write]] = lambda given: ()
    original: Callable[[Input], str] = lambda given: ""
    """The text that a file had before it was written."""
    output: Callable[["Call", str], Input] = usual_output
    """The JSON that gives a text to the model."""
    shows_at_turn_end: bool = False
    """Whether the user sees a hook's message at no other event."""

    # Its transcripts
    read_line: Callable[[object], Line | None] = lambda record: None
    """None for a record that is no part of the conversation, or of an unknown form."""
    subagent_transcript: Callable[[Path, str], Path] = lambda named, subagent: named
    """From the transcript that an event names."""
    completed: Callable[["Call", Sequence[Line]], "Call"] | None = None
    """Adds to a call what only its transcript tells."""

    # What it has
    own: Host | None = None
    """The host whose memory it may be sent, beside the project's."""
    instructions: Callable[[System, Path], list[Path]] = lambda system, start: []
    """The files that a session in this folder starts with. They need not exist."""
    follows_imports: bool = True
    """Whether it also loads the files that those name with `@`."""
    indexes: Callable[[System, Path], Iterable[Path]] = lambda system, start: ()
    """The memory that it starts with."""

    # What becomes of a text that the hook adds at the start
    added_bytes: int = 10_000
    """So much reaches the model whole."""
    keeps_start: bool = True
    """Whether a resumed conversation still has it."""
    takes_start: bool = True
    """Otherwise the text must go with the first prompt."""


class Answer(NamedTuple):
    for_model: str = ""
    for_user: str = ""


class Call(NamedTuple):
    assistant: Assistant
    """Who may be sent what."""
    dialect: Assistant
    """Whose input it is, and who reads the answer."""
    name: str
    """The assistant's name for the event."""
    event: Event | None
    """None if it needs no answer."""
    session: str = ""
    subagent: str = ""
    cwd: str = ""
    tool_call: str = ""
    """Its ID."""
    transcript: Path | None = None
    """The subagent's, if the step is one's."""
    task: Step | None = None
    """A subagent's, if it could not be given memory with it."""
    cut: str = ""
    """The line of the transcript at which the conversation last lost its past."""

    def reply(self, answer: Answer) -> str:
        output = self.dialect.output(self, answer.for_model) if answer.for_model else {}
        message = {"systemMessage": answer.for_user} if answer.for_user else {}
        return json.dumps({**output, **message}) if any(answer) else ""


def field(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def text(value: object, *keys: str) -> str:
    """A field of another type counts as absent."""
    return found if isinstance(found := field(value, *keys), str) else ""


def items(value: object, *keys: str) -> list[object]:
    return found if isinstance(found := field(value, *keys), list) else []


def transcript(given: Input) -> Path:
    return Path(text(given, "transcript_path"))
