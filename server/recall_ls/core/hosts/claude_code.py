"""Claude Code's auto memory: topics with a header, and an index that is loaded at the start of a session."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from recall_ls.core.findings import Severity
from recall_ls.core.hosts.host import HeaderFormat, Host, Overflow, Part, System
from recall_ls.core.markdown.blocks import BlockScanner, Kind, frontmatter_end
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.memory.file import Role
from recall_ls.core.text.lines import count_line_ends, line_end_of, split_lines
from recall_ls.core.text.measure import utf16_units
from recall_ls.core.text.wording import counted

_IN_PROJECT = ".claude/memory"
_KEY_LENGTH = 200
_FOLDER_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_MAX_LINES = 200
_MAX_UNITS = 25_000


# Where it is


def project_key(folder: Path) -> str:
    """Claude Code's name for a project. It counts in UTF-16, so an emoji makes two dashes."""
    return re.sub("[^A-Za-z0-9]", lambda found: "-" * utf16_units(found[0]), normalize("NFC", str(folder)))


def policy_folder(system: System) -> Path:
    """Where an administrator puts the managed settings."""
    folders = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
    return Path(folders.get(system.platform, "/etc/claude-code"))


def in_config(system: System, name: str) -> Path | None:
    folder = system.folder_in("CLAUDE_CONFIG_DIR", ".claude")
    return folder and folder / name


def _find(system: System, start: Path) -> Iterator[Path]:
    checkout = system.git_top(start)
    tops = [_main_checkout(system, checkout), checkout] if checkout else [_top_outside_git(system, start)]
    projects, name = in_config(system, "projects"), system.variable("CLAUDE_CODE_PROJECT_DIR_NAME")
    if configured := _configured_folder(system):
        yield configured
    elif projects and system.variable("CLAUDE_CONFIG_DIR") and _FOLDER_NAME.fullmatch(name):
        yield projects / name / "memory"
    elif projects:
        for key in map(project_key, tops):
            cut = key[:_KEY_LENGTH]
            matches = [name for name in system.names(projects) if name.startswith(cut)] if key != cut else []
            yield from (projects / name / "memory" for name in matches or [cut])
    yield tops[-1] / _IN_PROJECT


def _claims(system: System, folder: Path) -> bool:
    in_projects = folder.name == "memory" and system.is_same(folder.parent.parent, in_config(system, "projects"))
    return in_projects or system.is_same(folder, _configured_folder(system))


def _top_outside_git(system: System, start: Path) -> Path:
    """Nothing marks the top, so it is the nearest folder that has memory. Home and its parents are no project."""
    home, projects = system.real(system.home or Path(start.anchor)), in_config(system, "projects")
    for folder in (start, *start.parents):
        if home.is_relative_to(folder):
            break
        if system.is_folder(folder / _IN_PROJECT) or (
            projects and system.is_folder(projects / project_key(folder) / "memory")
        ):
            return folder
    return start


def _main_checkout(system: System, checkout: Path) -> Path:
    """The checkout that a linked worktree belongs to. Any other checkout, a submodule included, is its own."""
    pointer = system.read(checkout / ".git")
    if not pointer.startswith("gitdir:"):
        return checkout
    git_folder = checkout / pointer.removeprefix("gitdir:").strip()
    common = system.read(git_folder / "commondir").strip()
    # The repository must name this worktree in turn, or an unpacked `.git` file could claim any project's memory.
    if not common or not system.is_same(git_folder / system.read(git_folder / "gitdir").strip(), checkout / ".git"):
        return checkout
    shared = system.real(git_folder / common)
    return shared.parent if shared.name == ".git" else shared


