from collections.abc import Iterator

from recall_ls.core.markdown.header.fields import Field
from recall_ls.core.markdown.header.triggers import Kind, as_trigger, stray_fields, trigger_fields, unread_keys
from recall_ls.core.memory.trigger_faults import fault, meant_kind, unknown_kind
from recall_ls.core.memory.triggers import MOST_TRIGGERS, flaw
from recall_ls.core.rules import Context, Finding, MemoryFile, Rewrite, Role, Severity, file_rule


@file_rule("invalid-trigger", Severity.WARNING, Role.TOPIC, Role.EXTRA)
def invalid_trigger(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A trigger has an unknown kind, or is empty, nested, past a limit, malformed or a regular expression.

    Fix: correct the kind's name.
    """
    form, at = context.collection.host.header, file.offsets
    if form is None:
        return
    # Where the host reads YAML, this is an `invalid-frontmatter`.
    for key in () if form.is_yaml and file.role is Role.TOPIC else unread_keys(file.text, file.header):
        message = "These triggers are not valid YAML, so none of them counts. Put each value in quotes."
        yield invalid_trigger.at(at.line(key.key_start), message)
    fields = list(trigger_fields(file.text, file.header))
    yield from (_stray(file, field) for field in stray_fields(fields))
    counting = set()
    for field, trigger in ((field, trigger) for field in fields if (trigger := as_trigger(field))):
        if message := fault(trigger):
            yield invalid_trigger.at(at.span(field.start, field.end), message)
        if not flaw(trigger) and trigger not in counting:
            counting.add(trigger)
            if len(counting) == MOST_TRIGGERS + 1:
                message = f"Only the first {MOST_TRIGGERS} triggers of a topic count. Remove some, or split the topic."
                yield invalid_trigger.at(at.span(field.start, field.end), message)


def _stray(file: MemoryFile, field: Field) -> Finding:
    at, name = file.offsets, field.path[0] if field.path else "-"
    if name != "-" and name.lower() not in tuple(Kind):
        start, end, meant = field.key_start, field.key_start + len(name), meant_kind(name)
        is_mendable = meant and file.text.startswith(name, start)
        fix = Rewrite(f"Write `{meant}`", (at.edit(start, end, str(meant)),)) if is_mendable else None
        return invalid_trigger.at(at.span(start, end), unknown_kind(name), fix)
    if field.last or field.path[-1:] not in ((), ("-",), (name,)):
        message = (
            "YAML reads a list or a mapping here, and a trigger is text. Put it in quotes, or write it one level up."
        )
        return invalid_trigger.at(at.span(field.key_start, field.stop), message)
    message = "YAML reads no text here. Remove this trigger, or put it in quotes if it starts with `!`, `&` or `#`."
    return invalid_trigger.at(
        at.span(field.start, field.end) if field.end > field.start else at.line(field.end), message
    )
