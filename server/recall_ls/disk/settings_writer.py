"""Sets or removes one key in the user's `config.toml`, and keeps every other byte."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content
from recall_ls.core.text.lines import split_lines
from recall_ls.disk.reader import CONFIG_LIMIT, read
from recall_ls.disk.removal import remove
from recall_ls.disk.settings_files import as_config
from recall_ls.disk.user_folders import settings_file
from recall_ls.disk.writer import Conflict, check_writable, write

Value = str | list[str] | None
"""None removes the key."""

_STRING = r"""(?s:\"{3}.*?\"{3}|'{3}.*?'{3}|"(?:[^"\\]|\\.)*"|'[^']*')"""
_VALUE = rf"{_STRING}|\[(?:{_STRING}|#[^\r\n]*|[^\]])*+\]|[^\s#,}}]+"
_LINE_START, _LINE_END = r"(?<![^\r\n])", r"(?:\r\n?|\n)"
_OPENING_COMMENT = r"(?:(?:#[^\r\n]*\r?\n)+\r?\n)?"


class SettingEdit(NamedTuple):
    path: Path
    before: str | None
    after: str | None
    """None if there is to be no file."""

    def make(self) -> None:
        if self.after == self.before:
            return
        try:
            if self.after is None:
                remove(self.path, (self.before or "").encode())
            else:
                write(self.path, self.before, self.after, limit=CONFIG_LIMIT)
        except Conflict:
            raise RecallError(f"{self.path} changed as it was being written. Try again.") from None


def plan_setting(key: str, value: Value) -> SettingEdit:
    """A key in a table is spelled `table.name`. It raises if the file cannot be read, or must change and cannot."""
    if (path := settings_file()) is None:
        raise RecallError("There is no home folder to keep your settings in. Set RECALL_CONFIG_DIR to a folder.")
    content = read(path, CONFIG_LIMIT)
    before, config = content and content.text, as_config(content or Content(), "user")
    if config.blocker:
        raise RecallError(f"{path}:{config.blocker.span.line + 1}: {config.blocker.message}")
    present = _settings(before or "")
    if present.get(key) == value:
        return SettingEdit(path, before, before)
    check_writable(path)
    wanted = {name: one for name, one in (present | {key: value}).items() if one is not None}
    for after in _candidates(before or "", key, value):
        with suppress(tomllib.TOMLDecodeError):
            if _settings(after) == wanted:
                is_needed = after or path.is_symlink() or path.stat().st_size != len((before or "").encode())
                return SettingEdit(path, before, after if is_needed else None)
    top = key.partition(".")[0]
    raise RecallError(f"`{key}` cannot be set in {path}. Take out what that has for `{top}`.")


def _settings(text: str) -> dict[str, Any]:
    """By their dotted keys."""
    found: dict[str, Any] = {}
    for key, value in tomllib.loads("\n".join(split_lines(text)), parse_float=str).items():
        is_table = isinstance(value, dict)
        found |= {f"{key.lower()}.{name}": one for name, one in value.items()} if is_table else {key.lower(): value}
    return found


def _candidates(text: str, key: str, value: Value) -> Iterator[str]:
    """The parser is the judge of which is right: a line that seems to set the key may be in a table or a string."""
    table, _, name = key.rpartition(".")
    in_table, named = (rf"""["']?{re.escape(one)}["']?[ \t]*""" for one in (table, name))
    assignment = rf"(?<![\w-])(?:{in_table}\.[ \t]*)?{named}=[ \t]*"
    spelled, end = json.dumps(value, ensure_ascii=False), found[0] if (found := re.search(_LINE_END, text)) else "\n"
    if value is None:
        whole = f"{assignment}(?:{_VALUE})"
        places = rf"{_LINE_START}[ \t]*{whole}[ \t]*{_LINE_END}", rf" ?{whole}[ \t]*,", rf",[ \t]*{whole}", whole
        edits = [(f"({place})", "") for place in (rf"{_LINE_END}{whole}\Z", *places)]
    else:
        edits = [(f"{assignment}({_VALUE})", spelled), (rf"\A{_OPENING_COMMENT}()", f"{key} = {spelled}{end}")]
        edits += [
            (rf"{_LINE_START}[ \t]*\[[ \t]*{in_table}\][^\r\n]*()", f"{end}{name} = {spelled}"),
            (rf"{in_table}=[ \t]*\{{()", f" {name} = {spelled},"),
            (rf"{in_table}=[ \t]*\{{()", f"{name} = {spelled}"),
        ]
    for pattern, new in edits:
        yield from (
            text[: one.start(1)] + new + text[one.end(1) :] for one in re.finditer(pattern, text, re.IGNORECASE)
        )
