"""OpenClaw: a workspace with notes that are loaded at the start, and daily notes that are searched."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from recall_ls.core.hosts.host import Host, Load, Location, Overflow, Part, System, Tuning
from recall_ls.core.memory.file import Role, Tier
from recall_ls.core.text.lines import count_line_ends
from recall_ls.core.text.measure import utf16_units

_LOADED_IN_ORDER = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md")
_LIMITS = {"bootstrapMaxChars": 20_000, "bootstrapTotalMaxChars": 60_000}
_USER_LIMIT = 4000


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
    folder = location.path
    state, named = _state(system), system.variable("OPENCLAW_CONFIG_PATH")
    config = system.folder_in("OPENCLAW_CONFIG_PATH") if named else state and state / "openclaw.json"
    each, left = _configured(system.read(config) if config else "", folder.name)
    limits = {}
    for name in _LOADED_IN_ORDER:
        limits[name] = min(each, left, _USER_LIMIT if name == "USER.md" else each)
        left -= min(limits[name], utf16_units(system.read(folder / name).rstrip())) if name != "MEMORY.md" else 0
    return Tuning(limits=limits)


@lru_cache(maxsize=8)
def _configured(config: str, workspace: str) -> tuple[int, ...]:
    """The limit for each file and for all: those of the agent with this workspace, or else the defaults."""
    values: dict[str, Any] = {}
    if "bootstrap" in config:
        import json5

        with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
            agents = json5.loads(config)["agents"]
            values |= agents.get("defaults", {})
            for agent in agents.get("entries", {}).values() or agents.get("list", ()):
                values |= agent if Path(agent.get("workspace", "")).name == workspace else {}
    given = {key: value for key, value in values.items() if isinstance(value, int | float) and 1 <= value < 2**31}
    return tuple(int(given.get(key, default)) for key, default in _LIMITS.items())


def _load(name: str, text: str, tuning: Tuning) -> Load | None:
    """It keeps three quarters from the start and a quarter from the end, less the room for a note on the cut."""
    text, limit = text.rstrip(), tuning.limits.get(name)
    if limit is None:
        return None
    if (size := utf16_units(text)) <= limit:
        return Load(size, limit, "characters")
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
    return Load(size, limit, "characters", Overflow(first, message))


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
        Part("memory/dreaming/**/*.md", Role.LOG, Tier.DAILY),  # Its own digests of the daily notes.
        Part("memory/**/20*-*-*.md", Role.NOTES, Tier.DAILY),
        Part("memory/**/*.md", Role.TOPIC),
    ),
    base="memory",
    needs_lower_case_suffix=True,
    load=_load,
)
