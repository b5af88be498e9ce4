"""Copilot in VS Code: plain files for the user, which are loaded, and for each workspace, which are only named."""

from collections.abc import Iterator
from pathlib import Path

from recall_ls.core.files.kinds import Role
from recall_ls.core.findings import Severity
from recall_ls.core.hosts import vscode
from recall_ls.core.hosts.checkouts import places_of_work
from recall_ls.core.hosts.host import Host, Load, Location, Overflow, Owner, Part, System, Tuning
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.text.lines import count_line_ends
from recall_ls.core.text.wording import counted

_MEMORIES = [f"{extension}/memory-tool/memories" for extension in ("GitHub.copilot-chat", "github.copilot-chat")]
"""VS Code spells the extension in the first way in a workspace's storage, and in the second in the global one."""
_OF_USER = [f"globalStorage/{path}" for path in reversed(_MEMORIES)]
_OF_WORKSPACE = [f"{path}/repo" for path in _MEMORIES]
"""The folders beside it are the scratch space of single chats."""
_MOST_LINES = 200


def _first(system: System, top: Path, spellings: list[str]) -> list[Path]:
    return [top / path for path in spellings if system.is_folder(top / path)][:1]


def _find(system: System, start: Path) -> Iterator[Path]:
    for user in vscode.user_folders(system):
        for storage in vscode.storages_of(system, user, places_of_work(system, start), _OF_WORKSPACE):
            yield from _first(system, storage, _OF_WORKSPACE)
        yield from _first(system, user, _OF_USER)


def _of_all_projects(system: System) -> Iterator[Path]:
    for top in (user / "workspaceStorage" for user in vscode.user_folders(system)):
        yield from (folder for name in system.names(top) for folder in _first(system, top / name, _OF_WORKSPACE))


def _project_for(system: System, folder: Path) -> Owner:
    opened = [] if _is_users(folder) else vscode.folders_of(system, folder.parents[3])
    return Owner.at(system, next(filter(system.is_folder, opened), opened[0] if opened else None))


def _is_users(folder: Path) -> bool:
    return folder.name == "memories"


def _tune(system: System, location: Location) -> Tuning:
    """The files at the top are joined in the order of their names, each below a heading. Links are passed over."""
    folder, left, limits = system.real(location.path), _MOST_LINES, {}
    names = system.names(location.path) if _is_users(location.path) else []
    for name in sorted(names, key=str.upper) if system.platform == "win32" else names:
        if name[0] != "." and not system.is_folder(file := folder / name) and system.real(file) == file:
            limits[name] = max(0, left - 1)
            left -= system.read(file).count("\n") + 2  # The empty line after a last line end counts too.
    return Tuning(limits=limits)


def _load(name: str, text: str, tuning: Tuning) -> Load | None:
    if (limit := tuning.limits.get(name)) is None:
        return None
    lines = text.rstrip().split("\n") if text.strip() else []
    if len(lines) <= limit:
        return Load(len(lines), limit, "lines")
    lost = f"From here on it loses {counted(len(lines) - limit, 'line')}" if limit else "This file comes after those"
    message = (
        f"Copilot joins the files of the user's memory, each below a heading, and loads the first {_MOST_LINES} lines "
        f"in all. {lost}. Shorten {'this file or ' * bool(limit)}the files whose names come before it."
    )
    first_lost = count_line_ends("".join(f"{line}\n" for line in lines[:limit]))
    return Load(len(lines), limit, "lines", Overflow(first_lost, message))


HOST = Host(
    id="copilot",
    label="Copilot",
    order=11,
    signs_in_home=tuple(
        f"{user}/{path}/*"
        for user in vscode.IN_HOME
        for path in (_OF_USER[0], f"workspaceStorage/*/{_OF_WORKSPACE[0]}")
    ),
    find=_find,
    claims=lambda system, folder: folder.as_posix().endswith((*_OF_USER, *_OF_WORKSPACE)),
    tune=_tune,
    name=lambda folder: "user" if _is_users(folder) else "repository",
    of_all_projects=_of_all_projects,
    project_for=_project_for,
    is_global=_is_users,
    layout=(Part("**/*.md", Role.TOPIC),),
    links={Syntax.PATH: Severity.INFORMATION},
    load=_load,
)
