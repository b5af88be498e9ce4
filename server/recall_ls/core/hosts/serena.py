"""Serena: plain files that are chosen by name, and that refer to each other as `mem:auth/login`."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from recall_ls.core.findings import Severity
from recall_ls.core.hosts.host import Host, Location, Part, System, Tuning
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.memory.file import Role

_IGNORED = "ignored_memory_patterns"


def _in_home(system: System, name: str) -> Path | None:
    home = system.folder_in("SERENA_HOME", ".serena")
    return home and home / name


def _find(system: System, start: Path) -> list[Path]:
    project = system.git_top(start) or start
    moved = str(_settings(system, _in_home(system, "serena_config.yml")).get("project_serena_folder_location", ""))
    moved = moved.replace("$projectDir", str(project)).replace("$projectFolderName", project.name)
    folders = system.normal(Path(moved, "memories")), _in_home(system, "memories/global")
    return [folder for folder in folders if folder and folder.is_absolute() and system.is_folder(folder)]


def _claims(system: System, folder: Path) -> bool:
    is_moved = folder.name == "memories" and system.exists(folder.parent / "project.yml")
    return is_moved or folder == _in_home(system, "memories/global")


def _tune(system: System, location: Location) -> Tuning:
    folder, shared = location.path, _in_home(system, "memories/global")
    roots = {"global/": shared} if shared else {}
    patterns = _patterns(_settings(system, _in_home(system, "serena_config.yml")))
    if folder == shared:  # Its other references are to whichever project is open.
        return Tuning(tuple(one.removeprefix("global/") for one in patterns if one.startswith("global/")), roots=roots)
    own = _settings(system, folder.parent / "project.yml") | _settings(system, folder.parent / "project.local.yml")
    return Tuning((*patterns, *_patterns(own)), roots=roots | {"": folder})


def _patterns(settings: dict[str, Any]) -> list[str]:
    usable = []
    for pattern in settings[_IGNORED] if isinstance(settings.get(_IGNORED), list) else ():
        with suppress(re.error, TypeError):
            usable.append(re.compile(pattern).pattern)
    return usable


def _settings(system: System, file: Path | None) -> dict[str, Any]:
    return _parsed(text) if file and (text := system.read(file)) else {}


@lru_cache(maxsize=8)
def _parsed(text: str) -> dict[str, Any]:
    import yaml

    with suppress(yaml.YAMLError, ValueError, RecursionError):
        if isinstance(settings := yaml.safe_load(text), dict):
            return settings
    return {}


HOST = Host(
    id="serena",
    label="Serena",
    in_project=(".serena/memories",),
    in_home=(".serena/memories/global",),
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
