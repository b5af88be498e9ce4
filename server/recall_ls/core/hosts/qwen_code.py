"""Qwen Code: topics like Claude Code's, whose headers it reads by pattern, and an index that it writes itself."""

import re
from collections.abc import Iterator
from pathlib import Path

from recall_ls.core.findings import Severity
from recall_ls.core.hosts import claude_code
from recall_ls.core.hosts.claude_projects import dashed
from recall_ls.core.hosts.host import BodyLimit, HeaderFormat, Host, Keyed, Objection, Part, System
from recall_ls.core.hosts.objections import inexact_opening
from recall_ls.core.markdown.links import Syntax
from recall_ls.core.memory.file import MemoryFile, Role
from recall_ls.core.plans.fixes import Rewrite
from recall_ls.core.text.lines import iter_lines
from recall_ls.core.text.measure import utf16_units

_DROPPED = "Qwen Code drops the whole file"
_MOVED_BY = "QWEN_CODE_MEMORY_BASE_DIR", "QWEN_RUNTIME_DIR", "QWEN_HOME"


def _base(system: System) -> Path | None:
    return system.folder_in(next(filter(system.variable, _MOVED_BY), _MOVED_BY[-1]), ".qwen")


def _find(system: System, start: Path) -> list[Path]:
    by_folder = system.variable("QWEN_CODE_MEMORY_PROJECT_SCOPE").lower() == "workspace"
    project = str(start if by_folder else system.git_top(start) or start)
    key = dashed(project.lower() if system.platform == "win32" else project)
    folders = (base / "projects" / key / "memory", base / "memories") if (base := _base(system)) else ()
    return [folder for folder in folders if system.is_folder(folder)]


def _claims(system: System, folder: Path) -> bool:
    base = _base(system) if folder.name in ("memory", "memories") else None
    return base is not None and folder in (base / "memories", base / "projects" / folder.parent.name / "memory")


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
    keyed=tuple(Keyed(variable, ".qwen") for variable in _MOVED_BY),
    find=_find,
    claims=_claims,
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
