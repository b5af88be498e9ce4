"""Triggers in an editor: what one covers, and what can be typed among them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.ide.completion import Completes, Completion
from recall_ls.core.ide.hover import Description
from recall_ls.core.markdown.header.quoting import as_value, excerpt, quoted
from recall_ls.core.markdown.header.triggers import KEY, Kind, indent_of, trigger_keys
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.project_tree import ProjectTree, placed_triggers
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import line_starts, split_lines
from recall_ls.core.text.patterns import escaped
from recall_ls.core.text.wording import counted, is_unicode, listed

_MEANINGS = {
    Kind.PATHS: "such a file is read or edited",
    Kind.COMMANDS: "a shell command contains this",
    Kind.ERRORS: "the output of a failed tool call, or a pasted error, contains this",
    Kind.WORDS: "the user or the assistant says this",
    Kind.GUARDS: "a shell command contains this; the command is stopped once, so that the memory is read first",
}
_MOST_NAMED = 5
_MOST_OFFERED = 1000
_LINE_KEY = re.compile(r"( *+)(\w*+)(:?)")
_QUOTED = r""""(?:[^"\\\r\n]|\\.)*+"|'[^'\r\n]*+'"""
_TOKEN = re.compile(rf"{_QUOTED}|#[^\r\n]*+|(?P<key>\w++):(?!\S)|(?P<open>[\"'])[^\r\n]*+|[\[\]{{}},]|[^\s\[\]{{}},]++")
_REST = re.compile(r"""[^\s"',\]}]*+""")


class TypedPath(NamedTuple):
    """A value of `paths` that the cursor is in."""

    span: Span
    before: str
    """What stands before the cursor, without quotes and backslashes."""
    quote: str


def describe_trigger(
    folder: Collection, file: MemoryFile, line: int, column: int, tree: ProjectTree
) -> Description | None:
    for field, (kind, text) in placed_triggers(folder, file):
        span = file.offsets.span(field.start, field.end)
        if span.line == line and span.start <= column < span.end:
            is_exception = kind is Kind.PATHS and text.startswith("!")
            facts = ["leaves these files out" if is_exception else f"this memory comes back when {_MEANINGS[kind]}"]
            if kind is Kind.GUARDS and file.path in tree.tracked:
                facts = ["stops no command, since git tracks this file"]
            if kind is Kind.PATHS and (names := tree.covered.get(pattern := text.removeprefix("!"))) is not None:
                none = "covers no file" + ("" if pattern in tree.unmatched else " that git lists")
                facts.append(f"covers {counted(len(names), 'file')}: {listed(names, _MOST_NAMED)}" if names else none)
            return Description(span, excerpt(text, 80), kind.value, "; ".join(facts))
    return None


def complete_kinds(folder: Collection, file: MemoryFile, line: int, column: int) -> list[Completion]:
    """On a line directly below the key."""
    above = split_lines(_up_to(folder, file, line, column))
    typed = _LINE_KEY.match(file.document.line(line)) if above[0] else None
    if not (typed and typed[1] and typed.start(2) <= column <= typed.end(2)):
        return []
    outer = [one for one in above[:-1] if one.strip() and not one.startswith(typed[1])]
    if not (outer and re.fullmatch(rf" *{KEY}:\s*(?:#.*)?", outer[-1], re.IGNORECASE)):
        return []
    present = {field.path[-1] for field in file.header.fields if KEY in field.path[-2:-1]} - {typed[2]}
    span, ending = Span(line, *typed.span(2)), "" if typed[3] else ": "
    return [
        Completion(Completes.KEY, kind, f"When {meaning}", span, kind + ending)
        for kind, meaning in _MEANINGS.items()
        if kind not in present
    ]


def typed_path(folder: Collection, file: MemoryFile, line: int, column: int) -> TypedPath | None:
    """It goes by the text alone, since a list that is being typed is seldom valid YAML."""
    source = _up_to(folder, file, line, column)
    tokens = list(_TOKEN.finditer(source))
    key = next((one for one in reversed(tokens) if one["key"]), None)
    if not (key and key["key"].lower() == Kind.PATHS) or any(one[0] in "]}" for one in tokens if one.end() > key.end()):
        return None
    last = tokens[-1]
    is_within = last.end() == len(source) and last[0] not in ("[", ",")
    if is_within and (last is key or last[0] == "-" or (last[0][0] in "#\"'" and not last["open"])):
        return None
    quote, value = last["open"] or "", last[0] * is_within
    opener = tokens[-1 - is_within]
    if opener[0] not in ("[", ",", "-") and (opener is not key or re.search("[\r\n]", source[key.end() :])):
        return None
    value = value.removeprefix(quote)
    value = value.removeprefix("!") if quote else value
    column = min(column, len(text := file.document.line(line)))
    rest = _REST.match(text, column)
    return TypedPath(Span(line, column - len(value), rest.end() if rest else column), value.replace("\\", ""), quote)


def complete_path(typed: TypedPath, files: Sequence[str]) -> Iterator[Completion]:
    """The files and folders in the folder that has been typed."""
    top = "/" * typed.before.startswith("/")
    parent = typed.before[len(top) : typed.before.rfind("/") + 1]
    inside = (name[len(parent) :].partition("/") for name in files if name.startswith(parent) and is_unicode(name))
    names = list(dict.fromkeys(parent + name + slash for name, slash, _ in inside))
    begun = typed.before[len(top) :].casefold()
    for name in sorted(names, key=lambda name: not name.casefold().startswith(begun))[:_MOST_OFFERED]:
        pattern = top + escaped(name)
        bare = quoted(pattern) if re.search(r"[\[\]{},]", pattern) else as_value(pattern)
        spelled = {'"': quoted(pattern)[1:-1], "'": pattern.replace("'", "''"), "": bare}[typed.quote]
        yield Completion(Completes.FILE, top + name, "", typed.span, spelled)


def _up_to(folder: Collection, file: MemoryFile, line: int, column: int) -> str:
    """The text from the line of the key `triggers` to a position below it. Empty for any other position."""
    frame = file.header.frame
    starts = line_starts(file.text[: frame.end]) if frame and folder.host.header and file.is_topic else []
    if line >= len(starts) - 1:
        return ""
    offset = starts[line] + min(column, len(file.document.line(line)))
    if (key := next((one for one in reversed(trigger_keys(file.header)) if one.key_start < offset), None)) is None:
        return ""
    indent = indent_of(file.text, key)
    source = file.text[key.key_start - indent : offset]
    return "" if re.search(rf"[\r\n] {{0,{indent}}}\w", source) else source
