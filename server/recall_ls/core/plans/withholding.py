"""Text that moves between files must not become something that a model is sent, if it was not before."""

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Status
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import is_marked_superseded, topic_status
from recall_ls.core.operations import DeleteFile, EditFile, Plan
from recall_ls.core.secrets import MASK, mask_quote, mask_secrets


def require_live(folder: Collection, file: MemoryFile, doing: str) -> None:
    """`doing` completes "Cannot", as in "merge into"."""
    refusal = f"Cannot {doing} {folder.name(file.path)}:"
    if (status := topic_status(folder, file)) is not Status.ACTIVE:
        is_ours = file.is_archived_topic or is_marked_superseded(folder, file)
        way = Advice("Run ", Remedy("promote", (file.path,))) if is_ours else "Edit the words that call it superseded"
        raise RecallError(Advice(f"{refusal} it is {status}, so it is not sent to any assistant. ", way, " first."))
    if not folder.is_recalled(file):
        raise RecallError(f"{refusal} it is not recalled, so it is not sent to any assistant.")
    if file.path in folder.linked:
        raise RecallError(
            f"{refusal} it is a link to {folder.linked[file.path]}, which other projects or programs may also read."
        )


def require_masked(folder: Collection, source: MemoryFile, moved: str) -> None:
    """A heading or a table's header may be all that shows a value to be secret."""

    def exposed(text: str) -> int:
        masked = mask_secrets(text)
        return mask_quote(masked, source.text).count(MASK) - masked.count(MASK)

    if exposed(moved) > exposed(source.text):
        raise RecallError(
            f"{folder.name(source.path)} seems to hold a secret. In its new place it would no longer be recognised "
            "and masked, so it would be sent to a model. Remove the secret first."
        )


def require_same_status(folder: Collection, plan: Plan) -> None:
    """The words that call a topic superseded count only in their place."""
    edited = [one for one in plan.changes if isinstance(one, EditFile) and one.path in folder.files]
    after = folder.revised((folder.files[one.path].with_text(one.after) for one in edited), folder.duplicates)
    gone = {one.path for one in plan.changes if isinstance(one, DeleteFile)}
    for path in sorted({*folder.called_superseded, *after.called_superseded, *(one.path for one in edited)} - gone):
        if path in folder.files:
            was, now = topic_status(folder, folder.files[path]), topic_status(after, after.files[path])
            if was is not now:
                raise RecallError(
                    f"{folder.name(path)} is {was}, and this change would make it {now}. "
                    "First edit the words that call it superseded."
                )
