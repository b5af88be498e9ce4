"""Gemini CLI's private folder: an index of short facts that is loaded whole, and notes that only it leads to."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.findings import Severity
from recall_ls.core.hosts.checkouts import places_of_work
from recall_ls.core.hosts.host import Host, Load, Location, Overflow, Owner, Part, System, Tuning
from recall_ls.core.hosts.imports import with_imports
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.text.lines import count_line_ends

_INDEX = "MEMORY.md"
_LEGACY = "GEMINI.md"
"""Older versions saved facts in it. It is loaded only while there is no index."""
_SLUG = re.compile(r"[a-z0-9-]+")


def _state(system: System) -> Path | None:
    home = system.folder_in("GEMINI_CLI_HOME")
    return home and home / (".cache/.gemini" if system.variable("SANDBOX") == "sandbox-exec" else ".gemini")


def _own(system: System, start: Path) -> Path | None:
    """Each folder that it is started in has a slug of its own, even a subfolder or a worktree."""
    state, key = _state(system), str(start).lower() if system.platform == "win32" else str(start)
    if state is None or (slug := _slugs(system.read(state / "projects.json")).get(key)) is None:
        return None
    folder = state / "tmp" / slug / "memory"
    return folder if _marked(system, folder) in ("", key) else None


@lru_cache(maxsize=2)
def _slugs(registry: str) -> dict[str, str]:
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {path: slug for path, slug in json.loads(registry)["projects"].items() if _SLUG.fullmatch(slug)}
    return {}


def _marked(system: System, folder: Path) -> str:
    """The project that has claimed a slug. This outranks the registry."""
    return system.read(folder.parent / ".project_root").strip()


def _find(system: System, start: Path) -> Iterator[Path]:
    return filter(None, (_own(system, place) for place in places_of_work(system, start)))


def _of_all_projects(system: System) -> list[Path]:
    state = _state(system)
    return [state / "tmp" / slug / "memory" for slug in system.names(state / "tmp")] if state else []


def _project_for(system: System, folder: Path) -> Owner:
    slugs = _slugs(system.read(folder.parent.parent.parent / "projects.json"))
    path = Path(_marked(system, folder) or next((one for one in slugs if slugs[one] == folder.parent.name), ""))
    return Owner.at(system, path if path.is_absolute() else None)


def indexes(system: System, start: Path) -> list[Path]:
    """What a session in this folder starts with."""
    folder = _own(system, start)
    return _loaded(system, folder) if folder else []


def _loaded(system: System, folder: Path) -> list[Path]:
    return with_imports(system, [folder / (_INDEX if system.exists(folder / _INDEX) else _LEGACY)])


def _tune(system: System, location: Location) -> Tuning:
    if not system.exists(legacy := location.path / _LEGACY):
        return Tuning()
    return Tuning(limits={} if legacy in _loaded(system, location.path) else {_LEGACY: 0}, new_index=f"@{_LEGACY}\n\n")


def _load(name: str, text: str, tuning: Tuning) -> Load | None:
    if name not in tuning.limits or not text.strip():
        return None
    message = f"Gemini CLI loads {_INDEX} in place of this file. To load both, add the line `@{_LEGACY}` to {_INDEX}."
    return Load(count_line_ends(text.rstrip()) + 1, 0, "lines", Overflow(0, message))


HOST = Host(
    id="gemini-cli",
    label="Gemini CLI",
    order=10,
    in_home=(".gemini/tmp/*/memory",),
    signs_in_home=(f".gemini/tmp/*/memory/{_INDEX}",),
    find=_find,
    tune=_tune,
    of_all_projects=_of_all_projects,
    project_for=_project_for,
    layout=(
        Part(_INDEX, Role.INDEX),
        Part(_LEGACY, Role.NOTES, Tier.WORKING),
        Part("skills/**/*.md", Role.GENERATED),  # Proposals that the user has yet to accept.
        Part("**/README.md", Role.EXTRA),
        Part("**/*.md", Role.TOPIC),
    ),
    index=_INDEX,
    links={Syntax.PATH: Severity.WARNING},
    load=_load,
)
