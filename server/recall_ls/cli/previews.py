"""Carries out a change: shows what it would write, asks, and reports."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.change import Change
from recall_ls.app.write.preview import page
from recall_ls.cli.terminal import confirm, say, warn
from recall_ls.core.errors import RecallError
from recall_ls.disk.drafts import sweep


def perform(
    plan: Callable[[Request], Change],
    root: Path,
    memories: Sequence[Path] = (),
    *,
    yes: bool,
    dry_run: bool,
    asks: bool = True,
    name: str = "",
) -> Change:
    """Exits if the change is cancelled or fails. A command that names all that it changes need not ask."""
    request = Request(Workspace(), root, memories)
    try:
        change = plan(request)
        if not (asks or dry_run):
            say(change.make().message)
        elif code := run(change, yes=yes, dry_run=dry_run, name=name):
            sys.exit(code)
    except RecallError:  # A run after one that was killed may be refused, since the job is done. The drafts still go.
        for location in () if dry_run else request.scope.locations:
            sweep(location)
        raise
    return change


def run(change: Change, *, yes: bool, dry_run: bool, name: str = "") -> int:
    """Returns the exit code. With a `name`, the headings are those of Total Recall's command of that name."""
    for warning in change.skipped:
        warn(warning)
    code, failures = _ask_and_make(change, yes=yes, dry_run=dry_run, name=name)
    if change.closing:
        say(f"\n{change.closing}")
    for failure in failures:
        warn(failure, "error")
    return 2 if failures else code


def _ask_and_make(change: Change, *, yes: bool, dry_run: bool, name: str) -> tuple[int, Sequence[str]]:
    if change.idle:
        report = change.idle if dry_run else change.make()
        say(page(report.details) or report.message)
        return 0, ()
    paragraphs, approved = change.preview()
    say(page(paragraphs, f"{name} — preview" if name else f"Preview: {change.heading}"))
    if dry_run:
        say("\nDry run: nothing was written.")
        return 0, change.obstacles
    for obstacle in () if yes else change.obstacles:
        warn(obstacle)
    if not (yes or confirm()):
        say("Cancelled. Nothing was written.")
        return 1, ()
    report = approved.make()
    heading = f"{name} — {'incomplete' if report.failures else 'complete'}" if name else ""
    say(f"\n{page(report.details, heading) or report.message}")
    return 0, report.failures