def _configured_folder(system: System) -> Path | None:
    """`autoMemoryDirectory`, from the policy's settings or else the user's. A project's own are not trusted."""
    policy, home = policy_folder(system), system.home
    drop_ins = [
        name for name in system.names(policy / "managed-settings.d") if name.endswith(".json") and name[0] != "."
    ]
    files = [policy / "managed-settings.d" / name for name in reversed(drop_ins)]
    for file in filter(None, (*files, policy / "managed-settings.json", in_config(system, "settings.json"))):
        try:
            value = json.loads(system.read(file))["autoMemoryDirectory"]
        except (ValueError, KeyError, TypeError, RecursionError):
            continue
        if isinstance(value, str) and "\0" not in value:
            path = system.normal(home / value[2:] if home and value.startswith(("~/", "~\\")) else Path(value))
            if path.is_absolute() and not (home or Path(path.anchor)).is_relative_to(path):
                return path
    return None


# What it loads


def _overflow(text: str) -> Overflow | None:
    if len(text) <= _MAX_UNITS // 2 and count_line_ends(text) < _MAX_LINES:
        return None
    lines = list(_loaded_lines(text))
    while lines and not lines[-1][1].strip():
        lines.pop()
    lines = lines[next((place for place, (_, line) in enumerate(lines) if line.strip()), 0) :]
    line_end = len(line_end_of(text))
    units, cut = -line_end, None
    for place, (_, line) in enumerate(lines):
        units += line_end + utf16_units(line)
        if cut is None and (place == _MAX_LINES or units > _MAX_UNITS):
            cut = place
    if cut is None:
        return None
    limit, size = (f"{_MAX_UNITS:,} characters", units) if cut < _MAX_LINES else (f"{_MAX_LINES} lines", len(lines))
    message = (
        f"Claude Code loads the first {limit} of the index, which has {size:,}. From here on it loses "
        f"{counted(len(lines) - cut, 'line')}. Keep one short line for each topic, and move the detail into topics."
    )
    return Overflow(lines[cut][0], message)


def _loaded_lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that are left without the frontmatter and the comments that stand as blocks."""
    start = frontmatter_end(text)
    lines = enumerate(split_lines(text[start:]), count_line_ends(text[:start]))
    if "<!--" not in text:
        yield from lines
        return
    scanner = BlockScanner()
    comment: list[tuple[int, str]] = []
    for number, line in lines:
        was_hiding = scanner.hiding
        if scanner.feed(line) is not Kind.COMMENT or not (was_hiding or line.lstrip().startswith("<!--")):
            yield number, line
        elif "-->" not in line:
            comment.append((number, line))
        else:
            comment.clear()
            if rest := line.partition("-->")[2].strip():
                yield number, rest
    yield from comment  # It never closed.


_NO_DESCRIPTION = "Claude Code has no description to pick this memory by"

HOST = Host(
    id="claude-code",
    label="Claude Code",
    order=1,
    in_project=(_IN_PROJECT,),
    in_home=(".claude/projects/*/memory",),
    find=_find,
    claims=_claims,
    adopts=lambda system, folder: any(
        name[:-3] == "MEMORY" and name[-3:].lower() == ".md" for name in system.names(folder)
    ),
    layout=(Part("**/MEMORY.md", Role.INDEX), Part("**/*.md", Role.TOPIC)),
    index="MEMORY.md",
    header=HeaderFormat(
        keys={
            "name": "A short name, which wiki links can use",
            "description": "One line, by which this memory is picked",
            "type": "user, feedback, project or reference",
            "metadata": "Holds `type`, where Claude Code now writes it",
        },
        required={"name": "Claude Code knows this memory by its file name only", "description": _NO_DESCRIPTION},
        if_unread="Claude Code may be left without the description by which it picks this memory",
        if_absent=_NO_DESCRIPTION,
        types={
            "user": "Who the user is",
            "feedback": "How the user wants the work done",
            "project": "Goals and constraints that the code does not show",
            "reference": "Where to find something outside the project",
        },
    ),
    links={Syntax.PATH: Severity.WARNING, Syntax.WIKI: Severity.WARNING},
    overflow=_overflow,
)
