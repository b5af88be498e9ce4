"""What a command's `root` and `memories` refer to."""

from pathlib import Path

from recall_ls.app.workspace import Scope, require_existing, require_root
from recall_ls.disk.hosts import TopicLocation
from recall_ls.disk.layout import root_of
from recall_ls.disk.listing import absolute
from recall_ls.lsp.arguments import Arguments, WrongArgument
from recall_ls.lsp.documents import path_of
from recall_ls.lsp.session import Session


def named_path(session: Session, spelled: str) -> Path:
    """A file URI, or a path that is absolute or starts in the first workspace folder."""
    if "\0" in spelled:
        raise WrongArgument("A path cannot hold a NUL character.")
    base = next(iter(session.documents.folders), Path())
    return path_of(spelled) or absolute(spelled if spelled.startswith("~") else base / spelled)


def named_root(session: Session, given: Arguments) -> Path:
    return require_root(_start(session, given))


def named_scope(session: Session, given: Arguments) -> Scope:
    start = _start(session, given)
    memories = [named_path(session, folder) for folder in given.items("memories", str)]
    home = session.workspace.home_of(start)
    if not isinstance(home, TopicLocation):
        return session.workspace.scope(start, memories)
    # A topic file tells nothing of its project, so the question is about the workspace and that file's folder.
    root, folders = session.workspace.scope(session.documents.start, memories)
    return Scope(root, folders if memories or home in folders else [home, *folders])


def _start(session: Session, given: Arguments) -> Path:
    spelled = given.optional("root", str)
    if not spelled:
        return session.documents.start
    path = named_path(session, spelled)
    if session.documents.at(path):  # It may not have been saved yet.
        return root_of(path) or path
    return require_existing(path)
