"""Refuses to move text that is withheld for a reason which only the whole project shows."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from recall_ls.app.recall.policy import Policy
from recall_ls.app.workspace.request import Request
from recall_ls.core.errors import RecallError
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import overruled


def require_in_sight(request: Request, folder: Collection, paths: Iterable[Path], policy: Policy | None) -> None:
    """A copy that the host's own folder overrules is not recalled, and its text would be in any other topic."""
    location = folder.location
    own = [request.read(replace(location, path=location.original, original=None))] if location.original else []
    copies = overruled([folder, *own])
    if policy and location not in request.scope.locations:
        raise RecallError(f"{location.path} is not among the folders that are recalled for this assistant.")
    for path in paths:
        if path in copies:
            raise RecallError(
                f"{path} is not recalled, since it is a copy of a topic that is or was in {location.original}."
            )
        if policy and (obstacle := policy.obstacle(folder, folder.files[path])):
            raise RecallError(f"{path} is withheld from this assistant: {obstacle}.")
