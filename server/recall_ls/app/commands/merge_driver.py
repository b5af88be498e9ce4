"""Merges the three files that git hands to a merge driver."""

from collections.abc import Sequence
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.core.files.merge.by_name import merge_file
from recall_ls.core.files.merge.markers import changed_one, differences, with_markers
from recall_ls.core.text.lines import line_end_of, lines_with_ends
from recall_ls.disk.encoding import Undecodable, decode
from recall_ls.disk.reader import METADATA_LIMIT
from recall_ls.disk.writer import write

CONFLICT = 3
"""The driver's exit code for a conflict. Python itself ends with 1 if it cannot start the program, or crashes."""


def merge_into_ours(base: Path, ours: Path, theirs: Path, path: Path, marker_size: int) -> Sequence[str]:
    """Gives the conflicts. If it raises, `ours` is as it was. `path` is the file's name in the repository."""
    versions = [one.read_bytes() for one in (base, ours, theirs)]
    try:
        texts, encodings = zip(*map(decode, versions), strict=True)
    except Undecodable as error:
        if path.suffix != ".json" or any(b"\0" in data for data in versions):
            raise RecallError(f"A version of {path.as_posix()} {error}.") from None
        mine, other = (data.decode("latin-1") for data in versions[1:])  # It gives each byte back.
        pieces = differences(lines_with_ends(mine), lines_with_ends(other))
        ours.write_bytes(with_markers(pieces, line_end_of(mine), marker_size).encode("latin-1"))
        return [f"A version {error}."]
    merged = merge_file(path.name, texts[0], texts[1], texts[2], marker_size)
    write(ours, texts[1], merged.text, changed_one(*encodings), METADATA_LIMIT)
    return merged.conflicts
