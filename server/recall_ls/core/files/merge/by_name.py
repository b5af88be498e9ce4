"""Chooses how to merge a file by its name."""

from recall_ls.core.files.merge.markdown import merge_markdown
from recall_ls.core.files.merge.markers import MARKER_SIZE, Merged
from recall_ls.core.files.merge.records import merge_records
from recall_ls.core.files.records import read_records
from recall_ls.core.files.topic_records import read_topic_records


def merge_file(name: str, base: str, ours: str, theirs: str, marker_size: int = MARKER_SIZE) -> Merged:
    """`name` has no folder, and `base` is empty if the two have no common version."""
    if name.lower() == "metadata.json":
        return merge_records(read_records, base, ours, theirs, marker_size)
    if name.lower() == "topics.json":
        return merge_records(read_topic_records, base, ours, theirs, marker_size)
    return merge_markdown(base, ours, theirs, is_index=name.lower() == "memory.md", marker_size=marker_size)
