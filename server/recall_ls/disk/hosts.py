"""Where Claude Code and Clacky keep their memory. Git is never run: its files say all that is needed."""

import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from recall_ls.core.topics.folder import Host, is_index_name
from recall_ls.disk.listing import absolute, home_folder, real

_IN_PROJECT = Path(".claude", "memory")
_KEY_LENGTH = 200
"""Claude Code cuts a longer key here, and appends a hash that differs between its builds."""
_NOT_IN_KEY = re.compile(r"[^A-Za-z0-9]")
_FOLDER_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_MAX_SETTINGS_BYTES = 1024 * 1024


class TopicLocation(NamedTuple):
    path: Path
    host: Host


def default_folders(project: Path) -> list[TopicLocation]:
    """Everywhere to look from this folder of a project, existing or not. Claude Code's own folder comes first."""
    project = real(project)
    checkout = git_top(project)
    tops = [_main_checkout(checkout), checkout] if checkout else [_top_outside_git(project)]
    below = [folder for folder in (*reversed(project.parents), project) if folder.is_relative_to(tops[-1])]
    in_project = [folder / _IN_PROJECT for folder in below if folder == tops[-1] or _is_folder(folder / _IN_PROJECT)]
    paths = [*_own_folders(tops), *in_project]
    locations = [TopicLocation(path, Host.CLAUDE_CODE) for path in paths]
    if clacky := _clacky():
        locations.append(TopicLocation(clacky, Host.CLACKY))
    unique: dict[Path, TopicLocation] = {}
    for location in locations:
        unique.setdefault(real(location.path), location)
    return list(unique.values())


def git_top(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def given_folder(path: Path) -> TopicLocation:
    """A folder that the user named. It is Claude Code's when it holds an index."""
    path = absolute(path)
    has_index = any(is_index_name(name) for name in _names_in(path))
    return TopicLocation(path, Host.CLAUDE_CODE if has_index else Host.CLACKY)


def folder_of(file: Path) -> TopicLocation | None:
    """The topic folder, of any project, that `file` is or lies in."""
    clacky = _clacky()
    configured = _configured_folder()
    for folder in (file, *file.parents):
        if is_claude_codes(folder) or (configured and _is_same(folder, configured)):
            return TopicLocation(folder, Host.CLAUDE_CODE)
        if folder in (file, file.parent) and (folder.parts[-2:] == (".clacky", "memories") or _is_same(folder, clacky)):
            return TopicLocation(folder, Host.CLACKY)
    return None


def is_claude_codes(folder: Path) -> bool:
    """Whether a folder is at one of the places where Claude Code's memory is by default."""
    if folder.name != _IN_PROJECT.name:
        return False
    above = folder.parent.parent
    by_name = folder.parts[-2:] == _IN_PROJECT.parts or above.parts[-2:] == (".claude", "projects")
    return by_name or _is_same(above, _in_config("projects"))


def project_of(location: TopicLocation) -> Path | None:
    """The project that a topic folder lies in, if it does."""
    return location.path.parent.parent if location.path.parts[-2:] == _IN_PROJECT.parts else None


def project_key(folder: Path) -> str:
    """Claude Code's name for a project. It counts in UTF-16, so an emoji makes two dashes."""
    return _NOT_IN_KEY.sub(lambda match: "--" if ord(match[0]) > 0xFFFF else "-", normalize("NFC", str(folder)))


def _own_folders(tops: list[Path]) -> Iterator[Path]:
    projects = _in_config("projects")
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    if configured := _configured_folder():
        yield configured
    elif projects is None:
        return
    elif os.environ.get("CLAUDE_CONFIG_DIR") and _FOLDER_NAME.fullmatch(name):
        yield projects / name / "memory"
    else:
        for key in map(project_key, tops):
            cut = key[:_KEY_LENGTH]
            matches = [name for name in _names_in(projects) if name.startswith(cut)] if key != cut else []
            yield from (projects / name / "memory" for name in matches or [cut])


def _top_outside_git(project: Path) -> Path:
    """Nothing marks the top, so it is the nearest folder that has memory. Home and its parents are no project."""
    home, projects = real(home_folder() or Path(project.anchor)), _in_config("projects")
    for folder in (project, *project.parents):
        if home.is_relative_to(folder):
            break
        if _is_folder(folder / _IN_PROJECT) or (projects and _is_folder(projects / project_key(folder) / "memory")):
            return folder
    return project


def _main_checkout(checkout: Path) -> Path:
    """The checkout that a linked worktree belongs to. Any other checkout, a submodule included, is its own."""
    pointer = _read(checkout / ".git")
    if not pointer.startswith("gitdir:"):
        return checkout
    git_folder = checkout / pointer.removeprefix("gitdir:").strip()
    common = _read(git_folder / "commondir").strip()
    # The repository must name this worktree in turn, or an unpacked `.git` file could claim any project's memory.
    if not common or not _is_same(git_folder / _read(git_folder / "gitdir").strip(), checkout / ".git"):
        return checkout
    shared = real(git_folder / common)
    return shared.parent if shared.name == ".git" else shared


def _in_config(name: str) -> Path | None:
    configured = os.environ.get("CLAUDE_CONFIG_DIR")
    return absolute(configured) / name if configured else _in_home(".claude", name)


def _clacky() -> Path | None:
    return _in_home(".clacky", "memories")


def _in_home(*names: str) -> Path | None:
    home = home_folder()
    return home and home.joinpath(*names)


def _configured_folder() -> Path | None:
    """`autoMemoryDirectory`, from the policy's settings or else the user's. A project's own are not trusted."""
    policy = policy_folder()
    drop_ins = [name for name in _names_in(policy / "managed-settings.d") if name.endswith(".json") and name[0] != "."]
    files = [policy / "managed-settings.d" / name for name in reversed(drop_ins)]
    for file in filter(None, (*files, policy / "managed-settings.json", _in_config("settings.json"))):
        try:
            value = json.loads(_read(file))["autoMemoryDirectory"]
        except (ValueError, KeyError, TypeError, RecursionError):
            continue
        if isinstance(value, str) and "\0" not in value:
            home = home_folder()
            path = home / value[2:] if home and value.startswith(("~/", "~\\")) else Path(value)
            path = Path(os.path.normpath(path))
            if path.is_absolute() and not (home or Path(path.anchor)).is_relative_to(path):
                return path
    return None


def policy_folder() -> Path:
    """Where an administrator puts Claude Code's managed settings."""
    folders = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
    return Path(folders.get(sys.platform, "/etc/claude-code"))


def _read(file: Path) -> str:
    """A small text file, or nothing."""
    try:
        if not file.is_file():
            return ""
        with file.open("rb") as stream:
            return stream.read(_MAX_SETTINGS_BYTES).decode("utf-8-sig", "surrogateescape")
    except (OSError, ValueError):
        return ""


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(path.name for path in folder.iterdir())
    except (OSError, ValueError):
        return []


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (`Path.is_dir` raises where permission is lacking)


def _is_same(one: Path, other: Path | None) -> bool:
    try:
        return other is not None and (one == other or one.samefile(other))
    except (OSError, ValueError):
        return False
