from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule


@collection_rule("invalid-config", Severity.ERROR, Role.LOG)
def invalid_config(file: MemoryFile, context: Context) -> list[Finding]:
    """`config.toml` does not parse, or holds a setting that cannot be used."""
    collection = context.collection
    return [invalid_config.at(*one) for one in collection.config.problems if file.path == collection.location.config]
