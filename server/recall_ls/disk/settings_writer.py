"""Sets one key in the user's `config.toml`, and keeps every other byte."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content
from recall_ls.disk.reader import CONFIG_LIMIT, read
from recall_ls.disk.settings_files import as_config
from recall_ls.disk.user_folders import settings_file
from recall_ls.disk.writer import Conflict, check_writable, write

_VALUE = r"""\"{3}.*?\"{3}|'{3}.*?'{3}|"(?:[^"\\]|\\.)*"|'[^']*'|[^\s#]+"""
_OPENING_COMMENT = re.compile(r"(?:(?:#[^\r\n]*\r?\n)+\r?\n)?")


class SettingEdit(NamedTuple):
    path: Path
    before: str | None
    after: str

    def make(self) -> None:
        try:
            if self.after != self.before:
                write(self.path, self.before, self.after, limit=CONFIG_LIMIT)
        except Conflict:
            raise RecallError(f"{self.path} changed as it was being written. Try again.") from None


def plan_setting(key: str, value: str) -> SettingEdit:
    """It raises if the file cannot be read or written."""
    if (path := settings_file()) is None:
        raise RecallError("There is no home folder to keep your settings in. Set RECALL_CONFIG_DIR to a folder.")
    content = read(path, CONFIG_LIMIT)
    before, config = content and content.text, as_config(content or Content(), "user")
    if config.blocker:
        raise RecallError(f"{path}:{config.blocker.span.line + 1}: {config.blocker.message}")
    if before and config.values.get(key) == value:
        return SettingEdit(path, before, before)
    check_writable(path)
    for after in _candidates(before or "", key, json.dumps(value, ensure_ascii=False)):
        if as_config(Content(after), "user").values == {**config.values, key: value}:
            return SettingEdit(path, before, after)
    raise RecallError(f"`{key}` cannot be set in {path}. Take out what that has for `{key}`.")


def _candidates(text: str, key: str, value: str) -> Iterator[str]:
    """The parser is the judge of which is right: a line that seems to set the key may be in a table or a string."""
    for found in re.finditer(rf"""(?is)(?<![^\r\n])[ \t]*["']?{key}["']?[ \t]*=[ \t]*({_VALUE})""", text):
        yield text[: found.start(1)] + value + text[found.end(1) :]
    top, end = _OPENING_COMMENT.match(text), re.search(r"\r\n?|\n", text)
    at = top.end() if top else 0
    yield f"{text[:at]}{key} = {value}{end[0] if end else chr(10)}{text[at:]}"
