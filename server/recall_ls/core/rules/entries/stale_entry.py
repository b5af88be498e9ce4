from collections.abc import Iterator

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.memory.review import stale_lines
from recall_ls.core.plans.actions import Action
from recall_ls.core.rules import Context, Finding, Fix, MemoryFile, Role, Severity, Site, collection_rule, whole_line
from recall_ls.core.rules.reviewing import decide_all, review
from recall_ls.core.text.wording import counted
from recall_ls.core.upkeep.review import Reason


@collection_rule("stale-entry", Severity.HINT, Role.ENTRIES)
def stale_entry(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A register has entries that were not reviewed for `stale_days` days.

    Fix: start a review, or keep them all.
    """
    if lines := stale_lines(context.collection, file, context.now):
        message = Advice(
            f"{counted(len(lines), 'entry')} in this file went unreviewed for over "
            f"{counted(context.collection.settings.stale_days, 'day')}, starting here. Run ",
            Remedy("maintain"),
            ".",
        )
        yield stale_entry.at(whole_line(lines[0], file.document.line(lines[0])), message, _fixes)


def _fixes(site: Site) -> Iterator[Fix]:
    yield from review(site)
    yield from decide_all(site, Reason.STALE, Action.KEEP, "Keep what is due in this file ({})", "Kept {}.")
