"""The values that describe our plugin in an assistant. `plugins.py` has them for each assistant."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.assistants.assistant import field, text
from recall_ls.core.hosts.host import System

PLUGIN_ID = "recall@recall-ls"
MARKETPLACE = "recall-ls"

Reader = Callable[[str], object]
"""Parses a file in the assistant's folder. One that does not exist is None."""


class Fault(NamedTuple):
    problem: str
    remedy: str


class Installation(NamedTuple):
    source: Path | None = None
    """The folder that the plugin was installed from."""
    copy: Path | None = None
    """The folder that the assistant runs it from. None if it is not installed."""
    removal: tuple[str, ...] = ()
    """The commands that take out all that the assistant has of it."""
    obstacles: tuple[Fault, ...] = ()
    """Why its hooks would not run. These are the user's choices, so we leave them to the user."""


class Plugin(NamedTuple):
    """Each command is the arguments of `program`, with `{}` for the plugin's folder."""

    label: str
    program: str
    oldest: tuple[int, ...]
    """The oldest version that the plugin has been tried in."""
    moved_by: str
    folder: Callable[[System], Path | None]
    """Where the assistant keeps its settings. The variable `moved_by` moves it."""
    settings: tuple[str, ...]
    """The files there that must parse, and that may hold hook lines of the user's own."""
    written: tuple[str, ...]
    """The files there that its commands write."""
    files: Mapping[str, str]
    """The plugin's JSON files, each with its source in our package. The first declares the MCP server."""
    find: Callable[[System, Path, Reader, Path], Installation]
    """From the assistant's folder and its files, for a session in the given folder."""
    install: tuple[str, ...]
    refresh: tuple[str, ...] = ()
    """Run after the plugin's folder has changed, if the assistant keeps a copy of it."""
    allows_comments: bool = False
    names_shell: bool = False
    """Whether a hook must ask for PowerShell on Windows. Otherwise it gets that anyway."""
    after_install: str = ""
    """What the user has to know once the hooks are new."""

    @property
    def server_file(self) -> str:
        return next(iter(self.files))


def unchanged(*names: str) -> dict[str, str]:
    return {name: name for name in names}


def path_in(value: object, *keys: str) -> Path | None:
    return Path(found) if (found := text(value, *keys)) and "\0" not in found else None


def extension(program: str, folder: Path, read: Reader, start: Path, *obstacles: Fault) -> Installation:
    """Gemini CLI and Qwen Code link an extension. Of its rules for folders, the last that covers `start` counts."""
    if (record := read(f"extensions/recall/.{program}-extension-install.json")) is None:
        return Installation(obstacles=obstacles)
    source, rules = (
        path_in(record, "source"),
        field(read("extensions/extension-enablement.json"), "recall", "overrides"),
    )
    here = f"/{start.as_posix().strip('/')}/"
    covering = [one for one in map(str, rules if isinstance(rules, list) else ()) if here.startswith(one.strip("!*"))]
    if covering and covering[-1].startswith("!"):
        obstacles += (Fault("The extension is disabled here.", f"Run `{program} extensions enable recall`."),)
    copy = source if text(record, "type") == "link" else folder / "extensions/recall"
    return Installation(source, copy, ("extensions uninstall recall",), obstacles)


def hooks_off(file: Path, key: str, is_off: bool) -> tuple[Fault, ...]:
    return (Fault(f"`{key}` in {file} turns all hooks off.", "Remove that setting."),) * is_off
