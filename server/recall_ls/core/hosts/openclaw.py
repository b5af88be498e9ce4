"""OpenClaw: a workspace with notes that are loaded at the start, and daily notes that are searched."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.hosts.host import Host, Load, Location, Overflow, Part, System, Tuning
from recall_ls.core.text.lazy import lazy
from recall_ls.core.text.lines import count_line_ends
from recall_ls.core.text.measure import utf16_units

_LIMITS = {"bootstrapMaxChars": 20_000, "bootstrapTotalMaxChars": 60_000}
_USER_LIMIT = 4000
_PERSONAL = "users/*/USER.md"
"""Each is loaded for one person's sessions alone, after the shared `USER.md`, and either whole or not at all."""
_LOADED_IN_ORDER = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", _PERSONAL, "BOOTSTRAP.md", "MEMORY.md")

_MARKER = r"^[ \t]*<!--[ \t]*openclaw:dreaming:[a-z][a-z0-9-]*:{}[ \t]*-->"
_START, _END = _MARKER.format("start"), _MARKER.format("end")
_STAGING = lazy(
    rf"(?:^## \w+ Sleep\s*\n)?{_START}(?:(?>.*?(?={_START}|{_END}|\Z)){_END}|.*?(?={_START}|^##? |\Z))",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
"""A block with its heading. One that never closes ends with its section. No search passes the next marker."""


def _state(system: System) -> Path | None:
    home, profile = system.folder_in("OPENCLAW_HOME"), system.variable("OPENCLAW_PROFILE")
    name = ".openclaw" if profile.lower() in ("", "default") else f".openclaw-{profile}"
    return system.folder_in("OPENCLAW_STATE_DIR") if system.variable("OPENCLAW_STATE_DIR") else home and home / name


def _claims(system: System, folder: Path) -> bool:
    if system.variable("OPENCLAW_WORKSPACE_DIR"):
        return folder == system.folder_in("OPENCLAW_WORKSPACE_DIR")
    return folder.name.partition("-")[0] == "workspace" and folder.parent == _state(system)


def _tune(system: System, location: Location) -> Tuning:
    """Each file has a limit, and takes its share of a total that the files after it must make do with."""
    folder, limits = location.path, {}

    def size(file: Path) -> int:
        return utf16_units(system.read(file).rstrip())

    each, left = _configured(system, folder)
    for name in _LOADED_IN_ORDER:
        limit = limits[name] = min(each, left, _USER_LIMIT if name.endswith("USER.md") else each)
        if name == _PERSONAL:  # The files after it are measured for the person who leaves them the least.
            sizes = (size(folder / "users" / one / "USER.md") for one in system.names(folder / "users"))
            left -= max((one for one in sizes if one <= limit), default=0)
        elif name != "MEMORY.md":
            left -= min(limit, size(folder / name))
    return Tuning(limits=limits)


def _configured(system: System, folder: Path) -> tuple[int, ...]:
    """The limit for each file and for all: those of the agent with this workspace, or else the defaults."""
    state, named = _state(system), system.variable("OPENCLAW_CONFIG_PATH")
    config = system.folder_in("OPENCLAW_CONFIG_PATH") if named else state and state / "openclaw.json"
    values: dict[str, Any] = {}
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        agents = _parsed(system.read(config) if config else "")["agents"]
        values |= agents.get("defaults", {})
        own = next((agent for path, agent in _workspaces(system, agents) if system.is_same(folder, path)), {})
        values |= {key: value for key, value in own.items() if value is not None}
    given = {key: value for key, value in values.items() if isinstance(value, int | float) and 1 <= value < 2**31}
    return tuple(int(given.get(key, default)) for key, default in _LIMITS.items())


def _workspaces(system: System, agents: dict[str, Any]) -> Iterator[tuple[Path | None, dict[str, Any]]]:
    """Each agent's, with its settings. The default agent is the only one, or else the only one that is marked so."""
    state, home = _state(system), system.folder_in("OPENCLAW_HOME")

    def named_in(settings: dict[str, Any]) -> Path | None:
        path = (settings.get("workspace") or "").strip()
        return home / re.sub(r"^~(?:[/\\]|$)", "", path) if path and home else None

    by_id = agents.get("entries") or {agent.get("id", "main"): agent for agent in agents.get("list", ())}
    marked = [one for one in by_id if by_id[one].get("default") is True and agents.get("ownership") != "explicit"]
    common = named_in(agents.get("defaults", {}))
    for name, agent in by_id.items():
        if len(by_id) == 1 or marked == [name]:
            is_moved = system.variable("OPENCLAW_WORKSPACE_DIR")
            usual = common or (
                system.folder_in("OPENCLAW_WORKSPACE_DIR") if is_moved else state and state / "workspace"
            )
        else:
            usual = common / name.lower() if common else state and state / f"workspace-{name.lower()}"
        yield named_in(agent) or usual, agent


@lru_cache(maxsize=8)
def _parsed(config: str) -> Any:
    if "bootstrap" in config:
        import json5

        with suppress(ValueError, RecursionError):
            return json5.loads(config)
    return {}


def _load(name: str, text: str, tuning: Tuning) -> Load | None:
    """It keeps three quarters from the start and a quarter from the end, less the room for a note on the cut."""
    is_personal = name.startswith("users/")
    text, limit = text.rstrip(), tuning.limits.get(_PERSONAL if is_personal else name)
    if limit is None:
        return None
    if (size := utf16_units(text)) <= limit:
        return Load(size, limit, "characters")
    if is_personal:
        message = f"OpenClaw loads none of this file, since it has {size:,} characters. Shorten it to {limit:,}."
        return Load(size, limit, "characters", Overflow(0, message))
    head = tail = 0
    for _ in range(3):
        kept = f"…(truncated {name}: kept {head}+{tail} chars of {size})…"
        note = f"\n[...truncated, read {name} for full content...]\n{kept}\n"
        room = max(0, limit - len(note) - (head > 0) - (tail > 0))
        head, tail = room * 3 // 4, room // 4
    units = text.encode("utf-16-le", "replace")
    first, last = (count_line_ends(units[: 2 * at].decode("utf-16-le", "ignore")) for at in (head, size - tail - 1))
    message = (
        f"OpenClaw loads {limit:,} characters of this file, which has {size:,}, and drops the middle: "
        f"lines {first + 1} to {last + 1}. Move some of it into notes under memory/."
    )
    return Load(size, limit, "characters", Overflow(first, message, last))


HOST = Host(
    id="openclaw",
    label="OpenClaw",
    in_project=("",),
    signs=("SOUL.md", ".openclaw/workspace-state.json", "openclaw-workspace-state.json"),
    in_home=(".openclaw/workspace",),
    find=lambda system, start: (folder for folder in (start, *start.parents) if _claims(system, folder)),
    claims=_claims,
    tune=_tune,
    layout=(
        Part("MEMORY.md", Role.NOTES, Tier.WORKING),
        Part("USER.md", Role.NOTES, Tier.WORKING),
        Part(_PERSONAL, Role.NOTES, Tier.WORKING, is_recalled=False),
        Part("memory/dreaming/**/*.md", Role.LOG, Tier.DAILY, is_recalled=False),  # What the staging blocks hold.
        Part("memory/**/20*-*-*.md", Role.NOTES, Tier.DAILY),
        Part("memory/**/*.md", Role.TOPIC),
    ),
    base="memory",
    needs_lower_case_suffix=True,
    load=_load,
    staging=_STAGING,
)
