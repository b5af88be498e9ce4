from collections.abc import Iterator

from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, file_rule


@file_rule("host-ignores-file", Severity.WARNING, Role.TOPIC, Role.NOTES)
def host_ignores_file(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """The host ignores this file, because its name does not end in lower-case `.md`."""
    host = context.collection.host
    if host.needs_lower_case_suffix and file.path.suffix != ".md":
        message = f"{host.label} lists only files that end in `.md`, so it never sees this one. Rename it."
        yield host_ignores_file.at(file.offsets.line(0), message)
