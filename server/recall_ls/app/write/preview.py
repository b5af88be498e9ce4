"""The text of previews and reports."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from recall_ls.core.advice import joined
from recall_ls.core.fixes import Difference
from recall_ls.core.hosts.host import Location
from recall_ls.core.operations import CreateFile, DeleteFile, EditFile, Operation, Plan, RenameFile, rewriting
from recall_ls.core.secrets import mask_quote
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import counted, one_line
from recall_ls.disk.paths import from_home, real

Paragraphs = Sequence[Sequence[str]]
"""Each is its lines. Empty ones are left out."""

_SHOWN_WIDTH = 400
_SHOWN_LINES = 12
_FEW_FILES = 5
"""A preview of more files than this lists added and deleted ones by name, without their text."""


def page(paragraphs: Paragraphs, heading: str = "") -> str:
    top = [one_line(heading), "━" * len(heading)] if heading else []
    return joined((joined(map(one_line, lines), "\n") for lines in (top, *paragraphs)), "\n\n")


def before_and_after(name: str, before: str, after: str, source: str) -> list[str]:
    return [f"  {name}:", f"    Before: {shown(before, source)}", f"    After:  {shown(after, source)}"]


def difference(change: Operation) -> list[str]:
    """The lines that go, and those that come."""
    before, after = (Counter(split_lines(text or "")) for text in change.texts)
    return [*(f"- {line}" for line in before - after if line), *(f"+ {line}" for line in after - before if line)]


def compared(two: Difference) -> list[str]:
    lines = difference(rewriting(Path(), two.before, two.after))
    return [two.heading, *([f"    {shown(line, two.before, two.after)}" for line in lines] or ["    Nothing."])]


def changed_files(plans: Mapping[Location, Plan], most: int = _SHOWN_LINES) -> Paragraphs:
    """Each file that the plans change, with so many of its changed lines."""
    return [_changed_in(location, plan, most) for location, plan in plans.items() if plan.changes] or [
        ["No file changes."]
    ]


def _changed_in(location: Location, plan: Plan, most: int) -> list[str]:
    def name(path: Path) -> str:
        return path.relative_to(location.path).as_posix() if path.is_relative_to(location.path) else str(path)

    lines, is_bulk = [], len(plan.changes) > _FEW_FILES
    for change in plan.changes:
        if isinstance(change, RenameFile):
            lines.append(f"  {name(change.path)} → {name(change.to)}")
            continue
        if isinstance(change, EditFile) and not change.edits:  # It only makes sure of what the file holds.
            continue
        fate = " (new)" if isinstance(change, CreateFile) else " (removed)" if isinstance(change, DeleteFile) else ""
        changed = [] if change.path.suffix == ".json" or (fate and is_bulk) else difference(change)
        lines += (
            f"  {name(change.path)}{fate}",
            *(f"    {shown(line, *change.texts)}" for line in changed[:most]),
        )
        rest = f"… and {len(changed) - most} more" if most else f"{counted(len(changed), 'changed line')}, not shown"
        lines += [f"    {rest}"] if len(changed) > most else []
    inside = (change.path for change in plan.changes if change.path.is_relative_to(location.path))
    return [f"{location.label}, in {from_home(location.path)}:", *lines, *links_out(location.path, inside)]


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
