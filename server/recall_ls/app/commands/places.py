"""What a user's word for some lines of a file means."""

import re
from pathlib import Path

from recall_ls.app.workspace.request import Request
from recall_ls.core.errors import RecallError
from recall_ls.core.memory.collection import Collection
from recall_ls.core.plans.topics import readable
from recall_ls.core.text.wording import clipped, listed
from recall_ls.core.upkeep.part import Part
from recall_ls.core.upkeep.topic import TopicMemory
from recall_ls.disk.paths import real

PLACE = re.compile(r"(.+):([0-9]{1,9})(?:-([0-9]{1,9}))?(?:@([0-9a-f]{12}))?", re.DOTALL)


def part_at(request: Request, place: str) -> Part:
    """From `FILE:LINE`, `FILE:LINE-LAST` or a review's `id`.

    Lines count from 1. FILE is a path, a name in a memory folder, or any REF of a topic.
    """
    found = PLACE.fullmatch(place)
    if not (found and 0 < int(found[2]) <= int(found[3] or found[2])):
        raise RecallError(
            f"`{clipped(place, 60)}` is not in the form FILE:LINE, such as MEMORY.md:12. Lines count from 1."
        )
    path = _file(request, found[1])
    folder = folder_of(request, path)
    named = Part(folder, readable(folder, path), range(int(found[2]) - 1, int(found[3] or found[2])))
    if part := named.nearest(found[4]) if found[4] else named:
        return part
    raise RecallError(f"{path} no longer has the text that stood at line {found[2]}. Look at the review again.")


def folder_of(request: Request, path: Path) -> Collection:
    folder = request.read(location) if (location := request.owner(path)) else None
    if folder and folder.is_closed:
        readable(folder, folder.root)
    if not (folder and path in folder.files):
        raise RecallError(f"{path} is not a memory file, or is excluded.")
    return folder


def _file(request: Request, spelled: str) -> Path:
    inside = [folder.root / spelled for folder in request.folders if "\0" not in spelled]
    for paths in request.paths(spelled), inside:
        found = [path for path in paths if (owner := request.owner(path)) and path in request.read(owner).files]
        if len(set(map(real, found))) > 1:
            names = listed(map(str, found))
            raise RecallError(f"`{clipped(spelled, 60)}` is ambiguous. Give the path of one of these: {names}")
        if found:
            return found[0]
    for closed in (folder for folder in request.folders if folder.is_closed):
        readable(closed, closed.root)
    if existing := next((path for path in request.paths(spelled) if path.is_file()), None):
        return existing
    if not isinstance(topic := request.resolve(spelled), TopicMemory):
        raise RecallError(f"{topic.id} is the ID of an entry. Give a file and a line, such as MEMORY.md:12.")
    return topic.path
