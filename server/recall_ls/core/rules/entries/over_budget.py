from collections.abc import Iterator

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.files.kinds import Tier
from recall_ls.core.memory.review import budgeted_words, file_words
from recall_ls.core.plans.actions import Action
from recall_ls.core.rules import Context, Finding, Fix, MemoryFile, Role, Severity, Site, collection_rule, whole_line
from recall_ls.core.rules.reviewing import decide_all, review
from recall_ls.core.upkeep.review import Reason


@collection_rule("over-budget", Severity.WARNING, Role.ENTRIES)
def over_budget(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """Working memory has more words than the `budget` setting allows.

    Only the text of entries counts, and two CJK characters count as one word.

    Fix: start a review, or demote the entries that it would propose.
    """
    budget = context.collection.settings.budget
    if file.tier is Tier.WORKING and (used := budgeted_words(file.document)) > budget:
        message = Advice(
            f"Working memory has {used} words in entries ({file_words(file.document)} in the whole file), "
            f"{used - budget} over its budget of {budget}. Run ",
            Remedy("maintain"),
            " to demote or archive some.",
        )
        yield over_budget.at(whole_line(0, file.document.line(0)), message, _fixes)


def _fixes(site: Site) -> Iterator[Fix]:
    yield from review(site)
    title = "Demote {} to the inbox, the longest and oldest"
    yield from decide_all(site, Reason.PRESSURE, Action.DEMOTE, title, "Demoted {} to the inbox.")
