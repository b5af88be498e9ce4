"""Where new memory goes."""

from pathlib import Path

from recall_ls.app.workspace.request import Request
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.disk.provenance import Provenance
from recall_ls.disk.reader import cause_of

NAME_A_FOLDER = Advice("Name a folder: add ", Remedy("--memories", ("DIR",)), ".")


class NoPlace(RecallError):
    """No folder can take new memory."""


def default_home(request: Request, *, wants_topic: bool = False) -> Location:
    """A store that has been set up, or else the first folder in use. A lone `CLAUDE.local.md` may be instructions.

    A project's note goes where all projects see it only if there is no other place.
    """
    store, discovery = request.scope.store, request.discovery
    folders = [one for one in request.scope.locations if takes_topics(request, one) and not one.host.is_private]
    used = [one for one in request.in_use if one in folders]
    own = [one for one in used if not one.is_shared]
    if store and own:
        is_store_first = not wants_topic and discovery.is_marked(store)
    else:
        is_store_first = store is not None and (discovery.is_marked(store) or _is_users(request, store))
    given = sorted(discovery.given, key=lambda one: one.host.is_read_only)
    choices = [
        *(discovery.seen_from(one, request.scope) for one in given),
        *([store] if store and is_store_first else []),
        *own,
        *(one for one in folders if not one.is_shared and discovery.system.is_folder(one.path)),
        # A host that has been used on this machine has a folder for its projects.
        *(one for one in folders if not one.is_shared and discovery.system.is_folder(one.path.parent.parent)),
        *(one for one in folders if not one.is_shared),
        *used,
        *folders,
    ]
    if not choices:
        raise NoPlace(joined([f"There is no place for the memory of {request.start}.", NAME_A_FOLDER]))
    return choices[0]


def takes_topics(request: Request, location: Location) -> bool:
    """A host's own folder does. Another of its folders must be one that it loads, or stand in for a closed home."""
    own = next((one for one in request.scope.locations if one.path == location.original), None)
    if own is None:  # If the host's own is withheld, a new folder beside it would be one that no one loads.
        return location.host.has_topics and (location.original is None or location in request.in_use)
    is_out_of_reach = request.read(own).is_closed and own not in request.in_use
    is_read = is_out_of_reach or request.read(location).tuning.is_loaded
    return location in request.in_use and is_read and _is_users(request, location)


def _is_users(request: Request, location: Location) -> bool:
    """Whether it is a folder of the project in which a note would not be committed."""
    folder, provenance = request.read(location), Provenance(request.discovery.system, location)
    is_foreign = any(provenance.is_tracked(path) or provenance.has_foreign_link(path) for path in folder.files)
    return bool(location.host.project_of(location.path)) and not is_foreign


def named_home(request: Request, spelled: str) -> tuple[Location, Path]:
    """The file or folder that the user named, with what it belongs to. It may be named from within that, too."""
    inner = [one.path / base / spelled for one in request.scope.locations for base in {"", one.host.base}]
    paths = request.paths(spelled) and [*request.paths(spelled), *inner]
    for path in sorted(paths, key=lambda path: (not path.exists(), not path.parent.exists())):
        is_folder = path.is_dir() or path.suffix.lower() != ".md"
        store = request.discovery.store(path) if path.is_dir() else None
        if store and path in (store.path, store.path / store.host.base):
            return store, store.path
        if owner := request.owner(path / "any.md" if is_folder else path):
            if path.is_dir() or not is_folder or path == owner.path:
                return owner, path
        elif path.is_dir():
            return request.discovery.seen_from(request.workspace.discovery([path]).given[0], request.scope), path
    raise RecallError(
        Advice(
            f"{spelled} is no folder, and no Markdown file where memory is kept. ", Remedy("status"), " shows those."
        )
    )


def make_folder(location: Location) -> None:
    """A host makes its folder only when it first saves a memory, and a lock needs one."""
    try:
        location.path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RecallError(f"{location.path} cannot be made: {cause_of(error)}.") from error
