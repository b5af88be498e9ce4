"""A host's JSON as values. A field of the wrong type counts as absent."""

import os
import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.hook.glance import PATCHED_FILE, WRITE_EVENTS
from recall_ls.core.hosts.signs import has_memory_suffix
from recall_ls.disk.paths import absolute
from recall_ls.disk.system import LocalSystem


class Kind(Enum):
    PROMPT = auto()
    WRITE = auto()
    START = auto()
    COMPACTION = auto()


_KINDS = {
    **dict.fromkeys(("UserPromptSubmit", "BeforeAgent"), Kind.PROMPT),
    **dict.fromkeys(WRITE_EVENTS, Kind.WRITE),
    "SessionStart": Kind.START,
    **dict.fromkeys(("PreCompress", "PostCompact"), Kind.COMPACTION),
}


class Write(NamedTuple):
    path: Path
    original: str | None = None
    """The text that it replaced, if the host says."""
    replacements: tuple[tuple[str, str], ...] = ()
    """Old and new text, if it was an edit."""

    def text_before(self, text: str) -> str | None:
        """None for a new file, and where there is no telling."""
        if self.original is not None:
            return self.original.removeprefix("\ufeff")
        text = text.replace("\r\n", "\n")
        for old, new in reversed(self.replacements):
            if not old or new not in text:
                return None
            text = text.replace(new, old, 1) if new else f"{text}\n{old}"
        return text if self.replacements else None


class Event(NamedTuple):
    name: str
    kind: Kind | None
    conversation: str
    """Empty if the host names none. A subagent has its own."""
    folder: Path
    prompt: str
    is_resumed: bool
    writes: list[Write]


def read_event(raw: Mapping[str, object], default_folder: Path) -> Event:
    name, source, cwd = _text(raw, "hook_event_name"), _text(raw, "source"), _text(raw, "cwd")
    kind = Kind.COMPACTION if name == "SessionStart" and source == "compact" else _KINDS.get(name)
    folder = absolute(cwd) if cwd and "\0" not in cwd else default_folder
    # Outside git, a subfolder that the shell has entered would be another project.
    session = absolute(named) if (named := os.environ.get("CLAUDE_PROJECT_DIR")) else folder
    is_below = session in folder.parents and not LocalSystem().git_top(folder)
    return Event(
        name,
        kind,
        "/".join(filter(None, [_text(raw, "session_id"), _text(raw, "agent_id")])),
        session if is_below else folder,
        # Qwen Code's `prompt` is all that goes to the model, with the files that the user mentioned.
        _text(raw, "submitted_prompt") or _text(raw, "prompt"),
        source == "resume",
        [write for write in _writes(raw, folder) if has_memory_suffix(write.path.name) and "\0" not in str(write.path)],
    )


def _writes(raw: Mapping[str, object], folder: Path) -> Iterator[Write]:
    """A tool that only reads has a `file_path` too."""
    given, response = _field(raw, "tool_input"), _field(raw, "tool_response")
    edits = several if isinstance(several := _field(given, "edits"), list) else [given]
    replacements = tuple((_text(one, "old_string"), _text(one, "new_string")) for one in edits)
    is_edit = any(old or new for old, new in replacements)
    writes = is_edit or _field(given, "content") is not None or re.search("(?i)write|edit", _text(raw, "tool_name"))
    if writes and (path := _text(given, "file_path")):
        original = _text(response, "originalFile") or _text(_field(response, "returnDisplay"), "originalContent")
        yield Write(absolute(folder / path), original or None, replacements if is_edit else ())
    _, *parts = re.split(PATCHED_FILE, _text(given, "command"))
    for path, hunks in zip(parts[::2], parts[1::2], strict=True):
        pairs = ((_side(hunk, " -"), _side(hunk, " +")) for hunk in re.split(r"(?m)^@@.*$", hunks))
        yield Write(absolute(folder / path.strip()), None, tuple(pair for pair in pairs if any(pair)))


def _side(hunk: str, marks: str) -> str:
    return "\n".join(line[1:] for line in hunk.split("\n") if line and line[0] in marks)


def _field(value: object, key: str) -> object:
    return value.get(key) if isinstance(value, Mapping) else None


def _text(value: object, key: str) -> str:
    return text if isinstance(text := _field(value, key), str) else ""
