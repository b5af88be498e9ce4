"""`extract`: makes topics of parts of other files, after a preview."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from recall_ls.app.commands.places import folder_of, part_at
from recall_ls.app.commands.remember import require_text
from recall_ls.app.commands.sight import require_in_sight
from recall_ls.app.recall.policy import Policy
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import Outcome
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.triggers import triggers_of
from recall_ls.core.operations import CreateFile, Plan
from recall_ls.core.plans.anchor import Anchor, find
from recall_ls.core.plans.extracting import Extraction, extract, pinned
from recall_ls.core.text.wording import counted, listed
from recall_ls.disk.journal.recording import Label


def at(request: Request, place: str, name: str | None = None, description: str | None = None) -> Extraction:
    part = part_at(request, place)
    return Extraction(part.file.path, part.line, name, description, len(part.rows) - 1)


def followed(request: Request, extraction: Extraction, anchor: Anchor) -> Extraction:
    """For one that was offered earlier: at the line where its text is now."""
    if (line := find(folder_of(request, extraction.path).files[extraction.path].text, anchor)) is None:
        raise RecallError(f"That line of {extraction.path.name} has changed since the action was offered.")
    return extraction._replace(line=line)


def plan(request: Request, extractions: Sequence[Extraction], policy: Policy | None = None) -> Change:
    """Its results are the new topics' `paths`, and the first one's `path`.

    With a policy, only what its model may be sent can be named.
    """
    if not extractions:
        raise RecallError("Name a line to extract.")
    given, made = dict[Location, list[Extraction]](), dict[Location, list[Path]]()
    for one in extractions:
        require_text(one.name, one.description)
        folder = folder_of(request, one.path)
        require_in_sight(request, folder, [one.path], policy)
        given.setdefault(folder.location, []).append(pinned(folder, one))
    results: dict[str, object] = {}

    def intent(location: Location) -> Plan:
        planned, made[location] = extract(request.writable(location), given[location])
        paths = [path for some in made.values() for path in some]
        results.update(path=paths[0], paths=paths)
        return _as_private(planned, given[location])

    def what() -> str:
        paths = [path.name for some in made.values() for path in some]
        sources = listed(one.path.name for one in extractions)
        return f"{paths[0] if len(paths) == 1 else counted(len(paths), 'topic')} from {sources}"

    def report(_: Outcome) -> Report:
        folders = {request.workspace.collection(location): paths for location, paths in made.items()}
        is_full = any(
            at.topic_records.fields(at.key(path)).get("demoted") for at, paths in folders.items() for path in paths
        )
        full = Advice(
            "The index is full, so the new topic is not listed in it. To make room, run ", Remedy("maintain"), "."
        )
        return Report(joined([f"Extracted {what()}.", full if is_full else ""]))

    for location in given:
        intent(location)
    return Change(
        request.workspace,
        Label(f"Extract {what()}"),
        {location: partial(intent, location) for location in given},
        report,
        notes=list(dict.fromkeys(_left_behind(request, given))),
        results=results,
    )


def _as_private(planned: Plan, extractions: Sequence[Extraction]) -> Plan:
    """Nobody can read the new topics who could not read the files that they come from."""
    mode = 0o666
    for path in {one.path for one in extractions}:
        with suppress(FileNotFoundError):  # A buffer may have no file yet.
            mode &= path.stat().st_mode | 0o600
    steps = (
        replace(one, mode=mode) if isinstance(one, CreateFile) and mode & 0o044 != 0o044 else one
        for one in planned.changes
    )
    return planned._replace(changes=tuple(steps))


def _left_behind(request: Request, given: dict[Location, list[Extraction]]) -> Iterator[str]:
    for location, some in given.items():
        folder = request.read(location)
        for one in (one for one in some if triggers_of(folder, folder.files[one.path])):
            yield f"The triggers of {folder.name(one.path)} are not copied, so they will not recall the extracted text."
