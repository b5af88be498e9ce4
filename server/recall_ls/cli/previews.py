"""Shows what a command would write, and asks."""

from recall_ls.app.proposal import Proposal
from recall_ls.cli.terminal import confirm, say, warn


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
