"""Tells that an event needs no answer. It runs after each of an assistant's writes, so it imports next to nothing."""

# pathlib takes longer to import than all of this takes to run.
# ruff: noqa: PTH110, PTH111, PTH118, PTH120, PTH123

import os
import re

from recall_ls.core.hosts import signs

_WRITE_EVENTS = ("PostToolUse", "AfterTool")
_PATCHED_FILE = r"(?m)^\*\*\* (?:Add File|Update File|Move to): ([^\r\n]+)"
"""Both repeat the assistants' dialects, which take too long to import. A test holds them to those."""


def is_idle(event: dict[str, object]) -> bool:
    """Whether it is a tool's call that can have written no memory in any of the usual places."""
    if event.get("hook_event_name") not in _WRITE_EVENTS:
        return False
    given = event.get("tool_input")
    if not isinstance(given, dict):
        return True
    patch = given.get("command")
    paths = [given.get("file_path"), *(re.findall(_PATCHED_FILE, patch) if isinstance(patch, str) else ())]
    folder = str(event.get("cwd") or "")
    return not any(_may_be_memory(os.path.join(folder, path)) for path in paths if isinstance(path, str))


def _may_be_memory(path: str) -> bool:
    if not signs.has_memory_suffix(path) or "\0" in path:
        return False
    target = os.path.realpath(path)
    return signs.has_memory_name(path) or signs.has_memory_name(target) or _is_below_index(target) or _is_moved()


def _is_below_index(path: str) -> bool:
    folder = os.path.dirname(path)
    return folder != path and (os.path.exists(os.path.join(folder, signs.INDEX)) or _is_below_index(folder))


def _is_moved() -> bool:
    variable, default, name, key = signs.MOVED_BY
    if _holds(os.path.join(os.path.expanduser(os.environ.get(variable) or default), name), key):
        return True
    if _holds(os.path.join(os.environ.get("CLAUDE_PROJECT_DIR", ""), ".claude", "settings.local.json"), key):
        return True
    from recall_ls.disk.user_folders import settings_file

    return _holds(str(settings_file() or ""), b"memories")


def _holds(path: str, key: bytes) -> bool:
    try:
        with open(path, "rb") as file:
            return key in file.read()
    except OSError:
        return False
