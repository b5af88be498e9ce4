"""Where new memory goes."""

from pathlib import Path

from recall_ls.app.workspace.request import Request
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.disk.provenance import Provenance
from recall_ls.disk.reader import cause_of


def default_home(refs: Request, *, wants_topic: bool = False) -> Location:
    """A store that has been set up, or else the first folder in use. A lone `CLAUDE.local.md` may be instructions.

    A project's note goes where all projects see it only if there is no other place.
    """
    store, discovery = refs.scope.store, refs.discovery
    folders = [one for one in refs.scope.locations if takes_topics(refs, one) and not one.host.is_private]
    used = [one for one in refs.in_use if one in folders]
    own = [one for one in used if not one.is_shared]
    if store and own:
        is_store_first = not wants_topic and discovery.is_marked(store)
    else:
        is_store_first = store is not None and (discovery.is_marked(store) or _is_users(refs, store))
    choices = [
        *(discovery.seen_from(one, refs.scope) for one in discovery.given),
        *([store] if store and is_store_first else []),
        *own,
        *(one for one in folders if not one.is_shared and discovery.system.is_folder(one.path)),
        *(one for one in folders if not one.is_shared),
        *used,
        *folders,
    ]
    if not choices:
        raise RecallError(f"There is no place for the memory of {refs.start}. Name a folder with `--memories DIR`.")
    return choices[0]


def takes_topics(refs: Request, location: Location) -> bool:
    """A host's own folder does. Another of its folders must be one that it loads, or stand in for a closed home."""
    own = next((one for one in refs.scope.locations if one.path == location.original), None)
    if own is None:
        return location.host.has_topics
    is_out_of_reach = refs.read(own).is_closed and own not in refs.in_use
    is_read = is_out_of_reach or refs.read(location).tuning.is_loaded
    return location in refs.in_use and is_read and _is_users(refs, location)


def _is_users(refs: Request, location: Location) -> bool:
    """Whether it is a folder of the project in which a note would not be committed."""
    folder, provenance = refs.read(location), Provenance(refs.discovery.system, location)
    is_foreign = any(provenance.is_tracked(path) or provenance.has_foreign_link(path) for path in folder.files)
    return bool(location.host.project_of(location.path)) and not is_foreign


def named_home(refs: Request, spelled: str) -> tuple[Location, Path]:
    """The file or folder that the user named, with what it belongs to. It may be named from within that, too."""
    inner = [one.path / base / spelled for one in refs.scope.locations for base in {"", one.host.base}]
    paths = refs.paths(spelled) and [*refs.paths(spelled), *inner]
    for path in sorted(paths, key=lambda path: (not path.exists(), not path.parent.exists())):
        is_folder = path.is_dir() or path.suffix.lower() != ".md"
        store = refs.discovery.store(path) if path.is_dir() else None
        if store and path in (store.path, store.path / store.host.base):
            return store, store.path
        if owner := refs.owner(path / "any.md" if is_folder else path):
            if path.is_dir() or not is_folder or path == owner.path:
                return owner, path
        elif path.is_dir():
            return refs.discovery.seen_from(refs.workspace.discovery([path]).given[0], refs.scope), path
    raise RecallError(
        f"{spelled} is no folder, and no Markdown file where memory is kept. `recall status` shows those."
    )


def make_folder(location: Location) -> None:
    """A host makes its folder only when it first saves a memory, and a lock needs one."""
    try:
        location.path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RecallError(f"{location.path} cannot be made: {cause_of(error)}.") from error
