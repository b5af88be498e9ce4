"""Which files a collection's project has, and which of them its topics' patterns cover."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.document import memoized
from recall_ls.core.markdown.header.fields import Field
from recall_ls.core.markdown.header.triggers import Trigger, as_trigger, trigger_fields
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.trigger_faults import fault


class ProjectTree(NamedTuple):
    """Each part is looked up only if the collection gives cause, and is empty where it cannot be known."""

    markdown: frozenset[str] | None = None
    """The names of its Markdown files, in lower case."""
    size: int = 0
    """How many files it has that git does not ignore."""
    covered: Mapping[str, Sequence[str]] = {}
    """Those files, for each pattern without its `!`."""
    unmatched: frozenset[str] = frozenset()
    """The patterns that fit no file on the disk, and none that git would ignore."""
    tracked: frozenset[Path] = frozenset()
    """The topics with guards that its repository has."""


def placed_triggers(folder: Collection, file: MemoryFile) -> Sequence[tuple[Field, Trigger]]:
    """Those of a topic that are well-formed, each with its place."""
    return _placed(file) if folder.host.header and file.is_topic else ()


@memoized
def _placed(file: MemoryFile) -> list[tuple[Field, Trigger]]:
    fields = trigger_fields(file.text, file.header)
    return [(field, one) for field in fields if (one := as_trigger(field)) and not fault(one)]
