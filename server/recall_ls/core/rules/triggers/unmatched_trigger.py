from collections.abc import Iterator

from recall_ls.core.files.kinds import Status
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.header.triggers import Kind
from recall_ls.core.memory.project_tree import placed_triggers
from recall_ls.core.memory.review import topic_status
from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule


@collection_rule("unmatched-trigger", Severity.INFORMATION, Role.TOPIC, Role.EXTRA)
def unmatched_trigger(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A pattern in `paths` matches no file in the project, and nothing that git ignores."""
    folder, unmatched = context.collection, context.tree.unmatched
    for field, (kind, text) in placed_triggers(folder, file) if unmatched else ():
        if kind is Kind.PATHS and text in unmatched and topic_status(folder, file) is Status.ACTIVE:
            advice = "Mend or remove it, unless the file is yet to come"
            if "[" in text.replace("\\[", ""):
                advice = "Put `\\` before a `[` that is part of a name"
            message = f"`{excerpt(text, 80)}` fits no file of the project. {advice}."
            yield unmatched_trigger.at(file.offsets.span(field.start, field.end), message)
