"""A bulk change that is shown first, and made only after a yes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.commit import Editor
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import CreateFile, DeleteFile, Operation, Plan, RenameFile
from recall_ls.core.secrets import mask_quote
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import one_line
from recall_ls.disk.drafts import sweep
from recall_ls.disk.paths import real
from recall_ls.disk.writer import check_writable

_SHOWN_WIDTH = 400
_SHOWN_LINES = 12
_FEW_FILES = 5
"""Of more, those that come or go whole are only named."""


class Report(NamedTuple):
    summary: str
    message: str
    """The summary in a line."""
    changed: bool
    failures: Sequence[str] = ()


@dataclass(frozen=True)
class Proposal:
    preview: str
    """With nothing to write, the whole answer."""
    message: str
    """The preview in a line."""
    apply: Callable[[Editor | None], Report] | None
    """None if there is nothing to write."""
    locations: Sequence[Location]
    warnings: Sequence[str] = ()
    """What is skipped, each with its file and line."""
    obstacles: Sequence[str] = ()
    """Files that should change and cannot be written. The others go on."""
    closing: str = ""
    """A note to end on, whatever the answer."""

    def sweep(self) -> None:
        """Removes the drafts that a killed run left. It is for any run but a dry or a cancelled one."""
        for location in self.locations:
            sweep(location)


def titled(title: str, *paragraphs: Iterable[str]) -> str:
    """A heading over paragraphs of lines. Empty paragraphs are left out."""
    texts = ["\n".join(map(one_line, lines)) for lines in paragraphs]
    return "\n\n".join([f"{title}\n{'━' * len(title)}", *filter(None, texts)])


def before_and_after(name: str, before: str, after: str, source: str) -> list[str]:
    return [f"  {name}:", f"    Before: {shown(before, source)}", f"    After:  {shown(after, source)}"]


def difference(change: Operation) -> list[str]:
    """The lines that go, and those that come."""
    before, after = (Counter(split_lines(text or "")) for text in change.texts)
    return [*(f"- {line}" for line in before - after if line), *(f"+ {line}" for line in after - before if line)]


def described(location: Location, plan: Plan) -> list[str]:
    """Each file that a plan changes, with the first of its changed lines."""

    def name(path: Path) -> str:
        return path.relative_to(location.path).as_posix() if path.is_relative_to(location.path) else str(path)

    lines, is_bulk = [], len(plan.changes) > _FEW_FILES
    for change in plan.changes:
        if isinstance(change, RenameFile):
            lines.append(f"  {name(change.path)} → {name(change.to)}")
            continue
        fate = " (new)" if isinstance(change, CreateFile) else " (removed)" if isinstance(change, DeleteFile) else ""
        changed = [] if change.path.suffix == ".json" or (fate and is_bulk) else difference(change)
        lines += (
            f"  {name(change.path)}{fate}",
            *(f"    {shown(line, *change.texts)}" for line in changed[:_SHOWN_LINES]),
        )
        lines += [f"    … and {len(changed) - _SHOWN_LINES} more"] if len(changed) > _SHOWN_LINES else []
    lines += [f"  {name(location.records)}"] if plan.touches_records and location.records else []
    inside = (change.path for change in plan.changes if change.path.is_relative_to(location.path))
    return [f"In {location.path}:", *lines, *links_out(location.path, inside)] if lines else []


def shown(line: str, *sources: str | None) -> str:
    """A line of those texts as a preview quotes it: without secrets, and with both ends of a very long one."""
    line = mask_quote(line, *filter(None, sources))
    half = _SHOWN_WIDTH // 2
    return line if len(line) <= _SHOWN_WIDTH else f"{line[:half]}…{line[-half:]}"


def links_out(folder: Path, paths: Iterable[Path | None]) -> list[str]:
    """Names each of the files to be written that really lies outside `folder`."""
    inside = real(folder)
    return [
        f"Through a link: {path.relative_to(folder).as_posix()} is {target}"
        for path in filter(None, paths)
        if not (target := real(path)).is_relative_to(inside)
    ]


def unwritable(workspace: Workspace, paths: Iterable[Path]) -> dict[Path, str]:
    reasons = {}
    for path in paths:
        try:
            check_writable(path)
            workspace.editor_text(path)
        except RecallError as error:
            reasons[path] = str(error)
    return reasons
