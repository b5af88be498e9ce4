"""What a command's `root` and `memories` refer to."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from recall_ls.app.workspace.request import Request
from recall_ls.disk.discovery import Scope
from recall_ls.disk.listing import require_existing
from recall_ls.disk.paths import absolute
from recall_ls.lsp.arguments import Arguments, WrongArgument
from recall_ls.lsp.documents import path_of
from recall_ls.lsp.session import Session


def named_path(session: Session, spelled: str) -> Path:
    """A file URI, or a path that is absolute or starts in the first workspace folder."""
    if "\0" in spelled:
        raise WrongArgument("A path cannot hold a NUL character.")
    base = next(iter(session.documents.folders), Path())
    return path_of(spelled) or absolute(spelled if spelled.startswith("~") else base / spelled)


def named_start(session: Session, given: Arguments) -> Path:
    spelled = given.optional("root", str)
    if not spelled:
        return session.documents.start
    path = named_path(session, spelled)
    document = session.documents.at(path)  # It may not have been saved yet.
    if document and document.home and document.home.records:
        return document.home.path
    return path if document else require_existing(path)


def named_memories(session: Session, given: Arguments) -> list[Path]:
    return [named_path(session, folder) for folder in given.items("memories", str)]


def named_request(session: Session, given: Arguments) -> Callable[[], Request]:
    """To be called beside the event loop, since it reads the disk."""
    return partial(Request, session.workspace, named_start(session, given), named_memories(session, given))


def named_scope(session: Session, given: Arguments) -> Scope:
    scope = _own_scope(session, given)
    return session.workspace.discovery().with_all_projects(scope) if given.flag("allProjects") else scope


def _own_scope(session: Session, given: Arguments) -> Scope:
    start = named_start(session, given)
    memories = named_memories(session, given)
    home = session.documents.owner(start)
    if home is None or home.records:
        return session.workspace.scope(start, memories)
    # A topic file tells nothing of its project, so the question is about the workspace and that file's folder.
    scope = session.workspace.scope(session.documents.start, memories)
    return scope if memories or home in scope.locations else scope._replace(locations=[*scope.locations, home])
