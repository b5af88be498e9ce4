"""Takes a change back, on files that other programs may have written to since."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from recall_ls.core.errors import RecallError
from recall_ls.core.markdown.blocks import frontmatter_end
from recall_ls.core.memory.file import Content
from recall_ls.core.plans import DeleteFile, Operation, Plan, RenameFile, ResaveFile, rewriting
from recall_ls.core.text import exact_json
from recall_ls.core.text.lines import line_end_of, same_lines
from recall_ls.core.text.merging import merged

_ABSENT = object()


def plan_undo(inverses: Sequence[Operation], read: Callable[[Path], Content | None]) -> Plan:
    """`inverses` are in the order of the change. Those of writes that never took place come to nothing."""
    files: dict[Path, str | None] = {}

    def text_of(path: Path) -> str | None:
        if path not in files:
            content = read(path)
            if content and content.problem:
                raise RecallError(f"{path} {content.problem}, so the change cannot be taken back.")
            files[path] = content.text if content else None
        return files[path]

    changes: list[Operation] = []
    for inverse in reversed(inverses):
        now = text_of(inverse.path)
        if isinstance(inverse, RenameFile):
            if (
                now is not None
                and text_of(inverse.to) is not None
                and str(inverse.to).lower() != str(inverse.path).lower()
            ):
                raise RecallError(f"{inverse.to} has been made again since. Move it away first. Nothing was written.")
            if now is not None:
                changes.append(inverse)
                files[inverse.path], files[inverse.to] = None, now
            continue
        wanted = _wanted(inverse, now)
        if isinstance(inverse, ResaveFile) and now is not None and wanted is not None:
            changes.append(replace(inverse, before=now, after=wanted))
        elif wanted == now:
            continue
        elif now is None or wanted is None:
            changes.append(inverse if now is None else DeleteFile(inverse.path, now))
        else:
            changes.append(replace(rewriting(inverse.path, now, wanted), on_disk=True))
        files[inverse.path] = wanted
    return Plan(tuple(changes), in_order=True)


def _wanted(inverse: Operation, now: str | None) -> str | None:
    """The file's text without our change, and with all that others have written since. None for no file."""
    ours, old = inverse.texts
    if now in (ours, old):
        return old
    if now is None or ours is None:
        cause = "is gone" if now is None else "has been made again since"
    elif same_lines(now, ours):
        return old
    elif old is None and frontmatter_end(ours):  # What others added would be left without its header.
        cause = "has been edited since it was made"
    elif (text := (_merged_json if inverse.path.suffix == ".json" else merged)(ours, old or "", now)) is not None:
        return text
    else:
        cause = "has been changed since in the same lines"
    raise RecallError(f"{inverse.path} {cause}, so the change cannot be taken back. Nothing was written.")


def _merged_json(base: str, ours: str, theirs: str) -> str | None:
    """Key by key, since records that stand side by side have nothing to do with each other."""
    values, flaws = zip(*(exact_json.loads(text or "{}") for text in (base, ours, theirs)), strict=True)
    if any(flaws) or not all(isinstance(value, dict) for value in values):
        return None
    if "format" in values[0]:  # It stays for as long as any record does.
        values[1].setdefault("format", values[0]["format"])
    return exact_json.dumps(_merged_value(*values)).replace("\n", line_end_of(theirs))


def _merged_value(base: Any, ours: Any, theirs: Any) -> Any:
    """Where both sides changed a value, theirs stays."""
    if theirs == base or not isinstance(theirs, dict) or not isinstance(base, dict):
        return ours if theirs == base else theirs
    ours = ours if isinstance(ours, dict) else {}
    keys = dict.fromkeys([*theirs, *ours])
    values = {key: _merged_value(*(side.get(key, _ABSENT) for side in (base, ours, theirs))) for key in keys}
    return {key: value for key, value in values.items() if value is not _ABSENT}
