"""Takes a topic's line out of the index, and puts it back. Meanwhile the topic's record keeps it."""

from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.links import Syntax, read_links
from recall_ls.core.memory.index import as_destination, index_line, places
from recall_ls.core.memory.listings import Listing, target_in
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.text.edits import apply_edits, replace


def take_out(draft: TopicDraft, path: Path, listed: list[Listing]) -> None:
    """The line may say what the topic does not. `path` is where the topic will be."""
    if not (listed and (index := draft.folder.index)):
        return
    for listing in listed:
        draft.edit(index, listing.removal)
    if lines := [one.text or f"- {one.cut}" for one in listed if one.text or one.cut]:
        place = places(index.text)[listed[0].line] if listed[0].text else None
        draft.record(path, index_line="\n".join(lines), index_place=place)


def require_unlisted(draft: TopicDraft, file: MemoryFile) -> None:
    """For a topic that has no line: only its owner can reword a sentence that names it."""
    folder, index = draft.folder, draft.folder.index
    for link in (*folder.links(index), *folder.mentions(index)) if index and not folder.is_demoted(file) else ():
        if index and target_in(folder, index, link) == file.path:
            where = f"{folder.name(index.path)}:{link.span.line + 1}"
            raise RecallError(f"{folder.name(file.path)} has no line of its own to take out. Edit {where} by hand.")


def put_back(draft: TopicDraft, file: MemoryFile, to: Path, *, is_listed: bool) -> None:
    folder, index = draft.folder, draft.folder.index
    fields = folder.fields_of(file)
    draft.record(to, demoted=None, index_line=None, index_place=None)
    # After a run that was cut short, the line is back and the file is not.
    is_back = index and any(to in folder.names.targets(index, link) for link in folder.links(index))
    if folder.host.index and not (is_listed or (is_back and to != file.path)):
        line, place = folder.kept_line(file), fields.get("index_place")
        line = _leading_to(line, folder.key(to)) if line else index_line(folder.root, file, to)
        draft.add_to_index(line, place if isinstance(place, str) else None)


def _leading_to(line: str, name: str) -> str:
    """A line's first link is its topic's, which may have moved since."""
    own = [
        link for link in read_links(line)[:1] if link.syntax is Syntax.PATH and link.target.removeprefix("./") != name
    ]
    return apply_edits(line, [replace(link.span, as_destination(name)) for link in own])
