"""Codex, which writes through patches."""

import re
from collections.abc import Iterator
from pathlib import Path

from recall_ls.core.assistants.assistant import Assistant, Input, text, transcript
from recall_ls.core.assistants.events import Compaction, Write
from recall_ls.core.hosts import codex
from recall_ls.core.hosts.host import System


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


ASSISTANT = Assistant(
    "codex",
    ("codex",),
    _has_sent,
    events={"PostCompact": Compaction},
    writes=_writes,
    own=codex.HOST,
    indexes=codex.indexes,
)
