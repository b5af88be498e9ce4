"""The fixes of findings that call for a review."""

from collections.abc import Iterator
from functools import partial

from recall_ls.core.fixes import Fix
from recall_ls.core.plans.actions import Action
from recall_ls.core.plans.upkeep import plan_upkeep
from recall_ls.core.rules.definition import Site
from recall_ls.core.text.wording import counted
from recall_ls.core.upkeep.review import Reason, due_entries


def review(site: Site) -> Iterator[Fix]:
    yield Fix("Review memory…", "maintain", preferred=True, in_bulk=True)


def decide_all(site: Site, reason: Reason, action: Action, title: str, done: str) -> Iterator[Fix]:
    """One decision for all that a review would propose in this file for one reason."""
    store, now = site.context.collection, site.context.now
    due = (one.memory for one in due_entries(store, now) if one.reason is reason and one.memory.file is site.file)
    if decisions := {one.id: action for one in due if one.id not in store.duplicates}:
        entries, plan = counted(len(decisions), "entry"), partial(plan_upkeep, store, decisions, now)
        yield Fix(title.format(entries), plan, in_bulk=True, done=done.format(entries))
