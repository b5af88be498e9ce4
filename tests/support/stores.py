"""The use cases on a store on disk, in this process."""

from recall_ls.app.check.checker import Checker
from recall_ls.app.commands import decisions, init_ids
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.hosts import total_recall
from recall_ls.core.hosts.host import Location
from recall_ls.core.plans.actions import Action, Decision


def store_at(root):
    return Location(root, total_recall.HOST)


def snapshot(root):
    return Workspace().collection(store_at(root))


def check(root):
    """Each finding, as `Reported`."""
    return list(Checker(Workspace()).report(root).findings)


def codes(root):
    """Each finding as (file, line from 1, code)."""
    return [(path.relative_to(root).as_posix(), found.span.line + 1, found.code) for path, found in check(root)]


def tag(root, **options):
    """Tags the store, and returns the report, or None if there was nothing to write."""
    change = init_ids.plan(Request(Workspace(), root), **options)
    return None if change.idle else change.preview().change.make()


def act(root, action, *ids, **options):
    return decide(Workspace(), root, [Decision(id_, Action(action)) for id_ in ids], **options)


def decide(workspace, root, decided, editor=None, **options):
    return decisions.plan(Request(workspace, root), decided, **options).make(editor).message
