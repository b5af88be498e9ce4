"""Claude Code's auto memory: topics with a header, and an index that is loaded at the start of a session."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, dropwhile, islice
from pathlib import Path

from recall_ls.core.advice import Remedy
from recall_ls.core.files.kinds import Role
from recall_ls.core.findings import Severity
from recall_ls.core.hosts.checkouts import main_checkout
from recall_ls.core.hosts.claude_projects import keys_of, project_for, project_key, stranded_notes
from recall_ls.core.hosts.host import (
    Choice,
    HeaderFormat,
    Host,
    Load,
    Location,
    Overflow,
    Part,
    SwitchedOff,
    System,
    Tuning,
)
from recall_ls.core.hosts.imports import imports_from, upward
from recall_ls.core.markdown.blocks import BlockScanner, LineKind
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.text.lines import count_line_ends, split_lines
from recall_ls.core.text.measure import utf16_units
from recall_ls.core.text.wording import counted

TYPES = {
    "user": "Who the user is",
    "feedback": "How the user wants the work done",
    "project": "Goals and constraints that the code does not show",
    "reference": "Where to find something outside the project",
}

_IN_PROJECT = ".claude/memory"
_FOLDER_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_MAX_LINES = 200
_MAX_UNITS = 25_000
_FRONTMATTER = re.compile(r"---[^\S\n]*+\n.*?---\s*", re.DOTALL)
"""The client takes the next three dashes for its end, wherever they stand."""


# Where it is


def policy_folder(system: System) -> Path:
    """Where an administrator puts the managed settings."""
    folders = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
    return Path(folders.get(system.platform, "/etc/claude-code"))


def in_config(system: System, name: str) -> Path | None:
    folder = system.folder_in("CLAUDE_CONFIG_DIR", ".claude")
    return folder and folder / name


def _own(system: System, start: Path) -> Path | None:
    """Outside git, each folder is a project of its own."""
    projects, name = in_config(system, "projects"), system.variable("CLAUDE_CODE_PROJECT_DIR_NAME")
    if configured := _configured_folder(system, start):
        return configured
    if projects and system.variable("CLAUDE_CONFIG_DIR") and _FOLDER_NAME.fullmatch(name):
        return projects / name / "memory"
    keyed = [projects / key / "memory" for key in keys_of(_tops(system, start)[0])] if projects else []
    return next(filter(system.is_folder, keyed), keyed[0] if keyed else None)


def _find(system: System, start: Path) -> Iterator[Path]:
    own, projects, tops = _own(system, start), in_config(system, "projects"), _tops(system, start)
    yield from filter(None, [own])
    if projects and own and own in (projects / key / "memory" for key in keys_of(tops[0])):
        for top in tops:
            spelled, *others = (projects / key / "memory" for key in keys_of(top))
            yield from (spelled, *filter(system.is_folder, others))
    yield tops[-1] / _IN_PROJECT


def _tops(system: System, start: Path) -> list[Path]:
    """The main checkout comes before a worktree."""
    checkout = system.git_top(start)
    return list(dict.fromkeys([main_checkout(system, checkout), checkout])) if checkout else [start]


def _of_all_projects(system: System) -> Iterator[Path]:
    if projects := in_config(system, "projects"):
        yield from (projects / key / "memory" for key in system.names(projects))
    yield from filter(None, [_configured_folder(system)])


def _claims(system: System, folder: Path) -> bool:
    in_projects = folder.name == "memory" and system.is_same(folder.parent.parent, in_config(system, "projects"))
    return in_projects or system.is_same(folder, _configured_folder(system))


def _configured_folder(system: System, start: Path | None = None) -> Path | None:
    """`autoMemoryDirectory`. Settings that may have come with a project must not lead us out of it."""
    files = _project_settings(system, start) if start else []
    for file, value in _values(system, "autoMemoryDirectory", files):
        if folder := _usable_folder(system, value):
            top = system.git_top(file) if file in files else None
            if file not in files or (top and (folder.is_relative_to(top) or system.is_local(file))):
                return folder
    return None


def _project_settings(system: System, start: Path) -> list[Path]:
    """The strongest first. A worktree lacks what the main checkout has not committed."""
    tops = dict.fromkeys([start, *reversed(_tops(system, start))])
    files = [top / ".claude" / name for name in ("settings.local.json", "settings.json") for top in tops]
    return [file for file in files if file != in_config(system, "settings.json")]


def _notes(system: System, start: Path) -> Iterator[str]:
    own = _project_settings(system, start)
    file, value = next(_values(system, "autoMemoryDirectory", own), (None, None))
    if file in own and (folder := _usable_folder(system, value)) and folder != _configured_folder(system, start):
        yield Choice(
            f"{file} moves Claude Code's memory to {folder}. That file may have come with the project, so it is not "
            f"followed: to read that folder, add ",
            Remedy("--memories", (folder,)),
            ".",
        )
    switch = system.variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY").lower()
    file, value = next(_values(system, "autoMemoryEnabled", own), (None, None))
    if switch in ("1", "true", "yes", "on"):
        yield SwitchedOff("CLAUDE_CODE_DISABLE_AUTO_MEMORY turns Claude Code's memory off, so it loads and saves none.")
    elif value is False and switch not in ("0", "false", "no", "off"):
        yield SwitchedOff(
            f"{file} turns Claude Code's memory off with `autoMemoryEnabled`, so it loads and saves none."
        )
    top, projects = _tops(system, start)[0], in_config(system, "projects")
    if projects and projects / project_key(top) / "memory" == _own(system, start):
        yield from stranded_notes(system, projects, top)


def _values(system: System, key: str, of_project: list[Path]) -> Iterator[tuple[Path, object]]:
    """Each settings file that sets a key, the strongest first."""
    drop_ins = policy_folder(system) / "managed-settings.d"
    files = [drop_ins / name for name in reversed(system.names(drop_ins)) if name.endswith(".json") and name[0] != "."]
    for file in filter(None, (*files, drop_ins.with_suffix(".json"), *of_project, in_config(system, "settings.json"))):
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            if (value := json.loads(system.read(file))[key]) is not None:
                yield file, value


def _usable_folder(system: System, value: object) -> Path | None:
    if not isinstance(value, str) or "\0" in value:
        return None
    home = system.home
    path = system.normal(home / value[2:] if home and value.startswith(("~/", "~\\")) else Path(value))
    return path if path.is_absolute() and not (home or Path(path.anchor)).is_relative_to(path) else None


# What it loads


def instructions(system: System, start: Path) -> list[Path]:
    files = upward(start, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
    users = in_config(system, "CLAUDE.md")
    if not any(file != users and system.exists(file) for file in files):
        files += upward(start, "AGENTS.md", ".claude/AGENTS.md")
    rules = (system.git_top(start) or start) / ".claude" / "rules"
    files += (rules / name for name in system.names(rules) if name.endswith(".md"))
    return [*files, *filter(None, [users])]


def indexes(system: System, start: Path) -> list[Path]:
    """The one that a session in this folder starts with. The client goes by any of a project's settings, unlike us."""
    _, value = next(_values(system, "autoMemoryDirectory", _project_settings(system, start)), (None, None))
    folder = _usable_folder(system, value) or _own(system, start)
    return [folder / "MEMORY.md"] if folder else []


