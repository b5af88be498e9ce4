from collections.abc import Iterator

from recall_ls.core.markdown.header.triggers import Kind
from recall_ls.core.memory.project_tree import placed_triggers
from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule


@collection_rule("ignored-guard", Severity.INFORMATION, Role.TOPIC, Role.EXTRA)
def ignored_guard(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A topic that git tracks has guards, which will not hold any command.

    The topic may have come with a clone, so its guards count only as `commands`.
    """
    placed = placed_triggers(context.collection, file) if file.path in context.tree.tracked else ()
    if field := next((field for field, trigger in placed if trigger.kind is Kind.GUARDS), None):
        message = (
            "Git tracks this file, so someone else may have written it, and its guards do not stop commands. "
            "To turn them on, move the topic to a memory folder that git does not track."
        )
        yield ignored_guard.at(file.offsets.span(field.start, field.end), message)
