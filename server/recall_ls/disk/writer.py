"""Replaces a file whole or not at all, and only if it still holds what the change was planned on."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from recall_ls.core.errors import RecallError
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.lines import split_lines
from recall_ls.disk.drafts import drafted, sync
from recall_ls.disk.encoding import UTF_8, encode, encoding_of
from recall_ls.disk.other_writers import has_writer, outlast_changes, outlast_writers
from recall_ls.disk.paths import real
from recall_ls.disk.reader import MARKDOWN_LIMIT, cause_of, open_regular, too_large
from recall_ls.disk.renaming import rename_if_free, replace_if_same

WRITER_WAIT_SECONDS = 2
LATE_WRITE_SECONDS = 0.002
"""How long a program that found the old file just before the swap is given to open it."""


class Conflict(Exception):
    """The file is no longer what the change was planned on, and does not hold the change."""


def check_writable(path: Path) -> None:
    """Refuses, with the reason, a file that cannot be replaced as it is or created."""
    target = real(path)
    try:
        folder = next(parent for parent in target.parents if parent.exists())
        if target.exists():
            status = target.stat()
            if not _is_writable(target):
                raise RecallError(f"{path} is read-only.")
            if status.st_nlink > 1:
                raise RecallError(
                    f"Cannot write {path}: it has {status.st_nlink} hard links, and saving would leave the others "
                    "with the old text. Use symbolic links instead."
                )
        elif path.is_symlink():
            raise RecallError(f"{path} is a link that leads nowhere.")
        if not folder.is_dir():
            raise RecallError(f"{path} cannot be written: {folder} is not a folder.")
        if not _is_writable(folder):
            raise RecallError(f"{path} cannot be written: the folder {folder} is read-only.")
    except OSError as error:
        raise _failure(path, error) from error


def write(
    path: Path,
    before: str | None,
    after: str,
    encoding: str | None = None,
    limit: int = MARKDOWN_LIMIT,
    *,
    mode: int | None = None,
    modified: float | None = None,
) -> None:
    """Replaces the text `before` by `after`, or creates the file, with any `mode`, if `before` is None.

    It gets the time `modified`, if that is given, unless another program writes to it meanwhile.
    The file keeps its mode, owner, extended attributes and, unless one is given, its encoding. Lines that another
    program appends meanwhile are kept as well. A file of over `limit` bytes is refused: we could not read it again.
    """
    target = real(path)
    try:
        if before is None:
            _create(target, _encoded(target, after, encoding or UTF_8, limit), mode, modified)
        else:
            _replace(target, before, after, encoding, limit, modified)
    except OSError as error:
        raise _failure(path, error) from error
    except UnicodeEncodeError:
        raise RecallError(f"{path} cannot be written: the new text is not valid Unicode.") from None


def make_durable(path: Path) -> None:
    """Sees to it that what someone else wrote, or a killed process of ours, is really on disk."""
    try:
        sync(path)
        sync(real(path).parent)
    except OSError as error:
        raise _failure(path, error) from error


def _encoded(target: Path, text: str, encoding: str, limit: int) -> bytes:
    data = encode(text, encoding)
    if len(data) > limit:
        raise RecallError(f"{target} cannot be written: the result {too_large(limit)}.")
    return data


def _create(target: Path, data: bytes, mode: int | None, modified: float | None) -> None:
    created = [folder for folder in target.parents if not folder.exists()]
    target.parent.mkdir(parents=True, exist_ok=True)
    with drafted(target, data, None, 0o666 if mode is None else mode) as draft:
        if mode is not None:
            with suppress(PermissionError):  # Drives with one mode for all files refuse to set any.
                draft.chmod(mode)
        _set_time(draft, modified)
        if not rename_if_free(draft, target):
            raise Conflict
    for path in target, *created:
        sync(path.parent)


def _replace(target: Path, before: str, after: str, encoding: str | None, limit: int, modified: float | None) -> None:
    try:
        with open_regular(target) as old:
            found = encoding_of(old.read(4))
            # Text can follow only a finished line, and only in the encoding that it was written in.
            may_grow = before.endswith("\n") and encoding in (None, found)
            data = _encoded(target, after, encoding or found, limit)
            _swap(target, old, encode(before, found), data, may_grow=may_grow, modified=modified)
    except FileNotFoundError:
        raise Conflict from None


def _swap(
    target: Path, old: BinaryIO, expected: bytes, data: bytes, *, may_grow: bool, modified: float | None = None
) -> None:
    status = os.fstat(old.fileno())
    with drafted(target, data, status) as draft:
        _set_time(draft, modified)
        # Where even our own closed draft seems to have a writer, as on network drives, the answer means nothing.
        with open_regular(draft) as probe:
            sees_writers = has_writer(probe) is False
        if sees_writers and not outlast_writers(old, WRITER_WAIT_SECONDS):
            raise RecallError(f"{target} is held open for writing by another program. Try again once it is done.")
        current = _contents(old)
        if not (current.startswith(expected) if may_grow else current == expected):
            raise Conflict
        appended = current[len(expected) :]
        _append(draft, appended)
        if sys.platform == "win32":  # No one can have a file open as it is replaced, so no write comes late.
            old.close()
            _replace_unless_open(draft, target, status, current)
            return
        if not replace_if_same(draft, target, status):
            raise Conflict

    # Whoever opened the file just before the swap writes to the old one, which only we can still read.
    time.sleep(LATE_WRITE_SECONDS)
    if sees_writers:
        finished = outlast_writers(old, WRITER_WAIT_SECONDS)
    else:
        finished = _contents(old) == current or outlast_changes(old, WRITER_WAIT_SECONDS)
    late = _contents(old)
    # Half of a rewrite must not take the place of a whole file.
    if late != current and (finished or (may_grow and late.startswith(current))):
        _take_over(target, current, late, data + appended, may_grow=may_grow)
    if appended or late != current:
        sync(target)
    sync(target.parent)
    if not finished:
        raise RecallError(
            f"Another program opened {target} as it was being replaced, and still holds the old file. "
            "What that program writes from now on will be lost, so make it open the file again."
        )


def _take_over(target: Path, current: bytes, late: bytes, ours: bytes, *, may_grow: bool) -> None:
    """Brings into `target` what reached the old file after the swap: its text went from `current` to `late`."""
    try:
        if may_grow and late.startswith(current):
            _append(target, late[len(current) :])
            return
        with open_regular(target) as file:  # It was rewritten, and that version wins.
            _swap(target, file, ours, late, may_grow=encoding_of(ours) == encoding_of(late))
    except (OSError, Conflict, RecallError) as error:
        cause = cause_of(error) if isinstance(error, OSError) else "it changed again"
        known = set(_lines(current))
        lines = mask_secrets("\n".join(line for line in _lines(late) if line not in known))
        raise RecallError(
            f"Another program wrote to {target} as it was being replaced, and its change could not be kept: {cause}. "
            f"Add these lines if the file lacks them: {lines}"
        ) from error
    raise Conflict


def _replace_unless_open(draft: Path, target: Path, status: os.stat_result, current: bytes) -> None:
    """Windows refuses to replace a file that anyone has open, as virus scanners and indexers briefly do."""
    deadline = time.monotonic() + WRITER_WAIT_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            if target.read_bytes() != current or not replace_if_same(draft, target, status):
                raise Conflict
            return
        time.sleep(0.05)
    raise RecallError(f"{target} is held open by another program. Try again once it is done.")


def _set_time(draft: Path, modified: float | None) -> None:
    if modified is not None:
        with suppress(PermissionError):  # Drives with one owner for all files let no one else set it.
            os.utime(draft, (time.time(), modified))


def _contents(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read()


def _lines(data: bytes) -> list[str]:
    return split_lines(data.decode(encoding_of(data), "replace"))


def _append(path: Path, data: bytes) -> None:
    if data:
        with path.open("ab") as file:
            file.write(data)


def _is_writable(path: Path) -> bool:
    """Root may write anything, but a file without write bits was still meant to stay as it is."""
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


def _failure(path: Path, error: OSError) -> RecallError:
    return RecallError(f"{path} cannot be written: {cause_of(error)}.")
