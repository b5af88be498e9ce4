from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule


@collection_rule("invalid-config", Severity.ERROR, Role.LOG)
def invalid_config(file: MemoryFile, context: Context) -> list[Finding]:
    """`config.toml` does not parse, or has a setting that cannot be used.

    While `exclude`, `attribute_labels` or `memories` cannot be read, nothing is written or sent to a model, because
    they decide what counts as memory.
    """
    config = context.collection.configs.get(file.path)
    return [invalid_config.at(*one) for one in config.problems] if config else []
