"""Sees to it that an entry that leaves its source is on disk at its destination, just before and just after.

A program that read the destination before the entry arrived, and writes it back now, would wipe the entry out.
"""

from contextlib import suppress
from pathlib import Path

from recall_ls.app.write.steps import ATTEMPTS
from recall_ls.core.errors import RecallError
from recall_ls.core.operations import Operation
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.lines import line_end_of, split_lines
from recall_ls.disk import reader
from recall_ls.disk.writer import Conflict, write

_Entries = tuple[tuple[str, ...], ...]


class MoveGuard:
    def __init__(self) -> None:
        self._kept: dict[Path, _Entries] = {}

    def watch(self, landed: Operation) -> None:
        if landed.keeps:
            self._kept[landed.path] = landed.keeps

    def secure(self) -> None:
        """Adds again what a destination has lost, or raises `RecallError` with the text that may be lost."""
        for path, entries in self._kept.items():
            for _ in range(ATTEMPTS):
                with suppress(Conflict):
                    _restore(path, entries)
                    break
            else:
                raise _in_doubt(f"{path} keeps changing.", entries)


def _restore(path: Path, entries: _Entries) -> None:
    content = reader.read(path, reader.MARKDOWN_LIMIT)
    if content and content.problem:
        raise _in_doubt(f"{path} {content.problem}.", entries)
    text = content.text if content else ""
    present = {line.rstrip() for line in split_lines(text)} | {""}
    missing = tuple(entry for entry in entries if not present.issuperset(map(str.rstrip, entry)))
    if not missing:
        return
    line_end = line_end_of(text)
    unfinished = line_end if text and not text.endswith(("\n", "\r")) else ""
    # The blank lines keep an entry from being read as part of the one above.
    added = "".join(line_end.join(["", *entry, ""]) for entry in missing)
    try:
        write(path, content.text if content else None, text + unfinished + added)
    except RecallError as error:
        raise _in_doubt(str(error), missing) from error


def _in_doubt(cause: str, entries: _Entries) -> RecallError:
    text = mask_secrets("\n".join(line for entry in entries for line in entry))
    return RecallError(
        f"{cause} The move was cut short. Run the command again, and check that the store still has this text: {text}"
    )
