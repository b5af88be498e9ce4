from collections.abc import Iterator

from recall_ls.core.memory.file import Tier
from recall_ls.core.memory.review import budgeted_words, file_words
from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule, whole_line


@collection_rule("over-budget", Severity.WARNING, Role.ENTRIES)
def over_budget(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """Working memory has more words than its budget."""
    budget = context.collection.settings.budget
    if file.tier is Tier.WORKING and (used := budgeted_words(file.document)) > budget:
        message = (
            f"Working memory has {used} words in entries ({file_words(file.document)} in the whole file), "
            f"{used - budget} over its budget of {budget}. Run `recall maintain` to demote or archive some."
        )
        yield over_budget.at(whole_line(0, file.document.line(0)), message)