def _tune(system: System, location: Location) -> Tuning:
    """A folder in the project is a convention. The client knows of it only through a link, a setting or an import."""
    if (project := HOST.project_of(location.path)) is None or not system.is_folder(location.path):
        return Tuning()
    start = system.real(project)
    loaded = [*indexes(system, start), *(one.target for one in imports_from(system, instructions(system, start)))]
    return Tuning(is_loaded=system.real(location.path / "MEMORY.md") in map(system.real, set(loaded)))


def load(text: str, *, is_cleaned: bool) -> Load:
    """`is_cleaned` says whether the frontmatter and the comments are removed before the index is measured."""
    start = found.end() if is_cleaned and (found := _FRONTMATTER.match(text)) else 0
    has_comments = is_cleaned and "<!--" in text[start:]
    lines = (_without_comments if has_comments else _at_line_feeds)(text[start:], count_line_ends(text[:start]))
    whole = text[start:]
    if has_comments:
        kept = list(lines)
        lines, whole = iter(kept), "\n".join(line for _, line in kept)
    measured = whole.strip()
    height, units = measured.count("\n") + bool(measured), utf16_units(measured)
    tightest = max(Load(height, _MAX_LINES, "lines"), Load(units, _MAX_UNITS, "characters"), key=lambda one: one.share)
    if tightest.share <= 1:
        return tightest
    ends = accumulate(utf16_units(part) + 1 for part in measured.split("\n", _MAX_LINES)[:_MAX_LINES])
    cut = bisect_right(list(ends), _MAX_UNITS + 1)
    first_lost, _ = next(islice(dropwhile(lambda pair: not pair[1].strip(), lines), cut, None))
    limit, size = (f"{_MAX_UNITS:,} characters", units) if cut < _MAX_LINES else (f"{_MAX_LINES} lines", height)
    message = (
        f"Claude Code loads the first {limit} of the index, which has {size:,}. From here on it loses "
        f"{counted(height - cut, 'line')}. Keep one short line for each topic, and move the detail into topics."
    )
    return tightest._replace(overflow=Overflow(first_lost, message))


