"""A transcript: what has been said and done, and which of the hook's texts the model still has."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from recall_ls.core.assistants.assistant import text
from recall_ls.core.assistants.events import Line, Step

OPENING = "These are saved notes that may bear on this"
"""How each text starts that holds memory. It is known by this at the end of a subagent's task, or in a refusal."""

_MOST_STEPS = 60


class Context(NamedTuple):
    """Without a transcript, it is empty."""

    steps: Sequence[Step] = ()
    kept: Sequence[str] = ()
    """The hook's texts since the last compaction."""
    read: Sequence[str] = ()
    """Those of them after which the model has had a turn."""
    dropped: Sequence[Line] = ()
    """The lines with a text of the hook's that were cancelled, rewound or compacted."""


def context_of(lines: Sequence[Line]) -> Context:
    """Calls that run side by side branch too, so only a prompt's parent tells that something was dropped."""
    steps, kept, read, dropped = list[Step](), list[str](), list[str](), list[Line]()
    awaited, is_read, is_compacted, removed = None, False, False, set[str]()
    for line in reversed(lines):
        is_rewound = line.id in removed or (awaited is not None and (awaited != line.id or not awaited))
        dropped += [line] if line.added and (is_rewound or is_compacted) else []
        if is_rewound:
            continue
        awaited, is_read = line.follows, is_read or line.is_the_models
        removed |= line.removes
        if line.added and not is_compacted:
            kept.append(line.added)
            read += [line.added] * is_read
        steps += reversed(line.steps)
        is_compacted = is_compacted or any(step.kind == "compaction" for step in line.steps)
    return Context(steps[:_MOST_STEPS][::-1], kept, read, dropped)


def last_cut(lines: Sequence[Line]) -> str:
    return next((line.id for line in reversed(lines) if line.is_cut), "")


def texts(content: object) -> Iterator[str]:
    """A message's content is a text, or a list of texts and of blocks that may have one."""
    for block in content if isinstance(content, list) else [content]:
        if found := block if isinstance(block, str) else text(block, "text"):
            yield found


def ours(found: Iterable[str]) -> str:
    return "\n\n".join(one[at:] for one in found if (at := one.find(OPENING)) >= 0)
