"""A sample of a large folder that can be ranked at once, for a step that cannot wait until all of it has been read."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import nlargest
from pathlib import Path

from recall_ls.app.hook.sight import Sight
from recall_ls.app.hook.situation import fired
from recall_ls.app.recall.candidates import Candidates, originals_of
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.events import Step
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.triggers import triggers_of
from recall_ls.search.lexical.prompts import ends

MOST_FILES = 100
_LIKELIEST = 30
"""The others are spread over the folder: the gate tells a good match by how it stands out from the usual."""
_LONGEST_READ, _MOST_WORDS = 600, 40
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2}|\b[^\W_\u3040-\u9fff\uac00-\ud7af]{3,6}")
"""A word's start stands for its stem, and two characters for a word of a script without spaces."""
_PART = 20
_OPENING = 400
"""About as much as a header."""


def shortlist(workspace: Workspace, policy: AssistantPolicy, step: Step, cwd: Path) -> Sight | None:
    """None if that would leave nothing out. Files are picked from their raw text, and then recalled as ever."""
    folders = [workspace.collection(location) for location in policy.scope.locations]
    files = [(one, file) for one in folders for file in one.files.values() if file.role is not Role.INDEX]
    if len(files) <= MOST_FILES:
        return None
    # Reading a header costs more than this search.
    triggers = [triggers_of(one, file) if "triggers" in file.text else () for one, file in files]
    numbers = {
        *list(fired(Sight(policy, Candidates([], workspace.now()), workspace.now), triggers, [step], cwd))[:MOST_FILES],
        *_likeliest([file for _, file in files], step),
        *range(0, len(files), math.ceil(len(files) / (MOST_FILES - _LIKELIEST))),
    }
    opened = {Path(path).name for path in step.paths}
    unread = {file for at, (_, file) in enumerate(files) if at not in numbers and file.path.name not in opened}
    samples, originals = [_without(one, unread) for one in folders], originals_of(workspace, policy.scope, folders)
    return Sight(policy, Candidates(samples, workspace.now(), policy, originals), workspace.now)


def parts(folders: Iterable[Collection]) -> Iterator[Collection]:
    """The topics of those that are large, a few at a time, so that work on them can pause."""
    for folder in folders:
        topics = [one for one in folder.files.items() if one[1].is_topic]
        for at in range(0, len(topics), _PART) if len(topics) > MOST_FILES else ():
            yield replace(folder, files=dict(topics[at : at + _PART]))


def _likeliest(files: Sequence[MemoryFile], step: Step) -> list[int]:
    said = " ".join([step.said, *step.paths, step.written, step.command, step.error]).strip()
    texts, scores = [f"{file.path.stem} {file.text}".lower() for file in files], [0.0] * len(files)
    for word in list(dict.fromkeys(_WORD.findall(ends(said, _LONGEST_READ).lower())))[:_MOST_WORDS]:
        places = {number: at for number, text in enumerate(texts) if (at := text.find(word)) >= 0}
        rarity = math.log(len(files) / max(len(places), 1))
        for number, at in places.items():
            scores[number] += rarity * (2 if at < _OPENING else 1)
    return nlargest(_LIKELIEST, range(len(files)), scores.__getitem__)


def _without(folder: Collection, unread: set[MemoryFile]) -> Collection:
    """As excluded files they still overrule their copies, and their lines in the index do not pass for notes."""
    files = {path: file for path, file in folder.files.items() if file not in unread}
    excluded = {path: file for path, file in folder.files.items() if file in unread}
    return replace(folder, files=files, excluded={**folder.excluded, **excluded})
