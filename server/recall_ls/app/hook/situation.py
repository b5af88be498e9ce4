"""Makes the query for a step: what is new in the conversation, what came before, and the triggers that fire."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.hook.sight import Sight
from recall_ls.core.assistants.events import Step, StepKind
from recall_ls.core.markdown.header.triggers import Kind, Trigger
from recall_ls.core.memory.triggers import covering, is_in, plain
from recall_ls.disk.paths import absolute
from recall_ls.search.lexical.prompts import ends
from recall_ls.search.values import Moment

_MOST_NEW = 12
_MOST_SAID = 12
_LONGEST_MATCHED = 100_000
_MOST_PATHS, _MOST_WORDS = 20, 200
_WORD = re.compile(r"""(?<!\w)"([^"\n]{1,300})"|(?<!\w)'([^'\n]{1,300})'|([^\s"'`<>|&;=]++)""")
_PIECE, _MOST_PIECES = 600, 8
"""A summary has many subjects, and is judged in pieces."""


class Fired(NamedTuple):
    trigger: Trigger
    step: StepKind


class Steps(NamedTuple):
    new: Sequence[Step]
    """Those to judge. The last is the one at hand."""
    earlier: Sequence[Step] = ()


def steps_for(
    step: Step, history: Sequence[Step], is_judged: Callable[[Step], bool], *, has_lost_memory: bool = False
) -> Steps:
    """No hook fires for a reply or a summary, so each is judged with the next step that finds it in the transcript.

    After a compaction or a rewind, the whole turn that was under way is judged again.
    """
    start = next((at for at in reversed(range(len(history))) if history[at].kind == "prompt"), 0)
    turn = history[start:]
    new = [one for one in turn if one.kind in ("reply", "compaction") and not is_judged(one)][-_MOST_NEW:]
    if has_lost_memory or any(one.kind == "compaction" for one in new):
        new = [*turn[:1], *turn[1:][-_MOST_NEW:]]
    earlier = [*history[:start], *(one for one in turn if one not in new)]
    return Steps([*new, step], [one for one in earlier if one.is_talk][-_MOST_SAID:])


def moments(sight: Sight, steps: Steps, cwd: Path) -> list[Moment]:
    found = [Moment(step.said, is_new=False, is_said=True) for step in steps.earlier]
    for step in steps.new:
        names = [sight.name(file) or file.name for file in files_at(step.paths, cwd)]
        text = "\n".join(filter(None, [*names, step.written, step.command, step.said, step.error]))
        text = step.said if step.kind == "prompt" else text.replace(f"{sight.top}{os.sep}", "")
        # What memory says of subagents in general bears on each of them.
        texts = _pieces(text) if step.kind == "compaction" else ["subagent, agent: " * (step.kind == "subagent") + text]
        is_request = step.kind in ("prompt", "subagent", "compaction")
        is_said = step.is_talk or step.kind == "subagent"
        found += (Moment(one, True, is_said, is_request, "".join(names[:1]), step.error) for one in texts)
    return found


def fired(sight: Sight, topics: Sequence[Sequence[Trigger]], steps: Sequence[Step], cwd: Path) -> dict[int, Fired]:
    """By the number of its topic. A guard that is not held still counts as a command."""
    found: dict[int, Fired] = {}
    for step in steps if any(topics) else ():
        said, command, error = (plain(ends(one, _LONGEST_MATCHED)) for one in (step.said, step.command, step.error))
        texts = {Kind.WORDS: said, Kind.COMMANDS: command, Kind.GUARDS: command, Kind.ERRORS: error}
        texts |= {Kind.WORDS: said or plain(step.written), Kind.ERRORS: said} if step.kind == "prompt" else {}
        names = list(filter(None, map(sight.name, _touched(step, cwd))))
        for number, triggers in enumerate(topics):
            for one in triggers:
                if (text := texts.get(one.kind)) and is_in(one, text):
                    found[number] = Fired(one, step.kind)
                    break
            else:
                if triggers and names and (path := next(filter(None, (covering(triggers, n) for n in names)), None)):
                    found[number] = Fired(path, step.kind)
    return found


def guarding(sight: Sight, command: str) -> dict[int, list[Trigger]]:
    """Whoever publishes a project must not be able to stop the user's commands."""
    text = plain(command)
    found = ([one for one in unit.triggers if one.kind is Kind.GUARDS and is_in(one, text)] for unit in sight.topics)
    return {at: guards for at, guards in enumerate(found) if guards and not sight.source(sight.topics[at]).is_tracked}


def _touched(step: Step, cwd: Path) -> Iterator[Path]:
    """A shell reads and edits files too, and a host reads those that a prompt names with `@`."""
    yield from files_at(step.paths, cwd)
    text = step.said if step.kind in ("prompt", "subagent") else step.command
    words = ["".join(one.groups("")).removeprefix("@") for one in islice(_WORD.finditer(text), _MOST_WORDS)]
    for before, word in pairwise(["", *words]):
        is_remote = word.startswith(("//", "\\\\"))  # Windows would ask that host.
        name = word if before == "cd" else word.rstrip(".,:?!") or word
        for file in () if is_remote else files_at([name], cwd):
            if before == "cd" and step.command:
                cwd = file
            # It may be a pattern, or have just been removed.
            elif os.path.isfile(file) or ("/" in word and file.suffix and os.path.isdir(file.parent)):  # noqa: PTH112, PTH113
                yield file


def files_at(paths: Sequence[str], cwd: Path) -> Iterator[Path]:
    return (absolute(cwd / path) for path in paths[:_MOST_PATHS] if "\0" not in path)


def _pieces(summary: str) -> list[str]:
    """Its start has the aim, and its end the work at hand."""
    text = ends(summary, _PIECE * _MOST_PIECES - 1)
    return [text[at : at + _PIECE] for at in range(0, len(text), _PIECE)]
