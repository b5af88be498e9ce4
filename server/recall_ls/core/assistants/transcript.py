"""Claude Code's transcript: what has been said and done, and which of the hook's texts the model still has."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.assistants.assistant import field, text
from recall_ls.core.assistants.events import Step
from recall_ls.core.assistants.steps import prompt_step, tool_step

OPENING = "These are saved notes that may bear on this"
"""How each text starts that holds memory. It is known by this at the end of a subagent's task, or in a refusal."""

_MOST_STEPS = 60


class Line(NamedTuple):
    id: str
    follows: str | None
    """For a prompt, the line that it goes on from; empty if it is the first. What lies between was dropped."""
    is_the_models: bool
    steps: tuple[Step, ...]
    added: str


class Context(NamedTuple):
    """Without a transcript, it is empty."""

    steps: Sequence[Step] = ()
    kept: Sequence[str] = ()
    """The hook's texts since the last compaction."""
    read: Sequence[str] = ()
    """Those of them after which the model has had a turn."""
    dropped: Sequence[Line] = ()
    """The lines with a text of the hook's that were cancelled, rewound or compacted."""


def transcript_of(session: Path, subagent: str) -> Path:
    return session.parent / session.stem / "subagents" / f"agent-{Path(subagent).name}.jsonl" if subagent else session


def read_line(data: bytes) -> Line | None:
    """None for a line that is no part of the conversation, or of an unknown form."""
    try:
        line = json.loads(data)
    except (ValueError, RecursionError):
        return None
    kind, id_, content = text(line, "type"), text(line, "uuid"), field(line, "message", "content")
    if kind not in ("user", "assistant"):
        is_added = text(line, "attachment", "type") == "hook_additional_context"
        added = _ours(_texts(field(line, "attachment", "content"))) if is_added else ""
        return Line(id_, None, False, (), added) if id_ or added else None
    said, blocks = "\n".join(_texts(content)), content if isinstance(content, list) else []
    if kind == "assistant":
        calls = (tool_step(text(one, "name"), field(one, "input")) for one in blocks)
        return Line(id_, None, True, tuple(filter(None, [Step("reply", said) if said else None, *calls])), "")
    if field(line, "isCompactSummary"):
        return Line(id_, None, False, (Step("compaction", said),), "")
    if not said or field(line, "isMeta"):
        refusals = (one for block in blocks if field(block, "is_error") for one in _texts(field(block, "content")))
        return Line(id_, None, False, (), _ours(refusals))
    step = prompt_step(said.partition(OPENING)[0]) if text(line, "origin", "kind") in ("", "human") else None
    follows = text(line, "parentUuid") if "parentUuid" in line else None
    return Line(id_, follows, False, (step,) if step else (), _ours([said]))


def context_of(lines: Sequence[Line]) -> Context:
    """Calls that run side by side branch too, so only a prompt's parent tells that something was dropped."""
    steps, kept, read, dropped = list[Step](), list[str](), list[str](), list[Line]()
    awaited, is_read, is_compacted = None, False, False
    for line in reversed(lines):
        is_rewound = awaited is not None and (awaited != line.id or not awaited)
        dropped += [line] if line.added and (is_rewound or is_compacted) else []
        if is_rewound:
            continue
        awaited, is_read = line.follows, is_read or line.is_the_models
        if line.added and not is_compacted:
            kept.append(line.added)
            read += [line.added] * is_read
        steps += reversed(line.steps)
        is_compacted = is_compacted or any(step.kind == "compaction" for step in line.steps)
    return Context(steps[:_MOST_STEPS][::-1], kept, read, dropped)


def _texts(content: object) -> Iterator[str]:
    for block in content if isinstance(content, list) else [content]:
        if found := block if isinstance(block, str) else text(block, "text"):
            yield found


def _ours(texts: Iterable[str]) -> str:
    return "\n\n".join(one[at:] for one in texts if (at := one.find(OPENING)) >= 0)
