"""Serena: plain files that are chosen by name, and that refer to each other as `mem:auth/login`."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from recall_ls.core.files.kinds import Role
from recall_ls.core.findings import Severity
from recall_ls.core.hosts.host import Host, Location, Part, System, Tuning
from recall_ls.core.markdown.links import Syntax


def _in_home(system: System, name: str) -> Path | None:
    home = system.folder_in("SERENA_HOME", ".serena")
    return home and home / name


def _top(system: System, start: Path) -> Path | None:
    signs = ".serena/project.yml", ".git"
    return next((up for up in (start, *start.parents) if any(system.exists(up / sign) for sign in signs)), None)


def _data_folder(system: System, project: Path) -> Path:
    """What holds a project's settings and memories."""
    moved = str(_settings(system, _in_home(system, "serena_config.yml")).get("project_serena_folder_location", ""))
    folder = Path(moved.replace("$projectDir", str(project)).replace("$projectFolderName", project.name))
    return system.normal(folder) if folder.is_absolute() and system.is_folder(folder) else project / ".serena"


def _find(system: System, start: Path) -> list[Path]:
    folders = _data_folder(system, _top(system, start) or start) / "memories", _in_home(system, "memories/global")
    return [folder for folder in folders if folder and system.is_folder(folder)]


def _claims(system: System, folder: Path) -> bool:
    is_moved = folder.name == "memories" and system.exists(folder.parent / "project.yml")
    return is_moved or folder == _in_home(system, "memories/global")


def _tune(system: System, location: Location) -> Tuning:
    """The user's patterns and the project's add up, and all of them apply to the global memories too."""
    folder, shared = location.path, _in_home(system, "memories/global")
    is_global = location.is_shared
    data = (location.project and _data_folder(system, location.project)) if is_global else folder.parent
    users = _settings(system, _in_home(system, "serena_config.yml"))
    own = _settings(system, data / "project.yml") | _settings(system, data / "project.local.yml") if data else {}
    ignored = _patterns("ignored_memory_patterns", users, own)
    # It writes no ignored memory either.
    read_only = ignored + _patterns("read_only_memory_patterns", users, own)
    read_only += () if users.get("edit_global_memories", True) else ("global/.*",)
    # A global memory's other references are to whichever project is open.
    roots = ({"global/": shared} if shared else {}) | ({} if is_global else {"": folder})
    return Tuning(ignored, read_only, prefix="global/" if is_global else "", roots=roots)


def _patterns(key: str, *settings: dict[str, Any]) -> tuple[str, ...]:
    listed = (pattern for one in settings if isinstance(one.get(key), list) for pattern in one[key])
    return tuple(pattern for pattern in listed if isinstance(pattern, str) and _compiles(pattern))


def _compiles(pattern: str) -> bool:
    with suppress(re.error, ValueError, OverflowError, RecursionError):
        return bool(re.compile(pattern))
    return False


def _settings(system: System, file: Path | None) -> dict[str, Any]:
    return _parsed(text) if file and (text := system.read(file)) else {}


@lru_cache(maxsize=8)
def _parsed(text: str) -> dict[str, Any]:
    import yaml

    with suppress(Exception):  # A value that does not fit its tag, as in `!!bool x`, raises all kinds.
        if isinstance(settings := yaml.safe_load(text), dict):
            return settings
    return {}


HOST = Host(
    id="serena",
    label="Serena",
    in_project=(".serena/memories",),
    in_home=(".serena/memories/global",),
    top=_top,
    find=_find,
    claims=_claims,
    tune=_tune,
    name=lambda folder: "global" if folder.name == "global" else "",
    is_global=lambda folder: folder.name == "global",
    # Serena seeds the first with references that are examples, and its own check skips it too.
    layout=(Part("memory_maintenance.md", Role.EXTRA), Part("**/*.md", Role.TOPIC)),
    links={Syntax.REFERENCE: Severity.WARNING, Syntax.PATH: Severity.INFORMATION},
    reference="mem:",
    needs_lower_case_suffix=True,
    reads_hidden_folders=True,
)
