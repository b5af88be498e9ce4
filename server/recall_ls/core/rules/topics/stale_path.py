import re
from collections.abc import Iterator, Mapping

from recall_ls.core.files.kinds import Status, Tier
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.names import relative_link
from recall_ls.core.memory.project_paths import Gone, PathMention, path_mentions, written_paths
from recall_ls.core.memory.removals import tells_of_removal
from recall_ls.core.memory.review import status_of, topic_status
from recall_ls.core.rules import Context, Finding, MemoryFile, Rewrite, Role, Severity, collection_rule
from recall_ls.core.text.edits import replace

_SETTINGS = ".json", ".yaml", ".yml", ".toml", ".ini", ".conf", ".env"
_NEEDS_NO_QUOTES = re.compile(r"[\w./@+\[\]()-]+")


@collection_rule("stale-path", Severity.INFORMATION, Role.TOPIC, Role.INDEX, Role.NOTES, Role.ENTRIES)
def stale_path(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """Memory names a file that git once tracked in this project and that is now gone.

    Ambiguous paths pass, as do paths whose removal the text mentions. Git reads the last 20,000 commits and gets five
    seconds; if it fails, nothing is reported. In a partial clone, a moved file may be reported as deleted.

    Fix: write the file's new path.
    """
    for one in stale_mentions(context.collection, file, context.paths.gone):
        gone = context.paths.gone[one.written]
        shown, commit = excerpt(one.written, 120), gone.commit[:8]
        if gone.moved_to is None:
            yield stale_path.at(
                one.span, f"`{shown}` was deleted in commit {commit}. Update or remove the text that names it."
            )
            continue
        new = _respelled(file, one, gone, gone.moved_to, context)
        # Git infers a move from likeness, and the line may be about the old file, so a person decides.
        fix = Rewrite(f"Write {new}", (replace(one.span, new),)) if _NEEDS_NO_QUOTES.fullmatch(new) else None
        message = f"`{shown}` moved in commit {commit}, and is now `{excerpt(gone.moved_to, 160)}`. Write the new path."
        yield stale_path.at(one.span, message, fix)


def stale_mentions(collection: Collection, file: MemoryFile, gone: Mapping[str, Gone]) -> Iterator[PathMention]:
    if not gone or file.tier in (Tier.DAILY, Tier.ARCHIVE) or written_paths(file).isdisjoint(gone):
        return
    if topic_status(collection, file) is not Status.ACTIVE:
        return
    mentions = list(path_mentions(file, gone))
    # A file that says in one place that a path went knows so in the others.
    known = {gone[one.written].path for one in mentions if tells_of_removal(one, gone[one.written])}
    for one in filter(_is_path, mentions):
        status = status_of(one.node, one.headings, file.tier, collection.records)
        if gone[one.written].path not in known and status is Status.ACTIVE:
            yield one


def _is_path(mention: PathMention) -> bool:
    """A bare name mostly meant another file of that name if it stood outside a code span, or was one of settings."""
    is_code = mention.node.lines[mention.row][: mention.span.start].endswith("`")
    return "/" in mention.written or (is_code and not mention.written.endswith(_SETTINGS))


def _respelled(file: MemoryFile, mention: PathMention, gone: Gone, new: str, context: Context) -> str:
    """From the same folder as the old path was, where the file is still below that."""
    written, top = mention.written, context.paths.top
    if written.startswith("/"):
        return (top / new).as_posix()
    if written.startswith("../"):
        return relative_link(file.path, top / new)
    bare = written.removeprefix("./")
    return written.removesuffix(bare) + new.removeprefix(gone.path.removesuffix(bare))
