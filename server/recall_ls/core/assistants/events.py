"""What an assistant's hook tells us, in no assistant's dialect."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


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


class Prompt(NamedTuple):
    text: str


class Writes(NamedTuple):
    files: tuple[Write, ...]


class Start(NamedTuple):
    is_resumed: bool


@dataclass(frozen=True)  # An empty tuple would be false.
class Compaction:
    """The assistant has summarised the conversation, so it no longer has what it was given."""


Event = Prompt | Writes | Start | Compaction
