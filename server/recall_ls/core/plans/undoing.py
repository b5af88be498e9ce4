"""Takes a change back, on files that other programs may have written to since."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.hosts.host import ARCHIVE
from recall_ls.core.markdown.blocks import frontmatter_end
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.links import has_md_suffix, read_links
from recall_ls.core.memory.index import append_line, index_line
from recall_ls.core.operations import (
    CreateFile,
    DeleteFile,
    EditFile,
    Operation,
    Plan,
    RenameFile,
    ResaveFile,
    rewriting,
)
from recall_ls.core.text import exact_json
from recall_ls.core.text.edits import apply_edits
from recall_ls.core.text.lines import line_counts, same_lines
from recall_ls.core.text.merging import taken_back

_ABSENT = object()


def plan_undo(inverses: Sequence[Operation], read: Callable[[Path], Content | None], index: str | None) -> Plan:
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
    returning: list[Path] = []  # A topic that was forgotten or archived comes back whatever became of its line.
    for inverse in reversed(inverses):
        now = text_of(inverse.path)
        if isinstance(inverse, RenameFile):
            if (
                now is not None
                and text_of(inverse.to) is not None
                and str(inverse.to).lower() != str(inverse.path).lower()
            ):
                raise RecallError(
                    f"{inverse.to} has been created again since that change. Move it away first. Nothing was written."
                )
            if now is not None:
                changes.append(inverse)
                returning += [inverse.to] if f"/{ARCHIVE}/" in inverse.path.as_posix() else []
                files[inverse.path], files[inverse.to] = None, now
            continue
        try:
            wanted = _wanted(inverse, now)
        except RecallError:
            if not (returning and index and inverse.path.name.lower() == index.lower()):
                raise
            wanted = now and _listing(inverse.path, now, {path: files[path] or "" for path in returning})
        if isinstance(inverse, ResaveFile) and now is not None and wanted is not None:
            changes.append(replace(inverse, before=now, after=wanted))
        elif wanted == now:
            continue
        elif now is None or wanted is None:
            made = inverse if isinstance(inverse, CreateFile) else CreateFile(inverse.path, wanted or "")
            changes.append(made if now is None else DeleteFile(inverse.path, now))
        else:
            modified = inverse.modified if isinstance(inverse, EditFile) and same_lines(now, inverse.before) else None
            changes.append(replace(rewriting(inverse.path, now, wanted), on_disk=True, modified=modified))
        files[inverse.path] = wanted
        returning += [inverse.path] if isinstance(inverse, CreateFile) and has_md_suffix(inverse.path.name) else []
    return Plan(_as_moves(changes), in_order=True)


def _wanted(inverse: Operation, now: str | None) -> str | None:
    """The file's text without our change, and with all that others have written since. None for no file."""
    ours, old = inverse.texts
    if (
        isinstance(inverse, EditFile)
        and inverse.saved is not None
        and not _was_saved(inverse.saved, inverse.before, now)
    ):
        return now
    if now in (ours, old):
        return old
    if now is None and inverse.path.suffix == ".json":
        return None
    if now is None and ours and old and line_counts(ours) <= line_counts(old):
        # The lines that we took out are all that is left.
        return taken_back(ours, old, "") or None
    if now is None or ours is None:
        cause = "is gone" if now is None else "has been created again"
    elif same_lines(now, ours):
        return old
    elif old is None and frontmatter_end(ours):  # What others added would be left without its header.
        cause = "has been edited since it was made"
    elif (text := (_merged_json if inverse.path.suffix == ".json" else taken_back)(ours, old or "", now)) is not None:
        return text
    else:
        cause = "has later edits in the same lines"
    raise RecallError(f"{inverse.path} {cause}, so the change cannot be taken back. Nothing was written.")


def _listing(index: Path, text: str, topics: Mapping[Path, str]) -> str:
    """With a new line for each topic that has none, where one can be added."""
    for path in (path for path in topics if index.parent in path.parents):
        if all(index.parent / link.target != path for link in read_links(text)):
            line = index_line(index.parent, MemoryFile(path, Tier.TOPIC, Role.TOPIC, Content(topics[path])))
            text = apply_edits(text, filter(None, [append_line(text, line)]))
    return text


def _was_saved(on_disk: str, ours: str, now: str | None) -> bool:
    """Whether the editor's text with our change in it is in the file. If not, the user discarded both."""
    before, after, found = map(line_counts, (on_disk, ours, now))
    return bool((after - before) & (found - before) or (before - after) & (before - found))


def _as_moves(changes: list[Operation]) -> tuple[Operation, ...]:
    """An entry that goes back to where it came from is guarded as in any move."""
    sides = [(line_counts(change.texts[0]), line_counts(change.texts[1])) for change in changes]
    leaving = {line for before, after in sides for line in before - after}
    moves = []
    for change, (before, after) in zip(changes, sides, strict=True):
        arriving = leaving.intersection(after - before) if change.path.suffix != ".json" else set()
        entries = (placed.node for placed in parse(change.texts[1] or "").entries()) if arriving else ()
        moves.append(replace(change, keeps=tuple(one.lines for one in entries if one.id and one.lines[0] in arriving)))
    return tuple(moves)


def _merged_json(base: str, ours: str, theirs: str) -> str | None:
    """Key by key, since records that stand side by side have nothing to do with each other."""
    values, flaws = zip(*(exact_json.loads(text or "{}") for text in (base, ours, theirs)), strict=True)
    if any(flaws) or not all(isinstance(value, dict) for value in values):
        return None
    if "format" in values[0]:  # It stays for as long as any record does.
        values[1].setdefault("format", values[0]["format"])
    return exact_json.rewritten(theirs, _merged_value(*values))


def _merged_value(base: Any, ours: Any, theirs: Any) -> Any:
    """Where both sides changed a value, theirs stays."""
    if theirs == base or not isinstance(theirs, dict) or not isinstance(base, dict):
        return ours if theirs == base else theirs
    ours = ours if isinstance(ours, dict) else {}
    keys = dict.fromkeys([*theirs, *ours])
    values = {key: _merged_value(*(side.get(key, _ABSENT) for side in (base, ours, theirs))) for key in keys}
    return {key: value for key, value in values.items() if value is not _ABSENT}
