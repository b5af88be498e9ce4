"""`adopt`: copies the memory of a project that has moved, or of another machine, and later what has changed there."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.destinations import NAME_A_FOLDER, make_folder, takes_topics
from recall_ls.app.write.preview import changed_files, shown
from recall_ls.app.write.versions import own_files
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import Plan
from recall_ls.core.plans.adopting import plan_adoption
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import counted, listed
from recall_ls.disk.journal.reading import Damaged, read_header, read_steps_in
from recall_ls.disk.journal.recording import Label
from recall_ls.disk.listing import require_existing
from recall_ls.disk.paths import real

_MAKE_ROOM = Advice("Make room with ", Remedy("maintain"), ", and adopt the folder again.")


def plan(request: Request, folder: Path) -> Change:
    workspace = request.workspace
    if not require_existing(folder).is_dir():
        raise RecallError(f"{folder} is not a folder.")
    # A project's folder at its host may be named in place of the memory in it.
    named = [workspace.discovery([one]).given[0] for one in (folder, folder / "memory")]
    if (host := named[0].host).is_read_only:
        raise RecallError(f"{folder} cannot be adopted: {host.label} keeps no topics, and rewrites that folder.")
    found = [one for one in named if one.host.has_topics and workspace.collection(one).files]
    if not found:
        raise RecallError(Advice(f"{folder} holds no memory. ", Remedy("projects"), " lists the folders that do."))
    claimed = next((one for one in found if one.host.has(request.discovery.system, one.path)), None)
    target = _target(request, claimed or found[0])
    source = claimed or Location(found[0].path, target.host)
    theirs, ours = workspace.writable(source), workspace.writable(target)
    was = source.host.project_for(request.discovery.system, source.path).was
    titles = [*([f"Adopt the memory of {was}"] if was else []), f"Adopt {source.path}"]
    adoption = partial(plan_adoption, address=real(source.path), written=_written(target, titles))

    def intent() -> Plan:
        return adoption(workspace.writable(source, theirs), workspace.writable(target, ours)).plan

    first, notes, unfit = adoption(theirs, ours)
    notes = [shown(note, theirs.index.text if theirs.index else "") for note in notes]
    if unfit:
        lines = (f"  {shown(line, item)}" for item in unfit for line in split_lines(item))
        notes += f"{target.host.index} is full, so these lines are left out:", *lines, _MAKE_ROOM
    left = listed(_left_behind(theirs))
    notes += [f"These are not Markdown that can be read, and are left behind: {left}."] if left else []
    if first.is_empty:
        rest = "all of those topics already" if unfit else "all of that memory already"
        return Change.nothing(workspace, [target], f"{target.path} has {rest}.", notes)
    files = counted(sum(change.path.suffix != ".json" for change in first.changes), "file")
    done = f"Adopted into {target.path}: wrote {files}. {source.path} is as it was"
    done += f", and these are only there: {left}." if left else "."
    return Change(
        workspace,
        Label(titles[0]),
        {target: intent},
        lambda _: Report(done, [[done], notes] if notes else ()),
        describe=lambda plans: [*changed_files(plans), notes],
        begin=partial(make_folder, target),
    )


def _target(request: Request, source: Location) -> Location:
    """The project's folder of the same host. If it has none, that of another."""
    given, locations = request.discovery.given, request.scope.locations
    own = [one for one in locations if takes_topics(request, one) and (one in given or not one.is_shared)]
    alike = [one for one in own if one.host is source.host and one.label == source.label]
    choices = alike or [one for one in own if one in given or not one.host.is_private]
    if not choices:
        raise RecallError(joined([f"There is no topic folder for {request.start}.", NAME_A_FOLDER]))
    used = [one for one in request.in_use if one in choices and one != source]
    target = (used or choices)[0]
    if real(target.path).is_relative_to(real(source.path)) or real(source.path).is_relative_to(real(target.path)):
        raise RecallError(f"{source.path} is this project's memory already, or lies around it or in it.")
    return target


def _written(target: Location, titles: list[str]) -> dict[Path, str]:
    """The texts that earlier runs with these titles wrote, as far as the journal still has them."""
    texts: dict[Path, str] = {}
    with suppress(RecallError):
        for file in own_files(target):
            with suppress(Damaged):
                if (header := read_header(file)) and header.title in titles:
                    inverses = read_steps_in(file, target.path)
                    texts |= {one.path: text for one in inverses if (text := one.texts[0]) is not None}
    return texts


def _left_behind(source: Collection) -> Iterator[str]:
    read = {path for path, file in {**source.files, **source.excluded}.items() if not file.problem}
    for path in sorted(source.root.rglob("*")):
        if not (path in read or path.is_dir() or any(part[0] == "." for part in path.relative_to(source.root).parts)):
            yield source.key(path)
