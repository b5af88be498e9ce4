"""What an assistant's hook and its transcript tell us, in no assistant's dialect."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple


class Write(NamedTuple):
    path: Path
    """From the folder that the assistant's shell is in."""
    original: str = ""
    """The text that it replaced, if the assistant says."""
    replacements: tuple[tuple[str, str], ...] = ()
    """Old and new text, if it was an edit."""

    def text_before(self, text: str) -> str | None:
        """None for a new file, and where there is no telling."""
        if self.original:
            return self.original.removeprefix("\ufeff")
        text = text.replace("\r\n", "\n")
        for old, new in reversed(self.replacements):
            if not old or new not in text:
                return None
            text = text.replace(new, old, 1) if new else f"{text}\n{old}"
        return text if self.replacements else None


StepKind = Literal["prompt", "reply", "compaction", "file", "search", "command", "error", "subagent"]


class Step(NamedTuple):
    """One thing that happens in a conversation. For a compaction, what is said is its summary."""

    kind: StepKind
    said: str = ""
    """A prompt, a reply, a subagent's task, or what the assistant says that a command is for."""
    paths: tuple[str, ...] = ()
    """The files that are read or edited, from the folder that the assistant's shell is in."""
    command: str = ""
    written: str = ""
    """The start of an edit's new text, what is searched for, or a slash command with no subject."""
    error: str = ""

    @property
    def is_talk(self) -> bool:
        return self.kind in ("prompt", "reply", "compaction")


class Prompt(NamedTuple):
    step: Step


class ToolCall(NamedTuple):
    """A command or a subagent that has yet to start."""

    step: Step
    arguments: Mapping[str, object]


class ToolResult(NamedTuple):
    step: Step
    writes: tuple[Write, ...] = ()
    """Those to files that may be memory."""


class Start(NamedTuple):
    source: str
    """`resume` and `fork` go on with what a conversation had. Any other begins without it."""


@dataclass(frozen=True)  # An empty tuple would be false.
class Compaction:
    """The assistant has summarised the conversation, so it no longer has what it was given."""


@dataclass(frozen=True)
class TurnEnd:
    """The assistant has answered, and waits for the user."""


Event = Prompt | ToolCall | ToolResult | Start | Compaction | TurnEnd


class Line(NamedTuple):
    """One record of a transcript."""

    id: str
    steps: tuple[Step, ...] = ()
    added: str = ""
    """The hook's text in it."""
    is_the_models: bool = False
    ends_turn: bool = False
    """Whether it is known to be the model's last word."""
    follows: str | None = None
    """For a prompt or a rewind, the line that it goes on from; empty for none. What lies between was dropped."""
    removes: frozenset[str] = frozenset()
    """Earlier lines that were dropped here."""
    is_cut: bool = False
    """Whether the conversation lost its past here, and no event may have said so."""
