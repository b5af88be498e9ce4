"""Replaces a file whole or not at all, and only if it still holds what the change was planned on."""

import os
import secrets
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from recall_ls.core.errors import RecallError
from recall_ls.store.encoding import UTF_8, Undecodable, decode, encode
from recall_ls.store.listing import real
from recall_ls.store.other_writers import has_writer, outlast_writers
from recall_ls.store.reader import cause_of, open_regular

_DRAFTS = ".recall-????????????????.tmp"
_WRITER_WAIT_SECONDS = 2
_LATE_WRITE_SECONDS = 0.002
"""How long a program that found the old file just before the swap is given to open it."""


class Conflict(Exception):
    """The file is no longer what the change was planned on. It has not been written."""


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
                raise RecallError(f"{path} has {status.st_nlink} hard links, which replacing it safely would part.")
        elif path.is_symlink():
            raise RecallError(f"{path} is a link that leads nowhere.")
        if not folder.is_dir():
            raise RecallError(f"{path} cannot be written: {folder} is not a folder.")
        if not _is_writable(folder):
            raise RecallError(f"{path} cannot be written: the folder {folder} is read-only.")
    except OSError as error:
        raise _failure(path, error) from error


def write(path: Path, before: str | None, after: str, encoding: str | None = None) -> None:
    """Replaces the text `before` by `after`, or creates the file if `before` is None.

    The file keeps its mode, owner, extended attributes and, unless one is given, its encoding. Lines that another
    program appends meanwhile are kept as well.
    """
    target = real(path)
    try:
        if before is None:
            _create(target, encode(after, encoding or UTF_8))
        else:
            _replace(target, before, after, encoding)
    except OSError as error:
        raise _failure(path, error) from error
    except UnicodeEncodeError:
        raise RecallError(f"{path} cannot be written: the new text holds half of a character.") from None
    _sync_folder(target.parent)


def sweep(folders: Iterable[Path]) -> None:
    """Removes the drafts that a killed process left. The caller holds the lock."""
    for folder in folders:
        with suppress(OSError):
            for draft in folder.glob(_DRAFTS):
                draft.unlink()


def _create(target: Path, data: bytes) -> None:
    created = [folder for folder in target.parents if not folder.exists()]
    target.parent.mkdir(parents=True, exist_ok=True)
    with _draft(target, data, None) as draft:
        if os.path.lexists(target):
            raise Conflict
        draft.rename(target)
    for folder in created:
        _sync_folder(folder.parent)


def _replace(target: Path, before: str, after: str, encoding: str | None) -> None:
    try:
        old = open_regular(target)
    except FileNotFoundError:
        raise Conflict from None
    with old:
        try:
            found = decode(old.read(4), whole=False).encoding
        except Undecodable:
            raise Conflict from None
        # Text can follow only a finished line, and only in the encoding that it was written in.
        may_grow = before.endswith("\n") and encoding in (None, found)
        _swap(target, old, encode(before, found), encode(after, encoding or found), may_grow=may_grow)


def _swap(target: Path, old: BinaryIO, expected: bytes, data: bytes, *, may_grow: bool) -> None:
    status = os.fstat(old.fileno())
    with _draft(target, data, status) as draft:
        # Where even our own closed draft seems to have a writer, as on network drives, the answer means nothing.
        with open_regular(draft) as probe:
            knows_writers = has_writer(probe) is False
        if knows_writers and not outlast_writers(old, _WRITER_WAIT_SECONDS):
            raise RecallError(f"{target} is held open for writing by another program. Try again once it is done.")
        current = _contents(old)
        if not (current.startswith(expected) if may_grow else current == expected):
            raise Conflict
        _append(draft, current[len(expected) :])
        if not os.path.samestat(status, target.stat()):
            raise Conflict
        if sys.platform == "win32":
            old.close()
            _replace_unless_open(draft, target)
            return
        draft.replace(target)

    # Whoever opened the file just before the swap writes to the old one, which only we can still read.
    time.sleep(_LATE_WRITE_SECONDS)
    if knows_writers:
        outlast_writers(old, _WRITER_WAIT_SECONDS)
    late = _contents(old)
    if late.startswith(current):
        _append(target, late[len(current) :])
    elif not current.startswith(late):  # Rewritten, and not merely emptied to be rewritten: their version wins.
        with open_regular(target) as ours:
            _swap(target, ours, data + current[len(expected) :], late, may_grow=True)
        raise Conflict


@contextmanager
def _draft(target: Path, data: bytes, like: os.stat_result | None) -> Iterator[Path]:
    """A finished copy on disk beside `target`. It is removed unless it has been renamed."""
    draft = target.with_name(f".recall-{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if like else 0o666)) as file:
            file.write(data)
            file.flush()
            if like:
                _copy_attributes(target, like, draft)
            os.fsync(file.fileno())
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_attributes(source: Path, status: os.stat_result, draft: Path) -> None:
    if sys.platform != "win32":
        for owner, group in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(PermissionError):  # Only root can give a file away.
                os.chown(draft, owner, group)
    draft.chmod(stat.S_IMODE(status.st_mode))
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(source):
                with suppress(OSError):
                    os.setxattr(draft, name, os.getxattr(source, name))


def _replace_unless_open(draft: Path, target: Path) -> None:
    """Windows refuses to replace a file that anyone has open, as virus scanners and indexers briefly do."""
    checked = target.stat()
    for _ in range(20):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(0.05)
        now = target.stat()
        if (now.st_size, now.st_mtime_ns) != (checked.st_size, checked.st_mtime_ns):
            raise Conflict
    raise RecallError(f"{target} is held open by another program. Try again once it is done.")


def _contents(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read()


def _append(path: Path, data: bytes) -> None:
    if data:
        with path.open("ab") as file:
            file.write(data)


def _sync_folder(folder: Path) -> None:
    """Makes a rename outlast a power cut, where the system offers that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _is_writable(path: Path) -> bool:
    """Root may write anything, but a file without write bits was still meant to stay as it is."""
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


def _failure(path: Path, error: OSError) -> RecallError:
    return RecallError(f"{path} cannot be written: {cause_of(error)}.")
