import re
from collections.abc import Iterator

from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.markdown.header.triggers import Kind, Trigger
from recall_ls.core.memory.project_tree import ProjectTree, placed_triggers
from recall_ls.core.memory.triggers import plain
from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule
from recall_ls.core.twins.words import FILLERS, HARMLESS

_SIZEABLE = 50
"""In a project of fewer files, a fair pattern may cover most of them."""
_TINY = re.compile(r"[\0-\u052f]{1,2}|.")
"""Two letters are a whole word in Chinese, Japanese and Korean."""
_WORDS = FILLERS | HARMLESS | frozenset(re.findall(r"\w+", "yes not but can was what when why how from will okay"))
# `npm` and `pip` are absent, since "never run this here" is often said of them.
_PROGRAMS = frozenset(re.findall(r"\w+", "git cat grep find echo sed head tail bash pwd mkdir"))
_ERRORS = frozenset(
    ("error", "failed", "failure", "fatal", "exception", "traceback", "warning", "exit code", "not found")
)
_COMMON = {Kind.WORDS: _WORDS, Kind.COMMANDS: _PROGRAMS, Kind.GUARDS: _PROGRAMS, Kind.ERRORS: _ERRORS | _WORDS}


@collection_rule("broad-trigger", Severity.INFORMATION, Role.TOPIC, Role.EXTRA)
def broad_trigger(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A trigger would fire too often.

    Examples are a pattern that covers over half of the project, a stop word, the command `git` and the error `failed`.
    """
    placed = placed_triggers(context.collection, file)
    is_narrowed = any(kind is Kind.PATHS and text.startswith("!") for _, (kind, text) in placed)
    for field, trigger in placed:
        if trigger.kind is Kind.PATHS:
            cause, advice = "" if is_narrowed else _reach(trigger.text, context.tree), "Name the files that it is about"
        else:
            cause, advice = "is too short or too common" * _is_common(trigger), "Give more of the wording"
        if cause:
            message = (
                f"`{excerpt(trigger.text, 80)}` {cause}, so this memory would be recalled when it is not needed. "
                f"{advice}."
            )
            yield broad_trigger.at(file.offsets.span(field.start, field.end), message)


def _reach(pattern: str, tree: ProjectTree) -> str:
    if re.fullmatch(r"(?:\.?/)?(?:\*\*/)*\*+(?:\.\*)?", pattern):
        return "covers nearly every file"
    count = len(tree.covered.get(pattern, ()))
    return f"covers {count} of the project's {tree.size} files" if count * 2 > tree.size >= _SIZEABLE else ""


def _is_common(trigger: Trigger) -> bool:
    """An abbreviation such as `CI` or `S3` is short, and still names something."""
    text = plain(trigger.text).rstrip(":") or ":"
    is_abbreviation = len(trigger.text) == 2 and trigger.text.isupper() and trigger.text.isalnum()
    return text in _COMMON[trigger.kind] or (bool(_TINY.fullmatch(text)) and not is_abbreviation)
