"""Shows what a command would write, and asks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.change import Change
from recall_ls.app.write.preview import Proposal
from recall_ls.cli.terminal import confirm, say, warn
from recall_ls.core.errors import RecallError
from recall_ls.disk.drafts import sweep


def run(proposal: Proposal, *, yes: bool, dry_run: bool) -> int:
    """Shows the proposal, applies it if the user agrees, and returns the exit code."""
    for warning in proposal.warnings:
        warn(warning)
    say(proposal.preview)
    code, failures = 0, proposal.obstacles
    if proposal.apply and dry_run:
        say("\nDry run: nothing was written.")
    elif not proposal.apply and not dry_run:
        proposal.sweep()
    elif proposal.apply:
        for obstacle in () if yes else proposal.obstacles:
            warn(obstacle)
        if yes or confirm():
            proposal.sweep()
            report = proposal.apply(None)
            say(f"\n{report.summary}")
            failures = report.failures
        else:
            say("Cancelled. Nothing was written.")
            code, failures = 1, ()
    if proposal.closing:
        say(f"\n{proposal.closing}")
    for failure in failures:
        warn(failure, "error")
    return 2 if failures else code


def run_at_once(change: Change, command: str, *, dry_run: bool) -> None:
    """For a command that names all that it changes, and so need not ask."""
    if dry_run:
        run(change.proposal(command), yes=False, dry_run=True)
    else:
        say(change.make())


@contextmanager
def changing(root: Path, memories: Sequence[Path], *, dry_run: bool) -> Iterator[Request]:
    """A run after one that was killed may be refused, since the job is done. It still removes the drafts."""
    refs = Request(Workspace(), root, memories)
    try:
        yield refs
    except RecallError:
        for location in () if dry_run else refs.scope.locations:
            sweep(location)
        raise
