"""Qwen Code: topics like Claude Code's, whose headers it reads by pattern, and an index that it writes itself."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.findings import Severity
from recall_ls.core.fixes import Rewrite
from recall_ls.core.hosts import claude_code
from recall_ls.core.hosts.claude_projects import dashed
from recall_ls.core.hosts.host import BodyLimit, Choice, HeaderFormat, Host, Objection, Part, System
from recall_ls.core.hosts.objections import inexact_opening
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.text.json_comments import without_comments
from recall_ls.core.text.lines import iter_lines
from recall_ls.core.text.measure import utf16_units
from recall_ls.core.text.wording import is_unicode

_DROPPED = "Qwen Code drops the whole file"
_MOVED_BY = "QWEN_CODE_MEMORY_BASE_DIR", "QWEN_RUNTIME_DIR", "QWEN_HOME"
_SETTING = "runtimeOutputDir"
_MANAGED = {"darwin": "/Library/Application Support/QwenCode", "win32": "C:/ProgramData/qwen-code"}
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})", re.ASCII)


def _project(system: System, start: Path) -> Path:
    by_folder = system.variable("QWEN_CODE_MEMORY_PROJECT_SCOPE").lower() == "workspace"
    return start if by_folder else system.git_top(start) or start


def _folders(system: System, base: Path, start: Path) -> tuple[Path, Path]:
    project = str(_project(system, start))
    key = dashed(project.lower() if system.platform == "win32" else project)
    return base / "projects" / key / "memory", base / "memories"


def _bases(system: System, start: Path) -> Iterator[tuple[Path | None, Path | None]]:
    """Where a session in this folder keeps memory, the strongest first.

    With each comes the project's file that names it, if that leads out of the project and so is not to be followed.
    """
    yield from ((system.folder_in(variable), None) for variable in _MOVED_BY[:2] if system.variable(variable))
    default, own = system.folder_in("QWEN_HOME", ".qwen"), start / ".qwen/settings.json"
    managed = Path(
        system.variable("QWEN_CODE_SYSTEM_SETTINGS_PATH")
        or f"{_MANAGED.get(system.platform, '/etc/qwen-code')}/settings.json"
    )
    weakest = Path(system.variable("QWEN_CODE_SYSTEM_DEFAULTS_PATH") or managed.parent / "system-defaults.json")
    users = default and default / "settings.json"
    for file in filter(None, (managed, None if system.is_same(start, system.home) else own, users, weakest)):
        if (value := _configured(system.read(file))) is not None:
            base = _resolved(system, value, start) if value else default
            yield base, own if file is own and value and base and _leaves_project(system, base, start) else None
    yield default, None


def _configured(settings: str) -> str | None:
    """None if it is not set. An empty value, or one that can be no path, asks for the default."""
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        if _SETTING in settings:
            value = json.loads(without_comments(settings))["advanced"][_SETTING]
            return value if isinstance(value, str) and "\0" not in value and is_unicode(value) else ""
    return None


def _resolved(system: System, value: str, start: Path) -> Path:
    value = _VARIABLE.sub(lambda found: system.variable(found[1] or found[2]) or found[0], value)
    first, *rest = re.split(r"[/\\]", value)
    return system.normal(system.home.joinpath(*rest) if system.home and first == "~" else start / value)


def _leaves_project(system: System, base: Path, start: Path) -> bool:
    """By its name, or through a link."""
    return not all(
        folder.is_relative_to(start) and system.real(folder).is_relative_to(system.real(start))
        for folder in _folders(system, base, start)
    )


def _base(system: System, start: Path) -> Path | None:
    return next(base for base, refused in _bases(system, start) if not refused)


def _starts(system: System, start: Path) -> list[Path]:
    """Its settings and their paths count from the folder that it is started in: this one, or the project's top."""
    return list(dict.fromkeys([start, _project(system, start)]))


def _find(system: System, start: Path) -> list[Path]:
    pairs = (_folders(system, base, one) for one in _starts(system, start) if (base := _base(system, one)))
    return [folder for pair in pairs for folder in pair if system.is_folder(folder)]


def indexes(system: System, start: Path) -> list[Path]:
    """What a session in this folder starts with, the project's first."""
    return [folder / "MEMORY.md" for folder in _folders(system, base, start)] if (base := _base(system, start)) else []


def _claims(system: System, folder: Path) -> bool:
    is_keyed = folder.name == "memory" and folder.parent.parent.name == "projects"
    base = folder.parent.parent.parent if is_keyed else folder.parent
    return (is_keyed or folder.name == "memories") and any(_base(system, up) == base for up in (base, *base.parents))


def _notes(system: System, start: Path) -> Iterator[str]:
    for file in filter(None, (next(_bases(system, one))[1] for one in _starts(system, start))):
        yield Choice(
            f"{file} moves Qwen Code's memory out of the project with `advanced.{_SETTING}`. A project's settings "
            "are not followed there: to read that folder, name it in QWEN_RUNTIME_DIR."
        )


def _objections(file: MemoryFile, windows: bool) -> Iterator[Objection]:
    yield from inexact_opening(file, takes_crlf=True)
    frame, at = file.header.frame, file.offsets
    if frame and not frame.closed:
        yield Objection(
            at.line(frame.opening), "The header never closes", "Add a line `---` below its last field", None
        )
    field = next((field for field in file.header.fields if field.path == ("type",)), None)
    line = next(iter_lines(file.text, field.key_start))[1] if field and field.text else None
    if field and line and not re.fullmatch(rf"type:\s*(?:{'|'.join(claude_code.TYPES)})\s*", line):
        meant, end = field.text.strip("[]").lower(), field.key_start + len(line)
        is_sure = meant in claude_code.TYPES and field.end <= end
        fix = Rewrite(f"Write `type: {meant}`", (at.edit(field.key_start, end, f"type: {meant}"),), "#" not in line)
        advice = f"Write one of {', '.join(claude_code.TYPES)} after `type:`, with no quotes and no comment"
        yield Objection(
            at.line(field.key_start), "This line gives no type as it stands", advice, fix if is_sure else None
        )


HOST = Host(
    id="qwen-code",
    label="Qwen Code",
    in_project=(".qwen/team-memory", ".qwen/memory"),
    in_home=(".qwen/projects/*/memory", ".qwen/memories"),
    moved_by=_MOVED_BY,
    find=_find,
    claims=_claims,
    notes=_notes,
    name=lambda folder: {"team-memory": "team", "memories": "user"}.get(folder.name, ""),
    is_global=lambda folder: folder.name == "memories",
    layout=(Part("**/MEMORY.md", Role.GENERATED), Part("**/README.md", Role.EXTRA), Part("**/*.md", Role.TOPIC)),
    header=HeaderFormat(
        keys={
            "name": "The title in the index",
            "description": "One line for the index",
            "type": ", ".join(claude_code.TYPES),
        },
        required={"type": _DROPPED},
        if_unread=lambda file: _DROPPED,
        if_absent=_DROPPED,
        types=claude_code.TYPES,
        is_yaml=False,
        objections=_objections,
    ),
    links={Syntax.PATH: Severity.INFORMATION},
    needs_lower_case_suffix=True,
    reads_hidden_folders=True,
    body_limit=BodyLimit(1200, "characters", utf16_units, "recalls only the first"),
)