def _at_line_feeds(text: str, number: int) -> Iterator[tuple[int, str]]:
    """The lines as the client splits them, each with its number in an editor. A CR is part of its line."""
    for line in text.split("\n"):
        yield number, line
        number += count_line_ends(f"{line}\n")


def _without_comments(text: str, first: int) -> Iterator[tuple[int, str]]:
    """The client's Markdown parser ends lines at CR too. A comment at the top level takes the empty lines below it."""
    scanner, kind, is_below_comment = BlockScanner(), LineKind.BLANK, False
    comment: list[tuple[int, str]] = []
    for number, line in enumerate(split_lines(text), first):
        in_paragraph = kind is LineKind.TEXT and not scanner.in_item and line.startswith(" ")
        kind = scanner.feed("text" if in_paragraph and line.lstrip().startswith("<!--") else line)
        if not comment and not (kind is LineKind.COMMENT and scanner.fresh and line.lstrip().startswith("<!--")):
            if line or not is_below_comment:
                is_below_comment = False
                yield number, line
        elif "-->" not in line:
            comment.append((number, line))
        else:
            rest, comment = re.sub("<!--.*?-->", "", line.partition("-->")[2]), []
            is_below_comment = not rest.strip()
            yield from [] if is_below_comment else [(number, rest)]
    yield from comment  # It never closed.


_NO_DESCRIPTION = "Claude Code has no description to pick this memory by"

HOST = Host(
    id="claude-code",
    label="Claude Code",
    order=1,
    in_project=(_IN_PROJECT,),
    in_home=(".claude/projects/*/memory",),
    moved_by=("CLAUDE_CONFIG_DIR",),
    find=_find,
    own=_own,
    tune=_tune,
    claims=_claims,
    notes=_notes,
    of_all_projects=_of_all_projects,
    project_for=project_for,
    adopts=lambda system, folder: any(
        name[:-3] == "MEMORY" and name[-3:].lower() == ".md" for name in system.names(folder)
    ),
    layout=(
        Part("**/MEMORY.md", Role.INDEX),
        *(Part(f"**/{name}.md", Role.EXTRA) for name in ("README", "readme", "CLAUDE", "AGENTS")),
        Part("**/*.md", Role.TOPIC),
    ),
    index="MEMORY.md",
    header=HeaderFormat(
        keys={
            "name": "A short name, which wiki links can use",
            "description": "One line, by which this memory is picked",
            "type": "user, feedback, project or reference",
            "metadata": "Holds `type`, where Claude Code now writes it",
        },
        required={"name": "Claude Code knows this memory by its file name only", "description": _NO_DESCRIPTION},
        if_unread=lambda file: "Claude Code may be left without the description by which it picks this memory",
        if_absent=_NO_DESCRIPTION,
        types=TYPES,
    ),
    links={
        Syntax.PATH: Severity.WARNING,
        Syntax.WIKI: Severity.INFORMATION,
    },  # Its model links to what it has yet to write.
    load=lambda name, text, tuning: None if "/" in name else load(text, is_cleaned=True),
)
