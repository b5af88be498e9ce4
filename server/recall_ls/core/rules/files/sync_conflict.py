from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.fixes import Difference
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.listings import links_to
from recall_ls.core.operations import DeleteFile, Plan, RenameFile
from recall_ls.core.plans.settling import Merge, Versions, versions_of
from recall_ls.core.rules import Context, Finding, Fix, MemoryFile, Role, Severity, Site, collection_rule
from recall_ls.core.text.wording import counted

_ADVICE = Advice(" Compare and merge the two with ", Remedy("check --fix"), ".")


@collection_rule("sync-conflict", Severity.WARNING, Role.CONFLICT)
def sync_conflict(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """A sync program has kept a second version of a file. That copy is neither recalled nor indexed.

    Fix: compare it with its original, and merge it or drop it.
    """
    folder = context.collection
    original = folder.name(folder.original_of(file.path))
    advice = "" if folder.host.is_read_only else _ADVICE
    message = Advice(f"This is a conflict copy of {original}, so it is not used.", advice)
    yield sync_conflict.at(file.offsets.line(0), message, _fixes)


def _fixes(site: Site) -> Iterator[Fix]:
    folder, copy = site.context.collection, site.file.path
    path = folder.original_of(copy)
    name, versions = folder.name(path), versions_of(folder, copy, site.context.past(path, copy))
    if any(folder.tuning.matches(folder.tuning.read_only, folder.root, one) for one in (path, copy)):
        yield _left_out(f"it is read-only by the settings of {folder.host.label}")
    elif versions:
        yield from _merging(versions)
    else:
        yield from _without_original(folder, copy, path)
    if versions:
        yield Fix(f"Compare with {name}", "compare", paths={"path": copy, "original": path})


def _left_out(why: str, preview: Difference | None = None) -> Fix:
    """Tells `check --fix` why it must leave the copy alone."""
    return Fix("Merge this copy", Plan, automatic=True, obstacle=why, preview=preview)


def _merging(versions: Versions) -> Iterator[Fix]:
    folder, ours = versions.folder, versions.original.text
    name, own_name = folder.name(versions.path), folder.name(versions.copy_path)
    before, after = ("\n".join(versions.parts(one.text)) for one in (versions.original, versions.copy))
    preview = Difference(f"Only in {name} (-), and only in its copy {own_name} (+):", before, after)

    def fix(title: str, text: str, done: str) -> Fix:
        return Fix(title, partial(versions.plan, text), done=done, preview=preview)

    merge, is_generated = versions.merge(), (file := folder.files.get(versions.path)) is not None and file.is_inert
    back = versions.deleted() & {one.rstrip() for one in merge.added}
    doubt = merge.doubt or _other_doubt(versions, merge)
    if back:
        doubt = f"it has {counted(len(back), 'line')} that {name} once had, and that may have been deleted on purpose"
    if is_generated and merge.added:
        doubt = f"{name} is not changed by recall-ls"
    if doubt:
        yield _left_out(doubt, preview)
    drop = fix("Drop this copy…", ours, f"Removed {own_name}.")
    if merge.text == ours and not merge.doubt:
        yield drop._replace(preferred=True, automatic=not doubt)
        return
    if not is_generated:
        merged = f"Merged {own_name} into {name}."
        if back and (rest := versions.merge(back).text) not in (None, ours):
            yield fix(f"Merge this copy into {name}, without what was deleted there…", rest or "", merged)
        if merge.text is not None:
            whole = fix(f"Merge this copy into {name}…", merge.text, merged)
            yield whole._replace(preferred=not doubt, automatic=not doubt)
        elif marked := versions.marked():
            yield fix(f"Merge this copy into {name}, with conflict markers…", marked, merged)
        if (theirs := versions.replacement()) is not None:
            yield fix(f"Replace {name} with this copy…", theirs, f"Replaced {name} with {own_name}.")
    yield drop


def _other_doubt(versions: Versions, merge: Merge) -> str:
    """People give names such as `release 2.md` too, so such a topic needs more signs of being a copy."""
    folder = versions.folder
    ours, theirs = folder.files.get(versions.path), folder.files.get(versions.copy_path)
    if not (ours and theirs and theirs.path in folder.numbered_copies) or ours is folder.index:
        return ""
    if linking := next((file for file, _, _ in links_to(folder, {theirs.path})), None):
        return f"{folder.name(linking.path)} links to it, so it may be a file of its own"
    is_named_alike = ours.header.title and ours.header.description == theirs.header.description
    is_mostly_shared = 2 * len(merge.added) <= len(versions.parts(theirs.body))
    is_sure = not merge.added or ((is_named_alike or ours.gets_ids) and is_mostly_shared)
    return "" if is_sure else "its name does not show that it is a copy, and it may be a file of its own"


def _without_original(folder: Collection, copy: Path, path: Path) -> Iterator[Fix]:
    content = file.content if (file := folder.files.get(copy)) else folder.conflicting_records.get(copy)
    if content is None or content.problem:
        yield _left_out(f"it {content.problem if content else 'is gone'}")
        return
    name, own_name = folder.name(path), folder.name(copy)
    is_gone = not (path in folder.files or path in folder.excluded or folder.exists(path))
    fate = "is gone, and may have been removed on purpose" if is_gone else "is excluded or cannot be read"
    yield _left_out(f"its original {name} {fate}")
    preview = Difference(f"{name} {fate}. Its copy {own_name} has:", "", content.text)

    def fix(title: str, plan: Callable[[], Plan], done: str) -> Fix:
        return Fix(title, plan, done=done, preview=preview)

    if is_gone:
        yield fix(f"Rename this copy to {name}…", lambda: Plan((RenameFile(copy, path),)), f"Restored {name}.")
    removal = DeleteFile(copy, content.text, content.encoding)
    yield fix("Drop this copy…", lambda: Plan((removal,)), f"Removed {own_name}.")
