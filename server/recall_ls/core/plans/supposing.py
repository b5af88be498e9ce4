"""A collection as a plan would leave it, on which a next plan can be made."""

from dataclasses import replace
from pathlib import Path

from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.topic_records import read_topic_records
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import Plan, RenameFile


def after(collection: Collection, plan: Plan) -> Collection:
    """The records of entries stay as they are."""
    files, records = dict(collection.files), collection.topic_records
    conflicting = dict(collection.conflicting_records)

    def put(path: Path, content: Content) -> None:
        if part := collection.location.part_of(path):
            files[path] = MemoryFile(path, part.tier, part.role, content)

    for step in plan.changes:
        old, (before, text) = files.get(step.path), step.texts
        if step.path in conflicting and text is not None:
            conflicting[step.path] = conflicting[step.path]._replace(text=text)
        if step.path == collection.location.topic_records and text is not None:
            records = read_topic_records(text)
        elif isinstance(step, RenameFile):
            put(step.to, files.pop(step.path).content)
        elif old and text is None:
            del files[step.path]
        elif old and text is not None:
            files[step.path] = old.with_text(text)
        elif before is None and text is not None:
            put(step.path, Content(text))
    return replace(collection, files=files, topic_records=records, conflicting_records=conflicting)
