"""The plugin as it is written for one assistant: the files in our package, made to start a given program."""

import json
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from recall_ls.core.assistants.assistant import text
from recall_ls.core.assistants.plugin import Plugin

_PACKAGED = Path(__file__).parents[2] / "plugin"
_ON_PATH = "recall"
"""The program in the packaged files, which also work as they are."""


def files_for(plugin: Plugin, program: Sequence[str], platform: str = sys.platform) -> dict[str, str]:
    """Each file's text, by its path in the plugin."""

    def starting(value: dict[str, Any]) -> dict[str, Any]:
        first, _, rest = value.get("command", "").partition(" ")
        if first != _ON_PATH or list(program) == [_ON_PATH]:
            return value
        if not rest:
            return value | {"command": program[0], "args": [*program[1:], *value["args"]]}
        if platform != "win32":
            return value | {"command": f"{shlex.join(program)} {rest}"}
        words = " ".join("'" + word.replace("'", "''") + "'" for word in program)
        return value | {"command": f"& {words} {rest}"} | ({"shell": "powershell"} if plugin.names_shell else {})

    values = {
        name: json.loads((_PACKAGED / source).read_bytes(), object_hook=starting)
        for name, source in plugin.files.items()
    }
    skills = {path.relative_to(_PACKAGED).as_posix(): path.read_text("utf-8") for path in _PACKAGED.glob("skills/*/*")}
    return {name: json.dumps(value, indent=2) + "\n" for name, value in values.items()} | skills


def program_in(folder: Path, plugin: Plugin) -> list[str]:
    """What an installed plugin starts. It is empty if the plugin is missing or damaged."""
    try:
        server = json.loads((folder / plugin.server_file).read_bytes())["mcpServers"]["recall"]
        return list(map(str, [server["command"], *server["args"][:-1]]))
    except (OSError, ValueError, LookupError, TypeError):
        return []


def version_in(folder: Path, plugin: Plugin) -> str | None:
    with suppress(OSError, ValueError):
        manifests = (json.loads((folder / name).read_bytes()) for name in plugin.files)
        return next(filter(None, (text(one, "version") for one in manifests)), None)
    return None


def holds(folder: Path, files: Mapping[str, str]) -> bool:
    """The layout of JSON does not count."""
    try:
        return all(_meaning(name, (folder / name).read_text("utf-8")) == _meaning(name, files[name]) for name in files)
    except (OSError, ValueError):
        return False


def replace(folder: Path, files: Mapping[str, str]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8", newline="\n")


def _meaning(name: str, content: str) -> object:
    return json.loads(content) if name.endswith(".json") else content
