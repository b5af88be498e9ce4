"""Where VS Code keeps the data of its extensions, and which workspace storage belongs to a folder."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from recall_ls.core.hosts.host import System

_PRODUCTS = "Code", "Code - Insiders"
_SERVERS = ".vscode-server/data", ".vscode-server-insiders/data"
_BASES = {"linux": ".config", "darwin": "Library/Application Support", "win32": "AppData/Roaming"}
_LABEL = "workspace.json"
"""It names what was opened. A remote server writes none."""
_WORKSPACE_FILE = ".code-workspace", _LABEL
"""How the names end of the files that list several folders. The second is for a workspace that was never saved."""

IN_HOME = [f"{data}/User" for data in (*(f"{base}/{one}" for base in _BASES.values() for one in _PRODUCTS), *_SERVERS)]


def user_folders(system: System) -> list[Path]:
    platform = system.platform if system.platform in _BASES else "linux"
    variable = {"linux": "XDG_CONFIG_HOME", "win32": "APPDATA"}.get(platform, "VSCODE_APPDATA")
    base = system.folder_in("VSCODE_APPDATA" if system.variable("VSCODE_APPDATA") else variable, _BASES[platform])
    found = [base / name for name in _PRODUCTS] if base else []
    if system.variable("VSCODE_PORTABLE") and (portable := system.folder_in("VSCODE_PORTABLE")):
        found.insert(0, portable / "user-data")
    found += [system.home / name for name in _SERVERS] if system.home else []
    return [folder / "User" for folder in found if system.is_folder(folder / "User")]


def storages_of(system: System, user: Path, places: list[Path], holding: list[str]) -> Iterator[Path]:
    """The storage of each workspace that has one of these folders, if it has one of the paths in `holding`."""
    top = user / "workspaceStorage"
    by_name = _by_name(system.read_labels(top, _LABEL), system.platform)
    for place in places:
        for name in (*by_name.get(_folded(place.name), ()), *by_name.get(None, ())):
            is_used = any(system.is_folder(top / name / path) for path in holding)
            if is_used and any(system.is_same(place, folder) for folder in folders_of(system, top / name)):
                yield top / name


def folders_of(system: System, storage: Path) -> list[Path]:
    """Those of the workspace that a storage is for."""
    opened = _opened(system.read(storage / _LABEL), system.platform)
    if not opened.endswith(_WORKSPACE_FILE):
        return [Path(opened)] if opened else []
    return [system.normal(Path(opened).parent / path) for path in _listed(system.read(Path(opened)), system.platform)]


@lru_cache(maxsize=8)
def _by_name(labels: tuple[tuple[str, str], ...], platform: str) -> dict[str | None, list[str]]:
    """The storages by the name of their folder. Those of workspaces with several folders are under None."""
    found: dict[str | None, list[str]] = {}
    for name, label in labels:
        if opened := _opened(label, platform):
            key = None if opened.endswith(_WORKSPACE_FILE) else _folded(opened.rpartition("/")[2])
            found.setdefault(key, []).append(name)
    return found


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def _opened(label: str, platform: str) -> str:
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        fields = json.loads(label)
        return _local_path(fields.get("folder") or fields["workspace"], platform)
    return ""


@lru_cache(maxsize=32)
def _listed(workspace: str, platform: str) -> list[str]:
    import json5

    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        paths = (one.get("path") or _local_path(one["uri"], platform) for one in json5.loads(workspace)["folders"])
        return [path for path in paths if isinstance(path, str) and path]
    return []


def _local_path(uri: str, platform: str) -> str:
    """Empty for what is on another machine."""
    scheme, server, path, *_ = urlsplit(uri)
    path = unquote(f"//{server}{path}" if server else path).rstrip("/") if scheme == "file" else ""
    return re.sub(r"^/(?=[A-Za-z]:)", "", path) if platform == "win32" else path
