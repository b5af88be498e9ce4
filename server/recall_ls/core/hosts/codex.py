"""Codex: one folder for all projects, which an agent of its own rewrites. Only the summary is loaded."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.hosts.checkouts import checkouts, places_of_work
from recall_ls.core.hosts.host import Host, Load, Location, Overflow, Part, SwitchedOff, System, Tuning
from recall_ls.core.text.lazy import lazy
from recall_ls.core.text.lines import count_line_ends, split_lines

_SUMMARY, _HANDBOOK = "memory_summary.md", "MEMORY.md"
_MOST_BYTES = 10_000
"""Its limit is 2,500 tokens, and it counts four bytes as one."""

_BOOKKEEPING = lazy(r"\Av1\s*$|^### rollout_summary_files\b.*?(?=^#|\Z)", re.DOTALL | re.MULTILINE)
_HEADING = lazy(r"#+ ")
_ROUTING = lazy(r"### keywords\s*$|scope:|applies_to:")
_ABSOLUTE = lazy(r"(?<![\w./*>-])(?:~|[a-z]:)?/[\w.]")
_END = r"(?=\.?\s*$|[,;:`'\")*]|\s+(?:[(+&|—-]|(?:and|or|plus|with|family|cwd)\b))"
"""Of a path in prose. A space alone does not end one."""


# Where it is, and whether it is on


def _folder(system: System) -> Path | None:
    home = system.folder_in("CODEX_HOME", ".codex")
    return home and home / "memories"


def _find(system: System, start: Path) -> list[Path]:
    """Some versions make the folder even while the feature is off."""
    folder = _folder(system)
    return (
        [folder] if folder and any(system.exists(folder / one) for one in (_SUMMARY, _HANDBOOK, "extensions")) else []
    )


def _claims(system: System, folder: Path) -> bool:
    is_copy = folder.parts[-2:] == (".codex", "memories") and system.exists(folder / _SUMMARY)
    return is_copy or system.is_same(folder, _folder(system))


def _notes(system: System, start: Path) -> Iterator[str]:
    for folder in _find(system, start):
        if cause := _why_off(system, folder.parent / "config.toml", start):
            yield SwitchedOff(f"Codex does not load {folder}, so it is sent none of it: {cause}.")


def _why_off(system: System, users: Path, start: Path) -> str:
    """The feature is off unless it is set: `codex features disable` removes the line."""
    places, projects = places_of_work(system, start), _table(system, users, "projects")
    trust = (one.get("trust_level") for place in places if isinstance(one := projects.get(str(place)), dict))
    own = [place / ".codex/config.toml" for place in places] if next(trust, None) == "trusted" else []

    def setting(table: str, *keys: str) -> tuple[Path, object]:
        tables = ((file, _table(system, file, table)) for file in (*own, users, Path("/etc/codex/config.toml")))
        return next(((file, values[key]) for file, values in tables for key in keys if key in values), (users, None))

    file, is_on = setting("features", "memories", "memory_tool")
    if is_on is not True:
        return f"{file} does not turn on `features.memories`"
    file, is_used = setting("memories", "use_memories")
    if is_used is False:
        return f"{file} turns off `memories.use_memories`"
    file, version = setting("memories", "version")
    return "" if version in (None, "v1") else f"{file} chooses another folder with `memories.version`"


def _table(system: System, file: Path, name: str) -> dict[str, Any]:
    return table if isinstance(table := parsed_config(system.read(file)).get(name), dict) else {}


@lru_cache(maxsize=8)
def parsed_config(config: str) -> dict[str, Any]:
    import tomllib

    with suppress(ValueError, RecursionError):
        return tomllib.loads(config)
    return {}


# What it loads


def indexes(system: System, start: Path) -> list[Path]:
    """What a session in this folder starts with."""
    return [] if any(_notes(system, start)) else [folder / _SUMMARY for folder in _find(system, start)]


def _load(name: str, text: str, tuning: Tuning) -> Load | None:
    """It keeps half of the limit from each end."""
    if name != _SUMMARY:
        return None
    data = text.strip().encode(errors="replace")
    if len(data) <= _MOST_BYTES:
        return Load(len(data), _MOST_BYTES, "bytes")
    above, half = count_line_ends(text.removesuffix(text.lstrip())), _MOST_BYTES // 2
    lost = data[half:-half]
    ends = len(data) - half - len(lost.lstrip(b"\r\n")), half + len(lost.rstrip(b"\r\n"))
    first, last = (above + count_line_ends(data[:end].decode(errors="ignore")) for end in (ends[0], max(ends)))
    lines = f"lines {first + 1} to {last + 1}" if last > first else f"part of line {first + 1}"
    message = (
        f"Codex loads {_MOST_BYTES:,} bytes of this file, which has {len(data):,}, and drops the middle: {lines}. "
        "Codex writes this file itself. The hook adds what was dropped when it is relevant."
    )
    return Load(len(data), _MOST_BYTES, "bytes", Overflow(first, message, last))


# What is about this project


def _tune(system: System, location: Location) -> Tuning:
    """A task is about a project if it ran in one of its checkouts, or in a folder around it, such as the home."""
    if location.project is None:
        return Tuning()
    tops = [location.project, *checkouts(system, location.project)]

    def any_of(paths: list[Path]) -> str:
        home = system.home and system.real(system.home)
        short = (Path("~", path.relative_to(home)) for path in paths if home and path.is_relative_to(home))
        return "|".join(sorted({re.escape(_plain(str(path))) for path in (*paths, *short)}))

    # The worktrees that Codex makes have the name of their repository, and are soon removed.
    removed = "|".join(sorted({rf"\.codex/worktrees/[^/]+/{re.escape(_plain(top.name))}" for top in tops}))
    around = any_of([up for top in tops for up in top.parents])
    inside = rf"(?:(?<![\w./-])(?:{any_of(tops)})|{removed})(?:/|{_END})"
    return Tuning(project_paths=rf"{inside}|(?<![\w./-])(?:{around})/?{_END}")


def _plain(paths: str) -> str:
    return re.sub(r"\\+", "/", paths.replace("\\\\?\\", "")).casefold()


def _asides(name: str, text: str, tuning: Tuning) -> Iterator[int]:
    """The lines by which its model finds a task, and all that is said of other projects.

    In the handbook, a task group names its folders in `applies_to`. In the summary, a heading of level 3 does.
    """

    def is_elsewhere(scope: str) -> bool:
        scope = _plain(scope.partition("reuse_rule")[0])
        return bool(_ABSOLUTE.search(scope)) and not (tuning.project_paths and re.search(tuning.project_paths, scope))

    lines = split_lines(text) if name in (_SUMMARY, _HANDBOOK) else []
    starts = [row for row, line in enumerate(lines) if _HEADING.match(line)]
    is_other = False
    for first, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        heading, rows = lines[first], range(first, end)
        if name == _SUMMARY and not heading.startswith("####"):
            is_other = heading.startswith("### ") and is_elsewhere(heading)
        elif heading.startswith("# Task Group"):
            is_other = is_elsewhere(" ".join(lines[row] for row in rows if lines[row].startswith("applies_to:")))
        yield from (row for row in rows if is_other or _ROUTING.match(heading) or _ROUTING.match(lines[row]))


HOST = Host(
    id="codex",
    label="Codex",
    order=12,
    signs_in_home=(f".codex/memories/{_SUMMARY}",),
    find=_find,
    claims=_claims,
    tune=_tune,
    notes=_notes,
    is_global=lambda folder: True,
    is_read_only=True,
    layout=(
        Part(_SUMMARY, Role.NOTES, Tier.WORKING),
        Part(_HANDBOOK, Role.NOTES),
        Part("extensions/ad_hoc/notes/*.md", Role.NOTES),
        Part("skills/*/SKILL.md", Role.EXTRA),
        Part("**/*.md", Role.GENERATED, is_listed=False),  # Such as the raw memories that the first two are made from.
    ),
    load=_load,
    staging=_BOOKKEEPING,
    asides=_asides,
)
