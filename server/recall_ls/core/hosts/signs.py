"""Rules most paths out as memory, in less time than it takes to import the hosts. A test holds it to their layouts."""

NAMES = ("claude.local.md", "user.md")
"""The memory files that have no `memor` in their path."""
INDEX = "MEMORY.md"
"""A folder with any name may be memory if it holds this."""
MOVED_BY = "CLAUDE_CONFIG_DIR", "~/.claude", "settings.json", b"autoMemoryDirectory"
"""The variable, default folder, file and key of the setting that can put memory anywhere."""


def has_memory_suffix(path: str) -> bool:
    """Markdown, records or settings."""
    return path.lower().endswith((".md", "metadata.json", "config.toml"))


def has_memory_name(path: str) -> bool:
    return "memor" in path.lower() or path.lower().endswith(NAMES)
